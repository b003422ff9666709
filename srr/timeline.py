"""Who spoke when, with no audio: a diariser's output, or a corpus's annotation."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from srr.clock import to_frames
from srr.frames import Frames


class Span(NamedTuple):
    """A stretch of one speaker's time, in seconds."""

    speaker: str
    start: float
    end: float
    syllables: float = math.nan
    """How many it holds, if known."""


@dataclass(frozen=True, slots=True)
class Timeline:
    """A meeting's speech. Spans may come in any order, touch or overlap."""

    speakers: Sequence[str]
    speech: Sequence[Span]
    duration: float
    words: Sequence[Span] = ()
    """Timed syllable counts from a transcript. Without them the speech rate is unknown."""

    def frames(self, block: int = 6000) -> Iterator[Frames]:
        """The meeting as the front end would have heard it, `block` frames at a time."""
        length = to_frames(self.duration)
        speech, words = self._by_block(self.speech, block), self._by_block(self.words, block)
        for index, first in enumerate(range(0, length, block)):
            frames = Frames.silent(min(block, length - first), len(self.speakers))
            for person, start, end, _ in speech.get(index, ()):
                frames.speech[max(start - first, 0) : end - first, person] = True
            if self.words:
                frames.syllables[:] = 0
            for person, start, end, syllables in words.get(index, ()):
                share = np.float32(syllables / (end - start))
                frames.syllables[max(start - first, 0) : end - first, person] += share
            yield frames

    def _by_block(
        self, spans: Sequence[Span], block: int
    ) -> dict[int, list[tuple[int, int, int, float]]]:
        """The spans, in frames, that reach into each block."""
        person = {speaker: index for index, speaker in enumerate(self.speakers)}
        found: dict[int, list[tuple[int, int, int, float]]] = {}
        for span in spans:
            start, end = to_frames(span.start), to_frames(span.end)
            if end > start:
                row = (person[span.speaker], start, end, span.syllables)
                for index in range(start // block, (end - 1) // block + 1):
                    found.setdefault(index, []).append(row)
        return found
