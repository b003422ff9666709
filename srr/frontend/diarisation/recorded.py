"""The first pass over a recording, which finds who speaks when on a shared channel."""

from collections import defaultdict

import numpy as np

from srr.clock import to_frames, to_seconds
from srr.frames import Bools, Samples
from srr.frontend.diarisation.clustering import LEAST_SECONDS
from srr.frontend.diarisation.diariser import RECORDED, Diariser
from srr.frontend.diarisation.segmentation import Segmenter
from srr.frontend.diarisation.windows import runs
from srr.settings import MAX_PEOPLE

type Speech = list[tuple[int, int]]
"""The frames at which each stretch of one person's speech starts and ends."""

_SENTENCE = to_frames(1)
_PAUSE = to_frames(0.3)
_SILENCE = 10 ** (-70 / 20)


class SpeechLog:
    """Gathers blocks of speech shaped (frames, speakers), which may get wider, as `Speech`."""

    def __init__(self) -> None:
        self.speakers: defaultdict[int, Speech] = defaultdict(list)
        self._frames = 0

    def add(self, speech: Bools) -> None:
        for speaker, column in enumerate(speech.T):
            for start, end in runs(column):
                self.speakers[speaker].append((self._frames + start, self._frames + end))
        self._frames += len(speech)


class FirstPass:
    """Hears one channel to its end. Half an hour at a time is heard whole before it is decided.

    `people` is how many voices are expected, if known. No more than `most` are found.
    """

    def __init__(self, segmenter: Segmenter, people: int | None, most: int = MAX_PEOPLE) -> None:
        self._diariser = Diariser(segmenter, RECORDED, people=people, most=most)
        self._log = SpeechLog()
        self.silent = True
        """It has held next to no sound."""

    def feed(self, audio: Samples) -> None:
        self.silent = self.silent and not (np.abs(audio) > _SILENCE).any()
        self._log.add(self._diariser.feed(audio))

    def finish(self) -> list[Speech]:
        """Each voice's speech, in the order of their first sentences."""
        self._log.add(self._diariser.finish())
        voices = [
            speech for speech in self._log.speakers.values() if seconds(speech) >= LEAST_SECONDS / 2
        ]
        return sorted(voices, key=first_sentence)


def seconds(speech: Speech) -> float:
    return to_seconds(sum(end - start for start, end in speech))


def first_sentence(speech: Speech) -> int:
    """The frame at which someone first speaks for a second, or else first speaks at all."""
    since = until = speech[0][0]
    for start, end in speech:
        since, until = since if start - until <= _PAUSE else start, end
        if until - since >= _SENTENCE:
            return since
    return speech[0][0]


def seconds_together(one: Speech, other: Speech) -> float:
    """For how long both speak at once."""
    edges = np.sort(np.concatenate([np.ravel(one), np.ravel(other)]))
    speaking = [np.searchsorted(np.ravel(each), edges[:-1], "right") % 2 for each in (one, other)]
    return to_seconds(int(np.diff(edges) @ (speaking[0] * speaking[1])))
