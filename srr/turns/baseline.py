"""Speaker baselines: each speaker's usual prosody, and their recent prosody against it."""

from collections.abc import Callable, Sequence
from operator import attrgetter

import numpy as np

from srr.frames import Floats
from srr.turns.prosody import MEASURES
from srr.turns.turn import Turn

MIN_TURNS = 3
"""Fewer turns do not tell what is usual for a speaker."""


class SpeakerBaseline:
    """One speaker's mean and spread of each measure over their turns so far (Welford's method)."""

    def __init__(self) -> None:
        self._count, self._weight, self._mean, self._squares = np.zeros((4, len(MEASURES)))

    def learn(self, prosody: Floats, weight: int = 1) -> None:
        known = ~np.isnan(prosody)
        self._count += known
        self._weight += weight * known
        step = np.where(known, prosody - self._mean, 0.0)
        move = weight * step / np.maximum(self._weight, 1)
        self._mean += move
        self._squares += weight * step * (step - move)

    def z(self, prosody: Floats) -> Floats:
        """Standard deviations from this speaker's mean; NaN until that is known."""
        known = (self._count >= MIN_TURNS) & (self._squares > 1e-9)
        variance = np.where(known, self._squares, np.nan) / np.maximum(self._weight, 1)
        z: Floats = (prosody - self._mean) / np.sqrt(variance)
        return z


def mean_since(
    turns: Sequence[Turn], people: int, since: int, of: Callable[[Turn], Floats] = attrgetter("z")
) -> Floats:
    """Each person's z-scores, or other measures, weighted by their turns' time since this frame.

    Shaped (people, measures); NaN where unknown.
    """
    total, weight = np.zeros((2, people, len(MEASURES)))
    if turns := [turn for turn in turns if turn.end > since]:
        values = np.array([of(turn) for turn in turns])
        frames = np.zeros((people, len(turns)))
        for index, turn in enumerate(turns):
            frames[turn.person, index] = turn.end - max(turn.start, since)
        known = ~np.isnan(values)
        total, weight = frames @ np.where(known, values, 0), frames @ known
    return total / np.where(weight > 0, weight, np.nan)
