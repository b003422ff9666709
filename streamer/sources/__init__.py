"""Where meetings come from, behind one interface."""
