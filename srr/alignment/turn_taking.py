"""Places a track that shares no sound with the others, by the fact that people seldom overlap."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from srr.alignment.lag import SEARCH, correlate
from srr.alignment.levels import SPAN
from srr.clock import FRAME_RATE
from srr.frames import Floats

RATE = FRAME_RATE // SPAN
"""Values a second in a record of who speaks."""
SURE = 0.95
"""The probability under which a start is in doubt."""
STATED = 1e6
"""The weight of a start that the files state. Only overwhelming turn-taking overrules it."""
_TREND = 30 * RATE  # values: who has the floor for minutes says little of the exact start
_TYPICAL, _SPREAD = 0.5, 0.4  # the true start's z for each root second of speech, and how it varies
_ANYWHERE, _NOWHERE = 0.4, 0.1  # the weights of all other starts, and of not belonging at all
_ROUGHLY = 10  # seconds: most likely, the shorter recording lies about within the longer
_CLOSE = 0.7  # seconds, within which two starts are the same answer


class Hint(NamedTuple):
    """A start that is likely beforehand, in seconds. An ordinary one weighs 1."""

    start: float
    weight: float
    reason: str


class Estimate(NamedTuple):
    """The most probable start, in seconds, and what gave it."""

    start: float
    probability: float
    reason: str


def estimate_start(others: Floats, own: Floats, hints: Sequence[Hint]) -> Estimate:
    """The most probable second of `others` at which `own` starts.

    Both are 1 for speech, 0 for silence and NaN where nothing was recorded, `RATE` to a second.
    """
    after = round(SEARCH * RATE) + max(len(own) - len(others), 0)
    scores = _log_likelihoods(others, own, after)
    starts = (np.arange(len(scores)) - after) / RATE

    def score(hint: Hint) -> float:
        found = float(scores[np.abs(starts - hint.start) < _CLOSE / 2].max(initial=-math.inf))
        found = found if starts[0] <= hint.start <= starts[-1] else 0
        return math.log(hint.weight) + (max(found, 0) if hint.weight >= STATED else found)

    ends = sorted([0, (len(others) - len(own)) / RATE])
    nested = (starts > ends[0] - _ROUGHLY) & (starts < ends[1] + _ROUGHLY)
    prior = _ANYWHERE * (nested / nested.sum() + 0.2 / len(starts))
    logs = np.concatenate([scores + np.log(prior), [*map(score, hints)]])
    top = max(logs.max(), 0)
    chances = np.exp(logs - top)
    places = np.concatenate([starts, [hint.start for hint in hints]])
    best = float(places[chances.argmax()])
    total = chances.sum() + _NOWHERE * math.exp(-top)
    probability = float(chances[np.abs(places - best) <= _CLOSE].sum() / total)
    if near := [hint for hint in hints if abs(hint.start - best) <= _CLOSE]:
        start, _, reason = max(near, key=lambda hint: hint.weight)
        return Estimate(start, probability, reason)
    return Estimate(best, probability, "turn-taking")


def _log_likelihoods(others: Floats, own: Floats, margin: int) -> Floats:
    """For each start from `margin` values early to as many late: its evidence against chance.

    That is how far `own` keeps out of the others' speech, as a z-score among all starts.
    """
    gaps = np.nan_to_num(np.nansum(others) / max(np.isfinite(others).sum(), 1) - others)
    speech = np.nan_to_num(own)
    window = np.hanning(_TREND)
    trend, weight = (
        correlate(np.pad(x, _TREND // 2), window)[:-1] for x in (speech, 1 + 0 * speech)
    )
    turns = speech - trend / weight
    chance = correlate(np.tile(gaps, 2), turns[: len(gaps)])
    spread = chance.std() + 0.1
    z = np.maximum(correlate(np.pad(gaps, margin), turns) / spread, 0)
    expected = _TYPICAL * math.sqrt(speech.sum() / RATE)
    variance = 1 + (_SPREAD * expected) ** 2
    return np.asarray(z**2 - (z - expected) ** 2 / variance - math.log(variance)) / 2
