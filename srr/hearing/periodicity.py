"""The voicing test: how nearly a tick repeats itself, and at which pitches."""

import numpy as np

from srr.frames import Samples
from srr.hearing.spectra import HERTZ, RATE, SIZE, WINDOW
from srr.hearing.ticks import Array

LOWEST, HIGHEST = 60, 550
"""Hz."""
BINS = 128
"""The part of the spectrum that is used: up to 2 kHz."""
CANDIDATES = 3

_COMPRESSION = 0.6
_CORNER = 300
_OCTAVE_BONUS = 0.04
_LAGS = np.arange(RATE // HIGHEST - 1, RATE // LOWEST + 2)


def _setup():
    global _SHAPE, _UNTAPER, _FAVOUR
    # Rumble is turned down, and the cut at the top is softened so that it does not ring.
    hz = HERTZ[:BINS]
    _SHAPE = (hz**2 / (hz**2 + _CORNER**2) * np.cos(np.pi / 2 * hz / HERTZ[BINS])).astype("f4")
    taper = np.fft.irfft(np.abs(np.fft.rfft(WINDOW, SIZE)) ** (2 * _COMPRESSION))
    _UNTAPER = np.minimum(taper[0] / taper[_LAGS], _MOST).astype(np.float32)
    _FAVOUR = (-_OCTAVE_BONUS * np.log2(_LAGS[1:-1] / 50)).astype("f4")


_MOST = 2.5
_setup()


def correlate(power: Samples) -> Samples:
    """The autocorrelation at each lag, from rows of `BINS` powers: near 1 at a voice's period.

    The spectrum is flattened first, so that one loud resonance does not pass for a voice, and the
    window's own fall is divided out.
    """
    flat = np.zeros((len(power), SIZE // 2 + 1), np.complex64)
    flat.real[:, :BINS] = power ** np.float32(_COMPRESSION) * _SHAPE
    lags = np.fft.irfft(flat)
    scaled: Samples = lags[:, _LAGS[0] : _LAGS[-1] + 1] / (lags[:, :1] + 1e-30) * _UNTAPER
    return scaled


def candidates(correlation: Samples) -> tuple[Array, Array]:
    """The best few pitches of each row, as log2 Hz, and their strengths. The best is first."""
    before, middle, after = correlation[:, :-2], correlation[:, 1:-1], correlation[:, 2:]
    score = (middle + 1 + _FAVOUR) * ((middle > before) & (middle >= after))
    rows = np.arange(len(score))
    best = np.empty((CANDIDATES, len(score)), np.intp)
    found = np.empty(best.shape, bool)
    for rank in range(CANDIDATES):
        best[rank] = score.argmax(axis=1)
        found[rank] = score[rows, best[rank]] > 0
        score[rows, best[rank]] = 0
    around = (best + rows * correlation.shape[1]).T + np.arange(3)[:, None, None]
    left, top, right = correlation.take(around).astype(np.float64)
    shift = (0.5 * (right - left) / np.maximum(2 * top - left - right, 1e-9)).clip(-0.5, 0.5)
    strength = (top + 0.25 * (right - left) * shift) * found.T
    return np.log2(RATE / (best.T + _LAGS[1] + shift)), strength
