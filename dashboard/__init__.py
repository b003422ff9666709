"""The live page and the report, which share their components."""
