"""Periodicity: how nearly a hop repeats itself, and at which pitches."""

import numpy as np

from srr.frames import Samples
from srr.frontend.hops import Array
from srr.frontend.spectra import HERTZ, LOW_BINS, RATE, SIZE, WINDOW

LOWEST, HIGHEST = 60, 550
"""Hz."""
CANDIDATES = 3

_LAGS = np.arange(RATE // HIGHEST - 1, RATE // LOWEST + 2)
_NEIGHBOURS = np.arange(3)[:, None, None]
_FLATTENING = np.float32(0.6)
"""The exponent on power, so that one loud resonance does not pass for a voice."""
_TINY = np.finfo(np.float32).tiny
_HERTZ = HERTZ[:LOW_BINS]
# Rumble is turned down, and so are the high harmonics, which a gliding pitch smears.
_SHAPE = _HERTZ**2 / (_HERTZ**2 + 300**2) / (1 + (_HERTZ / 1000) ** 2)
_SHAPE = (_SHAPE * np.cos(np.pi / 2 * _HERTZ / HERTZ[LOW_BINS])).astype(np.float32)
_TAPER = np.fft.irfft(np.abs(np.fft.rfft(WINDOW, SIZE)) ** (2 * _FLATTENING))
# The transform is a product of whole numbers whose sums stay under 2**24. So it is exact, in
# whatever order a BLAS adds them up for a block of whatever size.
_TOTAL, _UNIT = 2**13, 2**10
_COSINES = np.rint(_UNIT * np.cos(2 * np.pi / RATE * np.outer(_HERTZ, _LAGS))).astype(np.float32)
_UNTAPER = (np.minimum(_TAPER[0] / _TAPER[_LAGS], 2.5) / _TOTAL / _UNIT).astype(np.float32)
# Ranks the peaks: all above 0, and the shorter of two equal periods first.
_RANKING = (2 - 0.04 * np.log2(_LAGS[1:-1])).astype(np.float32)


def flatten(power: Samples) -> Samples:
    """Power shaped (..., `LOW_BINS`), compressed and weighted for `correlate`."""
    flat: Samples = power + _TINY
    np.log(flat, out=flat)  # with exp, twice as fast as a power
    flat *= _FLATTENING
    np.exp(flat, out=flat)
    flat *= _SHAPE
    return flat


def correlate(flat: Samples, damping: Samples | float = 0) -> Samples:
    """The autocorrelation at each lag, from rows of flattened power: near 1 at a voice's period.

    The window's own fall is divided out. A row whose sum is small against `damping` gives little.
    """
    scale = _TOTAL / (flat.sum(axis=1) + damping + 1e-30)
    correlation: Samples = np.rint(flat * scale[:, None]) @ _COSINES
    correlation *= _UNTAPER
    return correlation


def strongest(correlation: Samples) -> tuple[Samples, Samples]:
    """The best pitch of each row, as log2 Hz to the nearest lag, and its strength."""
    best = (correlation[:, 1:-1] + _RANKING).argmax(axis=1) + 1
    pitch = np.log2(RATE / _LAGS, dtype=np.float32)
    return pitch[best], correlation[np.arange(len(best)), best]


def candidates(correlation: Samples) -> tuple[Array, Array]:
    """The best few pitches of each row, as log2 Hz, and their strengths. The best is first."""
    before, middle, after = correlation[:, :-2], correlation[:, 1:-1], correlation[:, 2:]
    score = (middle + _RANKING) * ((middle > before) & (middle >= after))
    rows = np.arange(len(score))
    best = np.empty((len(score), CANDIDATES), np.intp)
    for rank in range(CANDIDATES):
        best[:, rank] = peak = score.argmax(axis=1)
        score[rows, peak] = -1
    around = best + rows[:, None] * correlation.shape[1] + _NEIGHBOURS
    left, top, right = correlation.take(around).astype(np.float64)
    found = (top > left) & (top >= right)
    slope = right - left
    shift = 0.5 * slope * found / np.maximum(2 * top - left - right, 1e-30)
    return np.log2(RATE / (best + shift + _LAGS[1])), (top + 0.25 * slope * shift) * found
