"""What diarisation measures in each frame: MFCCs for the voice, and cues for trimming."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.frames import Samples
from srr.frontend.hops import Array, decibels

CEPSTRA = 20
FEATURES = np.dtype(
    [
        ("mfcc", "f4", CEPSTRA),  # without c0, so that loudness does not count
        ("bands", "f4", 3),  # dB from 90 Hz, from 1 kHz and from 3.5 kHz
        ("voicing", "f4"),  # near 1 in a vowel
    ]
)

_SIZE, _FILTERS = 512, 40
_TAPER = np.hanning(_SIZE).astype(np.float32)
_HERTZ = np.fft.rfftfreq(_SIZE, 1 / SAMPLE_RATE)
_BAND_EDGES = [3, 32, 112]
_LOW = _HERTZ[: _SIZE // 4 + 1]
_PITCH_BAND = (_LOW**2 / (_LOW**2 + 200**2) / (1 + (_LOW / 1200) ** 2)).astype(np.float32)
_PERIODS = slice(16, 108)
"""In samples at 8 kHz: 500 Hz down to 75 Hz."""
_FLATTENING = np.float32(0.6)
_TAPER_LAGS = np.fft.irfft(np.abs(np.fft.rfft(_TAPER)[: len(_LOW)]) ** (2 * _FLATTENING))
_UNTAPER = np.minimum(_TAPER_LAGS[0] / _TAPER_LAGS[_PERIODS], 2.5).astype(np.float32)
_SILENCE = np.float32(1e-12)


def _mel_filters() -> Samples:
    """Triangles that are too wide to resolve harmonics, so that a raised pitch is no new voice."""
    hertz = 700 * np.expm1(np.linspace(np.log1p(60 / 700), np.log1p(7600 / 700), _FILTERS + 2))
    widths = np.maximum(np.diff(hertz)[1:], 220)
    filters: Samples = np.maximum(1 - np.abs(_HERTZ[:, None] - hertz[1:-1]) / widths, 0)
    return filters.astype(np.float32)


_MEL = _mel_filters()
_COSINES = np.cos(np.pi / _FILTERS * np.outer(np.arange(_FILTERS) + 0.5, np.arange(CEPSTRA) + 1))
_DCT = (_COSINES * np.sqrt(2 / _FILTERS)).astype(np.float32)


def measure(audio: Samples, first: int = 0) -> Array:
    """`FEATURES` for each frame of this mono audio, from the frame `first` on."""
    padded = np.pad(audio, (_SIZE - SAMPLES_PER_FRAME) // 2)
    frames = sliding_window_view(padded, _SIZE)[::SAMPLES_PER_FRAME][first:]
    spectrum = np.fft.rfft(frames * _TAPER, norm="ortho")  # unscaled, it would work in float64
    power = np.square(spectrum.real) + np.square(spectrum.imag) + _SILENCE
    flattened = power[:, : len(_LOW)] ** _FLATTENING * _PITCH_BAND
    lags = np.fft.irfft(flattened.astype(np.complex64))

    features = np.empty(len(frames), FEATURES)
    features["mfcc"] = np.log(power @ _MEL) @ _DCT
    features["bands"] = decibels(np.add.reduceat(power, _BAND_EDGES, axis=1))
    features["voicing"] = (lags[:, _PERIODS] * _UNTAPER).max(axis=1) / lags[:, 0]
    return features
