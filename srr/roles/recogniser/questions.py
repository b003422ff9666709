"""Three questions lead to a role, and a logistic regression answers each.

taking part? ── no ── Neutral
    └─ leading? ── no ── Supporter
           └─ moderating? ── no ── Protagonist
                  └─ Gatekeeper
"""

from typing import NamedTuple

import numpy as np

from srr.events import ROLES
from srr.frames import Floats

_PATHS = {
    "neutral": (-1, 0, 0),
    "supporter": (1, -1, 0),
    "protagonist": (1, 1, -1),
    "gatekeeper": (1, 1, 1),
}
ANSWERS = np.array([_PATHS[role] for role in ROLES]).T
"""Shaped (questions, roles): 1 for yes, -1 for no, and 0 where it is not asked."""


class Questions(NamedTuple):
    typical: Floats
    """Shaped (questions, cues): the mean of those of whom each is asked."""
    weights: Floats
    """Shaped the same."""
    bias: Floats
    lean: Floats
    """Added to each role's log probability, in favour of the rarer ones."""

    def terms(self, cues: Floats) -> Floats:
        """What each cue adds to the log odds of a yes, shaped (..., questions, cues)."""
        return (cues[..., None, :] - self.typical) * self.weights

    def scores(self, sums: Floats) -> Floats:
        """Each role's log probability, up to a constant, from the sums of the terms."""
        odds = sums + self.bias
        yes, no = -np.logaddexp(0, -odds), -np.logaddexp(0, odds)
        scores: Floats = yes @ (ANSWERS > 0) + no @ (ANSWERS < 0) + self.lean
        return scores
