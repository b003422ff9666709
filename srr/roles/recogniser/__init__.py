"""The default recogniser: each person's current role, from turn timing and prosody.

window -> counts -> features (with the chair) -> classifier (with prosody) -> evidence
"""

from srr.roles.recogniser.recogniser import Recogniser

__all__ = ["Recogniser"]
