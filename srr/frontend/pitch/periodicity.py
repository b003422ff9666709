"""The voicing test: how nearly a hop repeats itself, and at which pitches."""

import numpy as np

from srr.frames import Samples
from srr.frontend.hops import Array
from srr.frontend.spectra import HERTZ, RATE, SIZE, WINDOW

LOWEST, HIGHEST = 60, 550
"""Hz."""
BINS = 128
"""The part of the spectrum that is used: up to 2 kHz."""
CANDIDATES = 3

_LAGS = np.arange(RATE // HIGHEST - 1, RATE // LOWEST + 2)
_NEIGHBOURS = np.arange(3)[:, None, None]
_FLATTENING = 0.6
"""The exponent on power."""
_HERTZ = HERTZ[:BINS]
# Rumble is turned down, and so are the high harmonics, which a gliding pitch smears.
_SHAPE = _HERTZ**2 / (_HERTZ**2 + 300**2) / (1 + (_HERTZ / 1000) ** 2)
_SHAPE = (_SHAPE * np.cos(np.pi / 2 * _HERTZ / HERTZ[BINS])).astype(np.float32)
_TAPER = np.fft.irfft(np.abs(np.fft.rfft(WINDOW, SIZE)) ** (2 * _FLATTENING))
_UNTAPER = np.minimum(_TAPER[0] / _TAPER[_LAGS], 2.5).astype(np.float32)
# Ranks the peaks: all above 0, and the shorter of two equal periods first.
_RANKING = (2 - 0.04 * np.log2(_LAGS[1:-1])).astype(np.float32)


def correlate(power: Samples) -> Samples:
    """The autocorrelation at each lag, from rows of `BINS` powers: near 1 at a voice's period.

    The spectrum is flattened first, so that one loud resonance does not pass for a voice, and the
    window's own fall is divided out.
    """
    flat = np.zeros((len(power), SIZE // 2 + 1), np.complex64)
    flat.real[:, :BINS] = power ** np.float32(_FLATTENING) * _SHAPE
    lags = np.fft.irfft(flat)
    scaled: Samples = lags[:, _LAGS[0] : _LAGS[-1] + 1] / (lags[:, :1] + 1e-30) * _UNTAPER
    return scaled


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
