"""The short-time Fourier transform: a spectrum up to 4 kHz for every hop of every channel."""

from dataclasses import dataclass

import numpy as np

from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.frames import Bools, Samples
from srr.frontend.hops import FRAMES_PER_HOP, HOPS_PER_STRIDE, SAMPLES_PER_HOP, Array

RATE = SAMPLE_RATE // 2
SIZE = 384
HERTZ = np.fft.rfftfreq(SIZE, 1 / RATE)
LOW_BINS = SIZE // 4
"""The bins up to 2 kHz, where a voice's harmonics are clear."""
_EDGES = np.searchsorted(HERTZ, [60, 245, 435, 685, 995, 1400, 1995, 2800, 4000])
BAND_EDGES = _EDGES[:-1]
BANDS = len(BAND_EDGES)
_FINE_EDGES = np.linspace(_EDGES[:-1], _EDGES[1:], 3, endpoint=False, dtype=int).T.ravel()
SILENCE = 1e-16
"""The power of digital silence."""

_HOP = SAMPLES_PER_HOP // 2
WINDOW = np.hanning(2 * _HOP + 2)[1:-1]
# Scaled so that a spectrum sums to the mean square of the samples.
_TAPER = (WINDOW * np.sqrt(2 / (WINDOW @ WINDOW))).astype(np.float32)
_OFFSET = (np.fft.rfft(WINDOW, SIZE)[:36] / WINDOW.sum()).astype(np.complex64)
"""The spectrum of a constant offset, which cheap converters add, as far up as it matters."""
_PER_OFFSET = np.float32(np.sqrt(SIZE) / _TAPER.sum())
DIGITAL_SILENCE, _LOUDEST = 1e-7, 1e6
"""Amplitudes. A frame that is louder than the second is not audio."""


@dataclass(frozen=True, slots=True)
class Spectra:
    """Consecutive hops, each seen through a window of 40 ms. Arrays are (hops, channels, ...)."""

    wave: Samples
    """The hop's own samples, at `RATE`."""
    spectrum: Array
    """Complex, in the `LOW_BINS`."""
    power: Samples
    """In the same bins."""
    bands: Samples
    """The power in each of the `BANDS`."""
    fine: Samples
    """The power in each third of a band."""
    treble: Samples
    """The power above about 4 kHz in each of the hop's frames."""
    peaks: Samples
    """The peak in each of the hop's frames; NaN if it was not heard."""
    offset: Samples
    """The constant offset in the hop's window, which the spectrum is free of."""
    heard: Bools
    """The whole window was heard. If not, the spectrum is 0."""
    live: Bools
    """It was heard, and holds no digital silence."""

    @property
    def frame_peaks(self) -> Samples:
        """The peaks, shaped (frames, channels)."""
        return self.peaks.swapaxes(1, 2).reshape(-1, self.peaks.shape[1])


class Stft:
    """Cuts blocks of samples into whole strides of hops. Channels may be added as it goes."""

    def __init__(self) -> None:
        self._waiting = np.zeros((0, SAMPLES_PER_FRAME), np.float32)

    def feed(self, samples: Samples) -> Spectra | None:
        """The hops that samples shaped (samples, channels) complete, each with the next frame."""
        known, held = self._waiting.shape
        audio = np.empty((samples.shape[1], held + len(samples)), np.float32)
        audio[:known, :held], audio[known:, :held], audio[:, held:] = self._waiting, 0, samples.T
        count = max(audio.shape[1] // SAMPLES_PER_HOP - 1, 0)
        count -= count % HOPS_PER_STRIDE
        self._waiting = audio[:, count * SAMPLES_PER_HOP :].copy()
        return _transform(audio[:, : (count + 1) * SAMPLES_PER_HOP], count) if count else None


def _transform(audio: Samples, count: int) -> Spectra:
    channels = len(audio)
    # The means of pairs are the signal at half the rate, and their differences are its treble.
    with np.errstate(invalid="ignore", over="ignore"):
        wave = audio[:, ::2] + audio[:, 1::2]
        wave *= 0.5
        frames = wave.reshape(channels, -1, _HOP // FRAMES_PER_HOP)
        rest = (audio[:, ::2] - wave).reshape(frames.shape)
        treble = np.vecdot(rest, rest) / frames.shape[2]
    # The bits of positive floats sort as the floats do, with NaN last, and compare faster.
    peaks = np.abs(frames).view(np.int32).max(axis=2).view(np.float32)
    heard = (peaks < _LOUDEST) & (treble < _LOUDEST**2)
    if not heard.all():
        frames[~heard], treble[~heard], peaks[~heard] = 0, 0, np.nan

    halves = wave.reshape(channels, -1, _HOP).transpose(1, 0, 2)
    windows = np.zeros((count, channels, SIZE), np.float32)
    np.multiply(halves[:-1], _TAPER[:_HOP], out=windows[..., :_HOP])
    np.multiply(halves[1:], _TAPER[_HOP:], out=windows[..., _HOP : 2 * _HOP])
    spectrum = np.fft.rfft(windows, norm="ortho")  # unscaled, it would work in float64
    offset = spectrum[..., :1].real * _PER_OFFSET
    spectrum[..., : len(_OFFSET)] -= spectrum[..., :1] * _OFFSET
    whole = _throughout(heard)
    spectrum[~whole] = 0
    squares = np.square(spectrum.view(np.float32))
    power = squares[..., ::2] + squares[..., 1::2]
    fine = np.add.reduceat(power, _FINE_EDGES, axis=2) + np.float32(SILENCE)

    def by_hop(array: Array) -> Array:
        return array[:, 1:-1].reshape(channels, count, -1).transpose(1, 0, 2)

    return Spectra(
        wave=by_hop(frames),
        spectrum=spectrum[..., :LOW_BINS],
        power=power[..., :LOW_BINS],
        bands=fine[..., ::3] + fine[..., 1::3] + fine[..., 2::3],
        fine=fine,
        treble=by_hop(treble),
        peaks=by_hop(peaks),
        offset=offset,
        heard=whole,
        live=_throughout(peaks > DIGITAL_SILENCE),
    )


def _throughout(frames: Bools) -> Bools:
    """From (channels, frames) to (hops, channels): true of all four frames in the hop's window."""
    halves = frames[:, ::2] & frames[:, 1::2]
    return (halves[:, :-1] & halves[:, 1:]).T
