"""The AMI Meeting Corpus on this machine: its cache, and the downloads that fill it."""
