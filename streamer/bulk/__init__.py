"""Analysis from the terminal: one meeting with its summary, or many in parallel."""
