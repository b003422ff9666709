"""Finds labelled meetings on disk, and trains and scores models from the command line."""
