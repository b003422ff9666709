"""`srr room`: a server that stays up, and is run from its home page."""
