"""Trains the 2011 models."""
