"""Pitch: F0 candidates by autocorrelation, and the best path through them."""
