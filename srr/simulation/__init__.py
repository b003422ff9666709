"""Simulated meetings: a script, synthetic voices, and a room to put them in."""
