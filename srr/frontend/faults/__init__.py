"""Faults of a channel: clipping, being a copy of another, and digital silence."""
