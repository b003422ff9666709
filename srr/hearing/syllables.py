"""Finds syllable nuclei: voiced peaks of loudness with a dip on either side."""

import numpy as np

from srr.frames import Bools
from srr.hearing.ticks import Array, decibels, widen

REACH = 7
"""The ticks of context that it needs on either side."""
_BANDS = np.array([0, 0.5, 1, 1, 1, 1, 1, 0])
_DIP = 2.0
_FAINTEST = -25.0
_VOICED = 0.4
_APART = 2
_SMOOTH = 0.2
_LOOK = 6
_POWER = 0.5


def nuclei(cues: Array) -> Bools:
    """For each tick. The `REACH` at either end is not final."""
    x = (cues["own"] ** _POWER * _BANDS).sum(axis=2)
    x[1:-1] = x[1:-1] + _SMOOTH * (x[2:] + x[:-2])
    loud = decibels(x / (1 + 2 * _SMOOTH)) / _POWER
    n = len(loud)
    mid = loud[_LOOK : n - _LOOK]
    ok = (mid > cues["voice"][_LOOK:-_LOOK] + _FAINTEST) & (
        cues["strength"][_LOOK:-_LOOK, :, 0] > _VOICED
    )
    for sign in (1, -1):
        around = np.stack(
            [loud[_LOOK + sign * k : n - _LOOK + sign * k] for k in range(1, _LOOK + 1)]
        )
        higher = np.logical_or.accumulate(around > mid if sign > 0 else around >= mid)
        ok &= (((around < mid - _DIP) & ~higher).any(axis=0) | ~higher[-1]) & ~higher[_APART - 1]
    out = np.zeros(loud.shape, bool)
    out[_LOOK:-_LOOK] = ok
    return out
