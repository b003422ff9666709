"""A running meeting: the one loop behind live, replay and batch."""
