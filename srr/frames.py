"""Frames: for each 10 ms and each speaker, whether and how they speak."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srr.clock import SAMPLE_RATE

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Samples = NDArray[np.float32]
"""Audio at 16 kHz, shaped (samples, channels), with full scale at 1. NaN is audio not heard."""
HEARD_ENOUGH = 0.5
"""The share of a stretch for which someone must be heard to have a role in it."""


def unheard(samples: int, channels: int) -> Iterator[Samples]:
    """So many samples in which nothing is heard, ten seconds at a time."""
    for left in range(samples, 0, -10 * SAMPLE_RATE):
        yield np.full((min(left, 10 * SAMPLE_RATE), channels), np.nan, np.float32)


def mixed(samples: Samples) -> Samples:
    """The sum of the channels, shaped (samples,), with silence for what was not heard."""
    return np.asarray(np.nansum(samples, axis=1).clip(-1, 1))


class Mic(IntEnum):
    """The state of a speaker's microphone. Speech counts in the first two."""

    HEARD = 0
    CLIPPING = 1
    UNHEARD = 2
    DUPLICATED = 3
    NOISY = 4
    DEAD = 5
    """An open microphone has turned to digital silence, or one has never given a signal."""
    EXCLUDED = 6
    ABSENT = 7
    """The speaker has not joined yet, or has left."""


@dataclass(frozen=True, slots=True)
class Frames:
    """Consecutive 10 ms frames. Every array but `others` is shaped (frames, people)."""

    speech: Bools
    mic: NDArray[np.int8]
    """A `Mic` value."""
    f0: Samples
    """Hz; NaN outside the speaker's voiced speech."""
    energy: Samples
    """dB below full scale; NaN outside the speaker's speech."""
    syllables: Samples
    """Syllables in the frame, so 1 at a nucleus and 0 elsewhere; NaN where unknown."""
    others: Bools
    """Shaped (frames,): a loudspeaker or someone with no microphone speaks."""

    @classmethod
    def silent(cls, count: int, people: int, mic: Mic = Mic.HEARD) -> Frames:
        """Frames with no speech and no prosody, ready to be filled in."""
        shape = (count, people)
        f0, energy, syllables = np.full((3, *shape), np.nan, np.float32)
        state = np.full(shape, mic, np.int8)
        return cls(np.zeros(shape, bool), state, f0, energy, syllables, np.zeros(count, bool))

    @classmethod
    def join(cls, parts: Sequence[Frames]) -> Frames:
        """The parts, one after another."""
        return cls(*map(np.concatenate, zip(*(part._all() for part in parts), strict=True)))

    @classmethod
    def beside(cls, parts: Sequence[Frames]) -> Frames:
        """The speakers of all these parts, which cover the same time."""
        arrays = map(np.hstack, zip(*(part.arrays() for part in parts), strict=True))
        return cls._of(arrays, np.any([part.others for part in parts], axis=0))

    @classmethod
    def _of(cls, arrays: Iterable[NDArray[Any]], others: Bools) -> Frames:
        speech, mic, f0, energy, syllables = arrays
        return cls(speech, mic, f0, energy, syllables, others)

    @property
    def people(self) -> int:
        return int(self.speech.shape[1])

    @property
    def heard(self) -> Bools:
        return self.mic <= Mic.CLIPPING.value

    def columns(self, people: Sequence[int]) -> Frames:
        """A copy with these speakers, in this order."""
        return self._of((array.take(people, axis=1) for array in self.arrays()), self.others)

    def widened(self, people: int, mic: Mic) -> Frames:
        """These frames, with silent speakers added to make up so many."""
        if people <= self.people:
            return self
        return Frames.beside([self, Frames.silent(len(self), people - self.people, mic)])

    def without(self, where: Bools, mic: Mic) -> Frames:
        """A copy in which nothing is known `where`: shaped (people,) or (frames, people)."""
        pairs = zip(Frames.silent(1, self.people, mic).arrays(), self.arrays(), strict=True)
        return self._of((np.where(where, *pair) for pair in pairs), self.others)

    def merge(self, person: int, into: int) -> None:
        """Give one speaker's speech to another, in place. The first is left absent."""
        moved = self.speech[:, person] & ~self.speech[:, into]
        self.mic[:, into] = self.mic[:, [person, into]].min(axis=1)
        blank = Frames.silent(1, 1, Mic.ABSENT)
        for array, nothing in zip(self.arrays(), blank.arrays(), strict=True):
            array[moved, into] = array[moved, person]
            array[:, person] = nothing[0, 0]

    def arrays(self) -> Iterator[NDArray[Any]]:
        """Those that have a column for each speaker."""
        return iter((self.speech, self.mic, self.f0, self.energy, self.syllables))

    def _all(self) -> tuple[NDArray[Any], ...]:
        return self.speech, self.mic, self.f0, self.energy, self.syllables, self.others

    def __len__(self) -> int:
        return len(self.speech)

    def __getitem__(self, span: slice) -> Frames:
        return Frames(*(array[span] for array in self._all()))

    def __setitem__(self, span: slice, frames: Frames) -> None:
        for mine, theirs in zip(self._all(), frames._all(), strict=True):
            mine[span] = theirs
