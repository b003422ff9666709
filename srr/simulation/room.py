"""Puts dry voices in a room, and returns what each person's microphone picks up."""

from dataclasses import dataclass

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.frames import Floats, Samples

VOICE_LEVEL = -26.0
"""The dB of a dry voice while it speaks. Other sounds are sized against it."""
_TAPS = 8192
_PIECE = 65536 - _TAPS


@dataclass(frozen=True, slots=True)
class Room:
    """Ordinary headsets, by default. A pair is a range from which each value is drawn."""

    leakage: tuple[float, float] = (24, 32)
    """dB by which a voice is weaker in a neighbour's microphone than in its own."""
    reverberation: float = 0.45
    """Seconds for a sound to fall by 60 dB."""
    gain: tuple[float, float] = (-4, 4)
    """dB."""
    noise: tuple[float, float] = (42, 50)
    """dB below the wearer's voice."""


class Microphones:
    """The microphones of one room, fed with a meeting's dry voices piece by piece."""

    def __init__(self, people: int, room: Room, seed: int = 0) -> None:
        self._rng = rng = np.random.default_rng(seed)
        paths = [[_path(room, rng, own=a == b) for a in range(people)] for b in range(people)]
        self._paths = np.fft.rfft(np.array(paths, np.float32), _PIECE + _TAPS)
        self._gain = 10 ** (rng.uniform(*room.gain, people) / 20)
        self._noise = 10 ** ((VOICE_LEVEL - rng.uniform(*room.noise, people)) / 20)
        self._ringing = np.zeros((people, _TAPS), np.float32)

    def feed(self, dry: Samples) -> Samples:
        wet = np.empty(dry.shape, np.float32)
        for start in range(0, len(dry), _PIECE):
            wet[start : start + _PIECE] = self._spread(dry[start : start + _PIECE].T).T
        wet += self._noise * self._rng.standard_normal(wet.shape, np.float32)
        wet *= self._gain
        return wet.clip(-1, 1)

    def _spread(self, dry: Samples) -> Samples:
        count = dry.shape[1]
        spectra = np.fft.rfft(dry, _PIECE + _TAPS)
        wet: Samples = np.fft.irfft((self._paths * spectra).sum(axis=1))
        wet[:, :_TAPS] += self._ringing
        self._ringing = wet[:, count : count + _TAPS]
        return wet[:, :count]


def mix(dry: Samples, room: Room | None = None, seed: int = 0) -> Samples:
    """What the microphones pick up of these voices, shaped (samples, people)."""
    return Microphones(dry.shape[1], room or Room(), seed).feed(dry)


def _path(room: Room, rng: np.random.Generator, *, own: bool) -> Floats:
    """The impulse response from a mouth to a microphone: the direct sound, then the room's."""
    seconds = np.arange(_TAPS) / SAMPLE_RATE
    delay = 0 if own else int(rng.uniform(0.002, 0.007) * SAMPLE_RATE)
    path = rng.standard_normal(_TAPS) * 10 ** (-3 * seconds / room.reverberation)
    path[: delay + 40] = 0
    leak = 10 ** (-rng.uniform(*room.leakage) / 20)
    path *= leak * np.sqrt(0.5 / (path @ path))
    path[delay] = 1 if own else leak * np.sqrt(0.5)
    return path
