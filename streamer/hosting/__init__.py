"""Hosting from the command line: a meeting, its server and what the terminal says."""
