"""From turns to roles: the default recogniser, the 2011 models, and their files."""
