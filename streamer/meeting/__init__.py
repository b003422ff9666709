"""A running meeting and its folder: the one loop behind live, replay and batch."""
