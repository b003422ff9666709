"""Puts dry voices in a room, and returns what each person's microphone picks up.

voices ─► paths through the room ─► + breath, knocks, noise, hum ─► gain ─► + hiss ─► clipping
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.frames import Floats, Samples
from srr.simulation import layouts, noises
from srr.simulation.acoustics import PIECE, Convolver

VOICE_LEVEL = -26.0
"""The dB of a dry voice while it speaks. Other sounds are sized against it."""
_LONGEST_NOISE = 2 * SAMPLE_RATE

Range = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Mishap:
    """What befalls one microphone between two times, in seconds."""

    kind: Literal["gain", "muted", "taken off"]
    """Muted is digital silence. Taken off, it hears its wearer as it does everyone else."""
    person: int
    start: float
    end: float = np.inf
    gain: float = 0.0
    """dB, for the first kind. Enough of it clips."""


@dataclass(frozen=True, slots=True)
class Room:
    """Ordinary headsets, by default. Each microphone draws its own value from a range."""

    leakage: Range = (24, 32)
    """dB by which a voice is weaker in a neighbour's microphone than in its own."""
    reverberation: float = 0.45
    """Seconds for a sound to fall by 60 dB: at least 0.12, or 0 for no reflections."""
    gain: Range = (-4, 4)
    """dB."""
    noise: Range = (40, 48)
    """The room's, in dB below a voice, as are the next three."""
    hum: Range = (50, 70)
    breath: Range = (15, 40)
    knocks: Range = (0, 25)
    knocks_a_minute: float = 1.0
    hiss: float = -90.0
    """The converter's noise in dB below full scale, which no gain moves."""
    mishaps: Sequence[Mishap] = ()
    layout: layouts.Layout = "worn"
    """Or "phones", one on the table 45 cm from each mouth, or "laptop", one channel for everyone.

    `leakage` applies to worn microphones only.
    """


class Microphones:
    """The microphones of one room, fed with a meeting's dry voices piece by piece."""

    def __init__(self, people: int, room: Room, seed: int = 0) -> None:
        self._room, self._rng = room, np.random.default_rng(seed)
        rng = self._rng
        leakage = rng.uniform(*room.leakage, (people, people))
        paths = layouts.paths(room.layout, room.reverberation, leakage, seed)
        self._convolver, channels = Convolver(paths), len(paths)
        self._gain = _amplitude(rng.uniform(*room.gain, (channels, 1)))
        self._noise, hum, self._breathiness = (
            _amplitude(VOICE_LEVEL - rng.uniform(*levels, (channels, 1)))
            for levels in (room.noise, room.hum, room.breath)
        )
        mains = int(rng.choice([50, 60]))
        self._hum = hum * [noises.hum(mains, rng) for _ in range(channels)]
        self._next_breath = rng.uniform(0, 4, people) * SAMPLE_RATE
        self._ahead = np.zeros((channels, PIECE + _LONGEST_NOISE), np.float32)
        self._now = 0

    def feed(self, dry: Samples) -> Samples:
        """Take voices shaped (samples, people), and return (samples, channels)."""
        wet = np.empty((len(dry), len(self._gain)), np.float32)
        for start in range(0, len(dry), PIECE):
            wet[start : start + PIECE] = self._pick_up(dry[start : start + PIECE].T).T
        return wet

    def _pick_up(self, dry: Samples) -> Samples:
        count = dry.shape[1]
        self._ahead[:, :count] += self._convolver.feed(dry)
        if self._room.layout == "worn":
            self._breathe(dry)
        self._knock(count)
        wet = self._ahead[:, :count]
        self._ahead = np.pad(self._ahead[:, count:], [(0, 0), (0, count)])

        white = self._rng.standard_normal((len(wet), count + 3), np.float32)
        wet += self._noise * 0.5 * sum(white[:, lag : lag + count] for lag in range(4))
        wet += self._hum.take(np.arange(count) + self._now % SAMPLE_RATE, axis=1, mode="wrap")
        for mishap, span in self._mishaps("taken off"):
            wet[mishap.person, span] -= dry[mishap.person, span]
        wet *= self._gain
        for mishap, span in self._mishaps("gain"):
            wet[mishap.person, span] *= 10 ** (mishap.gain / 20)
        wet += 10 ** (self._room.hiss / 20) * self._rng.standard_normal(wet.shape, np.float32)
        for mishap, span in self._mishaps("muted"):
            wet[mishap.person, span] = 0
        self._now += count
        return wet.clip(-1, 1)

    def _breathe(self, dry: Samples) -> None:
        """Listeners breathe every few seconds, and talkers often around their pauses."""
        rng = self._rng
        for person, voice in enumerate(dry):
            while (at := int(self._next_breath[person]) - self._now) < len(voice):
                self._next_breath[person] += rng.uniform(2, 5) * SAMPLE_RATE
                if not voice[at : at + SAMPLE_RATE // 3].any():
                    self._add(person, at, self._breath(person, inward=rng.random() < 0.4))
            for start, end in _pauses(voice):
                if start > 0 and rng.random() < 0.25:
                    self._add(person, start, self._breath(person, inward=rng.random() < 0.5))
                if end < len(voice) and rng.random() < 0.5:
                    breath = self._breath(person, inward=True)[: end - start - SAMPLE_RATE // 10]
                    self._add(person, end - len(breath) - int(rng.integers(1600)), breath)

    def _breath(self, person: int, *, inward: bool) -> Floats:
        level = float(self._breathiness[person, 0]) * 10 ** (self._rng.normal(0, 4) / 20)
        if inward:
            return level / 5 * noises.inhalation(self._rng)
        return level * (noises.puff if self._rng.random() < 0.6 else noises.rustle)(self._rng)

    def _knock(self, count: int) -> None:
        rng, people = self._rng, len(self._ahead)
        minutes = count / SAMPLE_RATE / 60
        for _ in range(rng.poisson(self._room.knocks_a_minute * minutes * people)):
            level = 10 ** ((VOICE_LEVEL - rng.uniform(*self._room.knocks)) / 20)
            self._add(
                int(rng.integers(people)), int(rng.integers(count)), level * noises.knock(rng)
            )

    def _add(self, person: int, at: int, sound: Floats) -> None:
        self._ahead[person, at : at + len(sound)] += sound

    def _mishaps(self, kind: str) -> list[tuple[Mishap, slice]]:
        """Those of a kind, each with its samples in this piece."""

        def offset(seconds: float) -> int:
            return round(min(max(seconds * SAMPLE_RATE - self._now, 0), PIECE))

        mishaps = [mishap for mishap in self._room.mishaps if mishap.kind == kind]
        return [(mishap, slice(offset(mishap.start), offset(mishap.end))) for mishap in mishaps]


def mix(dry: Samples, room: Room | None = None, seed: int = 0) -> Samples:
    """What the microphones pick up of these voices, shaped (samples, channels)."""
    return Microphones(dry.shape[1], room or Room(), seed).feed(dry)


def _pauses(voice: Samples) -> list[list[int]]:
    """The start and end of each silence that is long enough for a breath."""
    edges = np.flatnonzero(np.diff(np.abs(voice) < 1e-6, prepend=False, append=False))
    pauses = edges.reshape(-1, 2)
    long: list[list[int]] = pauses[pauses[:, 1] - pauses[:, 0] > 0.3 * SAMPLE_RATE].tolist()
    return long


def _amplitude(decibels: Floats) -> Samples:
    return (10 ** (decibels / 20)).astype(np.float32)
