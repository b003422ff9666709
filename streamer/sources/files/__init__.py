"""Meetings from audio files.

listing (and archive) ─► choosing (by naming) ─► survey ─► recording (of strands)
what is there            who the people are      what the audio holds
"""
