"""Meetings from audio files.

listing (and archive) ─► choosing (by naming) ─► casting ─► recording (of strands)
what is there            which tracks count      who the people are: by voices, pairs and the survey
"""
