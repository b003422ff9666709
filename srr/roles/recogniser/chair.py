"""Who chairs: whoever opened the meeting, ends its lulls, takes the floor and is answered."""

import numpy as np

from srr.frames import Floats
from srr.roles.recogniser.tallies import Tallies
from srr.turns.acts import Act

SIGNS = 4


def signs_of_chairing(tallies: Tallies) -> Floats:
    """Shaped (..., people, signs)."""
    so_far = [
        tallies.meeting[..., act, :] for act in (Act.BREAKS_LULL, Act.TAKES, Act.DRAWS_REMARK)
    ]
    signs: Floats = np.log1p(np.stack([tallies.opening[..., Act.FILLS, :], *so_far], axis=-1))
    return signs


def infer_chair(tallies: Tallies, weights: Floats) -> Floats:
    """Each person's probability of chairing. It is zero until they have spoken."""
    spoken = tallies.meeting[..., Act.SPEAKS, :]
    odds = np.exp(signs_of_chairing(tallies) @ weights) * spoken / (spoken + 2)
    chair: Floats = odds / np.maximum(odds.sum(axis=-1, keepdims=True), 1e-9)
    return chair
