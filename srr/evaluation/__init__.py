"""Scores recipes and models against labelled meetings."""
