"""The distributions of the 2011 models, and how likely they make each turn.

One layout serves all three. Model 1 repeats its durations and prosody in every context, and Models
1 and 2 repeat their transitions for every formal role.
"""

import math
from dataclasses import dataclass, fields

import numpy as np

from srr.events import ROLES
from srr.frames import Bools, Floats
from srr.roles.dbn.formal import NO_FORMAL_ROLE
from srr.roles.dbn.observations import TurnSequence
from srr.turns.prosody import MEASURES

NO_CONTEXT = len(ROLES)
"""The context of a first turn. Any other turn's context is the previous turn's role."""
CONTEXTS = NO_CONTEXT + 1
COMPONENTS = 4
STREAMS = ("turns", "duration", "prosody")
_RANGE = 1e12  # within it no score overflows

_SHAPES = {
    "transitions": (NO_FORMAL_ROLE + 1, CONTEXTS, len(ROLES)),
    "shape": (CONTEXTS, len(ROLES)),
    "rate": (CONTEXTS, len(ROLES)),
    "weights": (CONTEXTS, len(ROLES), COMPONENTS),
    "means": (CONTEXTS, len(ROLES), COMPONENTS, len(MEASURES)),
    "variances": (len(ROLES), COMPONENTS, len(MEASURES)),
    "measured": (len(MEASURES),),
    "scales": (len(STREAMS),),
    "floorless": (len(ROLES),),
    "speaker_bias": (len(ROLES),),
    "turn_bias": (len(ROLES),),
}
_LEAST = {
    "means": -_RANGE,
    "measured": 0,
    "scales": 0,
    "speaker_bias": -_RANGE,
    "turn_bias": -_RANGE,
}
NO_BIASES = {"speaker_bias": np.zeros(len(ROLES)), "turn_bias": np.zeros(len(ROLES))}
"""The paper has no biases, and a model file need not hold any."""


@dataclass(frozen=True, slots=True)
class Parameters:
    """A 2011 model's parameters. `_SHAPES` gives each array's shape."""

    transitions: Floats
    """P(role | formal role, context)."""
    shape: Floats
    """With `rate`, the Gamma distribution of a turn's seconds, by context and role."""
    rate: Floats
    weights: Floats
    """With `means` and `variances`, the diagonal Gaussian mixture of a turn's prosody."""
    means: Floats
    variances: Floats
    measured: Bools
    """The measures that training saw. The others are marginalised out."""
    scales: Floats
    """The factor on the log-likelihood of each of `STREAMS`."""
    floorless: Floats
    """P(role) of someone who spoke in a window but never held the floor."""
    speaker_bias: Floats
    """Added to a mapping's score once for each floor-holder, by their role."""
    turn_bias: Floats
    """Added for each turn, like a speech recogniser's word insertion penalty."""

    def __post_init__(self) -> None:
        for field in fields(self):
            array, least = getattr(self, field.name), _LEAST.get(field.name, 1 / _RANGE)
            if array.shape != _SHAPES[field.name]:
                raise ValueError(f"{field.name} is shaped {array.shape}, not {_SHAPES[field.name]}")
            if not ((array >= least) & (array <= _RANGE)).all():
                raise ValueError(f"{field.name} is out of range")

    def streams(self, sequence: TurnSequence) -> Floats:
        """Each stream's unscaled log-likelihood, shaped (streams, turns, contexts, roles)."""
        return np.stack([self.turns(sequence), self.duration(sequence), self.prosody(sequence)])

    def biases(self, sequence: TurnSequence) -> Floats:
        """Each turn's part in the biases, shaped (turns, 1, roles)."""
        places = sequence.places
        biases: Floats = self.turn_bias + self.speaker_bias / np.bincount(places)[places, None]
        return biases[:, None]

    def turns(self, sequence: TurnSequence) -> Floats:
        return np.log(self.transitions[sequence.formal])

    def duration(self, sequence: TurnSequence) -> Floats:
        seconds = sequence.seconds[:, None, None]
        log_gamma = np.reshape([math.lgamma(shape) for shape in self.shape.flat], self.shape.shape)
        scaled = self.rate * seconds
        density: Floats = self.shape * np.log(scaled) - scaled - np.log(seconds) - log_gamma
        return density

    def prosody(self, sequence: TurnSequence) -> Floats:
        z = np.where(self.measured, sequence.z, np.nan)
        joint = np.log(self.weights) + log_gaussians(z, self.means, self.variances)
        components = np.moveaxis(joint, -1, 0).copy()  # a short last axis is slow to reduce
        top = components.max(axis=0)
        density: Floats = top + np.log(np.exp(components - top).sum(axis=0))
        return density


def log_gaussians(z: Floats, means: Floats, variances: Floats) -> Floats:
    """The log-density of each row of `z` under each diagonal Gaussian, with NaN marginalised out.

    `z` is (rows, measures) and `means` (..., measures); the result is (rows, ...).
    """
    known, values = ~np.isnan(z), np.nan_to_num(z)
    precision = np.broadcast_to(1 / variances, means.shape)
    constant = means**2 * precision + np.log(2 * np.pi * variances)
    terms = np.concatenate([precision, -2 * means * precision, constant], axis=-1)
    return -0.5 * np.tensordot(np.hstack([values**2, values, known]), terms, axes=(1, -1))
