"""Annotations: who spoke when, the roles that people gave, and the AMI corpus that holds both."""
