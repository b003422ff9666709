"""Role models: the default recogniser, the 2011 paper's networks, and model files."""
