"""How each speaker usually sounds, and how they have sounded lately against that."""

from collections.abc import Sequence

import numpy as np

from srr.frames import Floats
from srr.turns.prosody import MEASURES
from srr.turns.turn import Turn

MIN_TURNS = 3
"""Fewer turns do not tell what is usual for a speaker."""


class Usual:
    """One speaker's mean and spread of each measure over their turns so far (Welford's method)."""

    def __init__(self) -> None:
        self._count, self._mean, self._squares = np.zeros((3, len(MEASURES)))

    def learn(self, prosody: Floats) -> None:
        known = ~np.isnan(prosody)
        self._count += known
        step = np.where(known, prosody - self._mean, 0.0)
        move = step / np.maximum(self._count, 1)
        self._mean += move
        self._squares += step * (step - move)

    def z(self, prosody: Floats) -> Floats:
        """Standard deviations from this speaker's mean; NaN until that is known."""
        known = (self._count >= MIN_TURNS) & (self._squares > 1e-9)
        variance = np.where(known, self._squares, np.nan) / np.maximum(self._count, 1)
        z: Floats = (prosody - self._mean) / np.sqrt(variance)
        return z


def against_usual(turns: Sequence[Turn], people: int, since: int) -> Floats:
    """Each person's z-scores, weighted by their turns' time since this frame.

    Shaped (people, measures); NaN where unknown.
    """
    total, weight = np.zeros((2, people, len(MEASURES)))
    if turns := [turn for turn in turns if turn.end > since]:
        who = [turn.person for turn in turns]
        z = np.array([turn.z for turn in turns])
        frames = np.array([[turn.end - max(turn.start, since)] for turn in turns])
        np.add.at(total, who, np.nan_to_num(z) * frames)
        np.add.at(weight, who, ~np.isnan(z) * frames)
    return total / np.where(weight > 0, weight, np.nan)
