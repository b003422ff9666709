"""The diariser, which a recording and a live meeting run at different paces."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from srr.frames import Bools, Samples
from srr.frontend.diarisation.matching import match_window
from srr.frontend.diarisation.segmentation import WINDOW, Segmenter
from srr.frontend.diarisation.voices import Voices
from srr.frontend.diarisation.windows import Window, Windows


@dataclass(frozen=True, slots=True)
class Pace:
    """How long the diariser may listen before it decides."""

    step: int
    """Frames from one window to the next."""
    ahead: int
    """The frames at the end of a window that wait for the next window's vote."""
    batch: int
    """The windows that are heard before any of them is decided."""
    stride: int
    """Voices are learnt from one window in so many."""
    memory: int
    """How many of those may still change voice."""
    distinct: float
    """How distinct an expected voice must be. The more often it looks, the more chance offers."""


LIVE = Pace(step=80, ahead=60, batch=1, stride=4, memory=100, distinct=1.0)
RECORDED = Pace(step=600, ahead=400, batch=300, stride=1, memory=300, distinct=0.85)

_SURE = 0.55
_TAPER = (np.sqrt(np.hanning(WINDOW + 2)[1:-1]) + 0.01).astype(np.float32)
"""A window's vote is strongest in its middle."""


class Diariser:
    """Mono samples in, speech out, shaped (frames, voices). A new voice makes it wider.

    `people` is how many voices are expected, if known, and `most` is how many there can be.
    """

    def __init__(self, segmenter: Segmenter, pace: Pace, *, people: int | None, most: int) -> None:
        self._pace = pace
        self._windows = Windows(segmenter, pace.step)
        self.voices = Voices(people=people, most=most, memory=pace.memory, distinct=pace.distinct)
        self._waiting: list[Window] = []
        self._decided = 0
        self._votes = np.zeros((0, most), np.float32)  # for the frames from `_decided` on
        self._voters = np.zeros((0, 1), np.float32)

    def feed(self, audio: Samples) -> Bools:
        """Take 16 kHz samples, and return the frames now decided."""
        parts = []
        for window in self._windows.feed(audio):
            self._waiting.append(window)
            if len(self._waiting) == self._pace.batch:
                parts += self._decide_waiting()
        return self._joined(parts)

    def finish(self) -> Bools:
        """Return the frames that were waiting for later audio."""
        self._waiting += self._windows.finish()
        return self._joined([*self._decide_waiting(), self._decide(len(self._votes))])

    def _joined(self, parts: Iterable[Bools]) -> Bools:
        nothing = np.zeros((0, self._votes.shape[1]), bool)
        return np.concatenate([nothing, *parts])[:, : len(self.voices.moments)]

    def _decide_waiting(self) -> list[Bools]:
        windows, self._waiting, pace = self._waiting, [], self._pace
        strangers = not len(self.voices.moments)
        self.voices.learn(
            [w for w in windows if strangers or w.end // pace.step % pace.stride == 0]
        )
        parts = []
        for window in windows:
            self._vote(window)
            parts.append(self._decide(max(len(self._votes) - pace.ahead, 0)))
        return parts

    def _vote(self, window: Window) -> None:
        votes = np.zeros((len(window.speech), self._votes.shape[1]), np.float32)
        if len(window.pieces) and len(self.voices.moments):
            voices = match_window(window.pieces, self.voices.moments)
            for piece, voice in zip(window.pieces, voices, strict=True):
                span = slice(piece["start"] - window.start, piece["end"] - window.start)
                votes[span, voice] = np.maximum(
                    votes[span, voice], window.speech[span, piece["local"]]
                )
        undecided = window.end - self._decided
        weights = _TAPER[WINDOW - undecided :, None]
        longer = [(0, undecided - len(self._votes)), (0, 0)]
        self._votes = np.pad(self._votes, longer) + weights * votes[-undecided:]
        self._voters = np.pad(self._voters, longer) + weights

    def _decide(self, count: int) -> Bools:
        """The votes' sum says how many people speak in a frame, and their order says who."""
        votes = self._votes[:count] / self._voters[:count]
        self._votes, self._voters = self._votes[count:], self._voters[count:]
        self._decided += count
        speakers = np.floor(votes.sum(axis=1, keepdims=True) + 1 - _SURE)
        speech: Bools = ((-votes).argsort(axis=1).argsort(axis=1) < speakers) & (votes > 0)
        return speech
