"""The three dynamic Bayesian networks of Valente and Vinciarelli (Interspeech 2011)."""

from srr.roles.dbn.model import Dbn

__all__ = ["Dbn"]
