"""Infers the chair: whoever opened the meeting, ends its lulls, takes the floor and is answered."""

import numpy as np

from srr.frames import Floats
from srr.roles.recogniser.counts import ActCounts
from srr.turns.acts import Act

_IN_OPENING = [Act.SPEAKS, Act.FILLS]
_IN_MEETING = [Act.SPEAKS, Act.BREAKS_LULL, Act.TAKES, Act.DRAWS_REMARK]
CHAIR_FEATURES = len(_IN_OPENING) + len(_IN_MEETING)
_OPENING_TALK = (Act.ELAPSED, Act.HEARD, Act.SPEAKS)
_USUAL_PACE = 1.75
"""Seconds of an opening for each second of talk in it, when everyone is heard."""
_SHARPNESS = 4
"""With the last, chosen on 15 AMI scenario meetings that `benchmarks.missing_chair` skips."""


def chair_features(counts: ActCounts) -> Floats:
    """Log counts of the acts that mark a chair, shaped (..., people, features)."""
    signs = counts.opening[..., _IN_OPENING, :], counts.meeting[..., _IN_MEETING, :]
    return np.asarray(np.log1p(np.concatenate(signs, axis=-2))).swapaxes(-1, -2)


def infer_chair(counts: ActCounts, weights: Floats) -> Floats:
    """Each person's probability of chairing. It is zero until they have spoken."""
    spoken = counts.meeting[..., Act.SPEAKS, :]
    odds = np.exp(chair_features(counts) @ weights) * spoken / (spoken + 2)
    chair: Floats = odds / np.maximum(odds.sum(axis=-1, keepdims=True), 1e-9)
    return chair * (1 - _chair_is_missing(counts)) if counts.missing.any() else chair


def _chair_is_missing(counts: ActCounts) -> Floats:
    """The probability that the chair is someone who is left out or not heard, shaped (..., 1).

    Their speech looks like lulls that the others end, so the usual features would point to one of
    the others. This goes by who talked most in the opening instead, and counts unusual silence
    there as the talk of whoever was not heard.
    """
    elapsed, heard, talk = (counts.opening[..., act, :] for act in _OPENING_TALK)
    silence = np.maximum(elapsed - _USUAL_PACE * talk.sum(axis=-1, keepdims=True), 0)
    unheard = np.clip(1 - heard / np.maximum(elapsed, 1e-3), 0, 1) * (counts.missing > 0)
    odds = (talk + silence * unheard) ** _SHARPNESS
    theirs = (odds * counts.missing).max(axis=-1, keepdims=True)
    others = (odds * (1 - counts.missing)).sum(axis=-1, keepdims=True)
    probability: Floats = theirs / np.maximum(theirs + others, 1e-9)
    return probability
