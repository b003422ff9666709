"""Finds syllable nuclei: voiced peaks of loudness, with a dip on either side."""

import numpy as np

from srr.frames import Bools
from srr.frontend.hops import Array, decibels

_VOWEL_BANDS = np.array([0, 0.5, 1, 1, 1, 1, 1, 0])
_SMOOTHING = 0.2
_HORIZON = 6
"""Hops."""
_SIDES = np.outer([-1, 1], np.arange(1, _HORIZON + 1))
_DIP, _FAINTEST = 2.0, -32.0
"""dB."""
_VOICED = 0.35


def nuclei(power: Array, peak: Array, strength: Array) -> Bools:
    """Which of one speaker's hops hold a nucleus. Seven at either end are not final.

    Takes their own power shaped (hops, bands), their peak level in dB, and the strength of voicing.
    """
    amplitude = (np.sqrt(power) * _VOWEL_BANDS).sum(axis=1)
    amplitude[1:-1] += _SMOOTHING * (amplitude[2:] + amplitude[:-2] - 2 * amplitude[1:-1])
    loudness = 2 * decibels(amplitude)
    found: Bools = (loudness > peak + _FAINTEST) & (strength > _VOICED)
    found[1:-1] &= (loudness[1:-1] > loudness[:-2]) & (loudness[1:-1] >= loudness[2:])
    peaks = np.flatnonzero(found)
    around = loudness.take(peaks[:, None, None] + _SIDES, mode="clip") - loudness[peaks, None, None]
    # On each side, the loudness must dip before anything higher comes.
    passed = np.logical_or.accumulate(around > 0, axis=2)
    dips = ((around < -_DIP) & ~passed).any(axis=2) | ~passed[..., -1]
    found[peaks] = dips.all(axis=1)
    return found
