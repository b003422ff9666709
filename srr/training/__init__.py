"""Training: from labelled meetings to role models."""
