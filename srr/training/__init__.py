"""From labelled meetings to models."""
