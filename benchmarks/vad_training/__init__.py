"""Trains the speech detector on simulated meetings. `make detector` runs the whole recipe.

voices, noises, rooms, devices ─► meetings ─► examples ─► fit
"""
