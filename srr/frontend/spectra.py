"""Cuts samples into hops, and gives each its spectrum up to 4 kHz."""

from dataclasses import dataclass

import numpy as np

from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.frames import Bools, Floats, Samples
from srr.frontend.hops import FRAMES_PER_HOP, SAMPLES_PER_HOP, Array

RATE = SAMPLE_RATE // 2
SIZE = 512
HERTZ = np.fft.rfftfreq(SIZE, 1 / RATE)
BAND_EDGES = np.searchsorted(HERTZ, [70, 250, 440, 690, 1000, 1400, 2000, 2800])
BANDS = len(BAND_EDGES)
SILENCE = 1e-16
"""The power of digital silence."""

_HOP = SAMPLES_PER_HOP // 2
WINDOW = np.hanning(2 * _HOP + 2)[1:-1]
# Scaled so that a spectrum sums to the mean square of the samples.
_TAPER = (WINDOW * np.sqrt(2 / (WINDOW @ WINDOW))).astype(np.float32)
_OFFSET = (np.fft.rfft(WINDOW, SIZE)[:48] / WINDOW.sum()).astype(np.complex64)
"""The spectrum of a constant offset, which cheap converters add, as far up as it matters."""
_FAINTEST, _LOUDEST = 1e-7, 1e6


@dataclass(frozen=True, slots=True)
class Spectra:
    """Consecutive hops. Arrays are shaped (hops, people, ...)."""

    wave: Samples
    """The hop's own samples, at `RATE`."""
    spectrum: Array
    """Complex, of the 40 ms around the hop."""
    power: Samples
    """In each bin of the spectrum."""
    bands: Floats
    """The power in each band."""
    heard: Bools
    """All of the 40 ms were heard."""
    live: Bools
    """They were heard, and hold no digital silence."""
    peaks: Samples
    """The peak in each of the hop's frames; NaN if it was not heard."""


class Stft:
    def __init__(self, people: int) -> None:
        self._waiting = np.zeros((people, SAMPLES_PER_FRAME), np.float32)

    def feed(self, samples: Samples) -> Spectra | None:
        """The hops that these samples complete. A hop needs the frame that follows it."""
        people, held = self._waiting.shape
        audio = np.empty((people, held + len(samples)), np.float32)
        audio[:, :held], audio[:, held:] = self._waiting, samples.T
        count = max(audio.shape[1] // SAMPLES_PER_HOP - 1, 0)
        self._waiting = audio[:, count * SAMPLES_PER_HOP :].copy()
        return _measure(audio[:, : (count + 1) * SAMPLES_PER_HOP], count) if count else None


def _measure(audio: Samples, count: int) -> Spectra:
    people = len(audio)
    # Averaging pairs lets the hiss of an /s/ fold down into the top bands, where it is wanted.
    with np.errstate(invalid="ignore", over="ignore"):
        wave = audio[:, ::2] + audio[:, 1::2]
    wave *= 0.5
    frames = wave.reshape(people, -1, _HOP // FRAMES_PER_HOP)
    # The bits of positive floats sort as the floats do, with NaN last, and compare faster.
    peaks = np.abs(frames).view(np.int32).max(axis=2).view(np.float32)
    heard = peaks < _LOUDEST
    if not heard.all():
        frames[~heard], peaks[~heard] = 0, np.nan

    halves = wave.reshape(people, -1, _HOP).transpose(1, 0, 2)
    windows = np.zeros((count, people, SIZE), np.float32)
    np.multiply(halves[:-1], _TAPER[:_HOP], out=windows[..., :_HOP])
    np.multiply(halves[1:], _TAPER[_HOP:], out=windows[..., _HOP : 2 * _HOP])
    spectrum = np.fft.rfft(windows, norm="ortho")  # unscaled, it would work in float64
    spectrum[..., : len(_OFFSET)] -= spectrum[..., :1] * _OFFSET
    power = np.square(spectrum.real)
    power += np.square(spectrum.imag)
    return Spectra(
        wave=frames[:, 1:-1].reshape(people, count, _HOP).transpose(1, 0, 2),
        spectrum=spectrum,
        power=power,
        bands=np.add.reduceat(power, BAND_EDGES, axis=2).astype(np.float64) + SILENCE,
        heard=_throughout(heard),
        live=_throughout(peaks > _FAINTEST),
        peaks=peaks[:, 1:-1].reshape(people, count, FRAMES_PER_HOP).transpose(1, 0, 2),
    )


def _throughout(frames: Bools) -> Bools:
    """From (people, frames) to (hops, people): true of all four frames in the hop's window."""
    halves = frames[:, ::2] & frames[:, 1::2]
    return (halves[:, :-1] & halves[:, 1:]).T
