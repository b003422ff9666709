"""Speaker diarisation: who speaks when, on one microphone that several people share.

samples ─► segmentation ─► trimming ─► pieces ─► clustering into voices ─► votes ─► speech
"""
