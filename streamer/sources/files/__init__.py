"""Meetings from audio files.

listing ─► tracks ─► planning (by naming and srr.alignment) ─► opening ─► recording, by multitrack
"""
