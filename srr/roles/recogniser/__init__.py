"""The default recogniser: everyone's role now, from the timing of the talk so far."""

from srr.roles.recogniser.recogniser import Recogniser

__all__ = ["Recogniser"]
