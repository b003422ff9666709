"""What passes from hearing to turns: for each 10 ms and each person, whether and how they speak."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srr.clock import SAMPLE_RATE

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Samples = NDArray[np.float32]
"""Audio at 16 kHz, shaped (samples, people), with full scale at 1. NaN is audio not heard."""
HEARD_ENOUGH = 0.5
"""The share of a stretch for which someone must be heard to have a role in it."""


def unheard(samples: int, people: int) -> Iterator[Samples]:
    """So many samples in which nobody is heard, ten seconds at a time."""
    for left in range(samples, 0, -10 * SAMPLE_RATE):
        yield np.full((min(left, 10 * SAMPLE_RATE), people), np.nan, np.float32)


class Mic(IntEnum):
    """The state of a person's microphone. Speech counts in the first two."""

    HEARD = 0
    CLIPPING = 1
    UNHEARD = 2
    DUPLICATED = 3
    EXCLUDED = 4


@dataclass(frozen=True, slots=True)
class Frames:
    """Consecutive frames. Every array is shaped (frames, people)."""

    speech: Bools
    mic: NDArray[np.int8]
    """A `Mic` value."""
    f0: Samples
    """Hz; NaN outside the wearer's voiced speech."""
    energy: Samples
    """dB below full scale; NaN outside the wearer's speech."""
    syllables: Samples
    """Syllables in the frame, so 1 at a nucleus and 0 elsewhere; NaN where unknown."""

    @classmethod
    def silent(cls, count: int, people: int, mic: Mic = Mic.HEARD) -> Frames:
        """Frames with no speech and no prosody, ready to be filled in."""
        shape = (count, people)
        f0, energy, syllables = np.full((3, *shape), np.nan, np.float32)
        return cls(np.zeros(shape, bool), np.full(shape, mic, np.int8), f0, energy, syllables)

    @classmethod
    def join(cls, parts: Sequence[Frames]) -> Frames:
        return cls(*map(np.concatenate, zip(*(part.arrays() for part in parts), strict=True)))

    @property
    def people(self) -> int:
        return int(self.speech.shape[1])

    @property
    def heard(self) -> Bools:
        return self.mic <= Mic.CLIPPING.value

    def without(self, people: Bools, mic: Mic) -> Frames:
        """A copy in which nothing is known of these people."""
        blank = Frames.silent(1, self.people, mic).arrays()
        return Frames(*(np.where(people, *pair) for pair in zip(blank, self.arrays(), strict=True)))

    def arrays(self) -> Iterator[NDArray[Any]]:
        return iter((self.speech, self.mic, self.f0, self.energy, self.syllables))

    def __len__(self) -> int:
        return len(self.speech)

    def __getitem__(self, span: slice) -> Frames:
        return Frames(*(array[span] for array in self.arrays()))

    def __setitem__(self, span: slice, frames: Frames) -> None:
        for mine, theirs in zip(self.arrays(), frames.arrays(), strict=True):
            mine[span] = theirs
