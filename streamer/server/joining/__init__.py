"""Microphones that join over the network: their port, their keys and their streams."""
