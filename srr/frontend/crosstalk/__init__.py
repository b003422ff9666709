"""Crosstalk: how much of each voice the other microphones pick up, and how late."""
