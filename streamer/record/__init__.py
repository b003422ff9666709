"""A meeting's folder and what is stored in it: the record, and any kept audio."""
