"""Who chairs: whoever opened the meeting, ends its lulls, takes the floor and is answered."""

import numpy as np

from srr.frames import Floats
from srr.roles.recogniser.tallies import Tallies
from srr.turns.acts import Act

_IN_OPENING = [Act.SPEAKS, Act.FILLS]
_IN_MEETING = [Act.SPEAKS, Act.BREAKS_LULL, Act.TAKES, Act.DRAWS_REMARK]
SIGNS = len(_IN_OPENING) + len(_IN_MEETING)


def signs_of_chairing(tallies: Tallies) -> Floats:
    """Shaped (..., people, signs)."""
    signs = tallies.opening[..., _IN_OPENING, :], tallies.meeting[..., _IN_MEETING, :]
    return np.asarray(np.log1p(np.concatenate(signs, axis=-2))).swapaxes(-1, -2)


def infer_chair(tallies: Tallies, weights: Floats) -> Floats:
    """Each person's probability of chairing. It is zero until they have spoken."""
    spoken = tallies.meeting[..., Act.SPEAKS, :]
    odds = np.exp(signs_of_chairing(tallies) @ weights) * spoken / (spoken + 2)
    chair: Floats = odds / np.maximum(odds.sum(axis=-1, keepdims=True), 1e-9)
    return chair
