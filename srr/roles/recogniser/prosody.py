"""The recogniser's prosody model, whose likelihood multiplies the classifier's output.

A person's measures z are Gaussian, around a mean that depends on their features x and role r:

    p(r | x, z)  ∝  p(r | x) · N(z; x·slopes + means[r], covariance)

A measure that is missing, or was never learnt, is marginalised out by leaving out its row and
column of the covariance. With none left, the timing decides alone.
"""

from typing import NamedTuple

import numpy as np

from srr.frames import Floats

LIMIT = 3.0
"""The limit of a z-score. Beyond it, a measure is more likely an error than a cue."""


class ProsodyModel(NamedTuple):
    """A Gaussian over the prosodic measures. The fields' names are those of model format 1."""

    learnt: Floats
    """1 for each of `MEASURES` that training saw, and 0 for the rest."""
    slopes: Floats
    means: Floats
    covariance: Floats

    def evidence(self, features: Floats, z: Floats) -> Floats:
        """Each measure's part in the log-likelihood, shaped (..., roles, measures).

        The part that all roles share is left out.
        """
        known = (self.learnt > 0) & ~np.isnan(z)
        both = known[..., :, None] & known[..., None, :]
        covariance = np.where(both, self.covariance, np.eye(len(self.learnt)))
        differences = (self.means - self.means.mean(axis=0)) * known[..., None, :]
        residual = (
            np.where(known, z, 0).clip(-LIMIT, LIMIT) - features @ self.slopes - self.means.mean(0)
        )
        pull = np.linalg.solve(covariance, differences.swapaxes(-1, -2)).swapaxes(-1, -2)
        parts: Floats = pull * (residual[..., None, :] - differences / 2)
        return parts
