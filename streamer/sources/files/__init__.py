"""Meetings from audio files.

listing ─► planning (by recorders, naming and srr.alignment) ─► opening ─► recording
"""
