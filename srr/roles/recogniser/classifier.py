"""A hierarchical logistic regression: a binary tree of roles, with a regression at each node.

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
BRANCHES = np.array([_PATHS[role] for role in ROLES]).T
"""Each role's path, shaped (nodes, roles): 1 for yes, -1 for no, and 0 off its path."""


class HierarchicalLogisticRegression(NamedTuple):
    """The regressions' parameters. The fields' names are those of model format 1."""

    typical: Floats
    """Feature means of the examples that reach each node, shaped (nodes, features)."""
    weights: Floats
    """Shaped (nodes, features)."""
    bias: Floats
    lean: Floats
    """A logit adjustment for each role, in favour of the rarer ones."""

    def terms(self, features: Floats) -> Floats:
        """Each feature's part in each node's log-odds, shaped (..., nodes, features)."""
        return (features[..., None, :] - self.typical) * self.weights

    def scores(self, sums: Floats) -> Floats:
        """Unnormalised log-probabilities of the roles, from sums of terms shaped (..., nodes)."""
        odds = sums + self.bias
        yes, no = -np.logaddexp(0, -odds), -np.logaddexp(0, odds)
        scores: Floats = yes @ (BRANCHES > 0) + no @ (BRANCHES < 0) + self.lean
        return scores
