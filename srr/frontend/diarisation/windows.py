"""Slides a window along the audio, and cuts each local speaker's speech in it into pieces."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from srr.clock import SAMPLES_PER_FRAME
from srr.frames import Bools, Samples
from srr.frontend.diarisation import gaussians
from srr.frontend.diarisation.features import FEATURES, measure
from srr.frontend.diarisation.segmentation import LOCAL_SPEAKERS, WINDOW, Segmenter, activity
from srr.frontend.diarisation.trimming import trim
from srr.frontend.hops import Array

PIECE = np.dtype(
    [
        ("window", "i8"),  # the frame at which its window ends
        ("local", "i8"),  # the local speaker
        ("start", "i8"),  # frames from the start of the audio
        ("end", "i8"),
        ("moments", "f4", gaussians.SHAPE),  # of the MFCCs of its frames that nobody overlaps
    ]
)
"""Up to two seconds of one local speaker's unbroken speech."""

_LONGEST_PIECE, _LONGEST_PAUSE = 200, 25
_WEIGHT_BY_VOICING = (0.26, 0.5), (0.07, 1.44)
"""Vowels say most about who is speaking. A frame of speech weighs about 1 on average."""
_UNFINISHED = 2
"""The last frames of a window, whose features need later samples."""


@dataclass(frozen=True, slots=True)
class Window:
    """Up to ten seconds, as the segmentation model heard them."""

    start: int
    speech: Samples
    """The probability that each local speaker speaks, shaped (frames, 3)."""
    pieces: Array
    """`PIECE` records."""

    @property
    def end(self) -> int:
        return self.start + len(self.speech)


class Windows:
    """Gives a window that ends every `step` frames, however the samples are cut into blocks."""

    def __init__(self, segmenter: Segmenter, step: int) -> None:
        self._segmenter, self._step = segmenter, step
        self._audio = np.zeros(0, np.float32)  # the last window, then what has come since
        self._features = np.zeros(0, FEATURES)  # of the last window
        self._end = 0

    def feed(self, audio: Samples) -> Iterator[Window]:
        """Take mono samples. Those that are NaN count as silence."""
        self._audio = np.concatenate([self._audio, np.where(np.isfinite(audio), audio, 0)])
        while self._waiting() >= self._step:
            yield self._advance(self._step)

    def finish(self) -> Iterator[Window]:
        """The window that ends where the audio does, unless it has been given."""
        if self._waiting():
            yield self._advance(self._waiting())

    def _waiting(self) -> int:
        return len(self._audio) // SAMPLES_PER_FRAME - len(self._features)

    def _advance(self, step: int) -> Window:
        length = len(self._features) + step
        known = max(len(self._features) - _UNFINISHED, 0)
        audio = self._audio[: length * SAMPLES_PER_FRAME]
        self._features = np.concatenate([self._features[:known], measure(audio, known)])[-WINDOW:]
        past = max(length - WINDOW, 0) * SAMPLES_PER_FRAME
        self._audio, audio = self._audio[past:], audio[past:]
        self._end += step

        talking = np.zeros((len(self._features), LOCAL_SPEAKERS), np.float32)
        if audio.any():
            talking = activity(self._segmenter, audio)
        start, speech = self._end - len(talking), trim(talking, self._features)
        alone = (speech > 0.5) & (talking.sum(axis=1, keepdims=True) - talking < 0.5)
        weights = alone * np.interp(self._features["voicing"], *_WEIGHT_BY_VOICING)[:, None]
        pieces = []
        for local in range(LOCAL_SPEAKERS):
            for a, b in _cuts(speech[:, local] > 0.4):
                moments = gaussians.moments(self._features["mfcc"][a:b], weights[a:b, local])
                pieces.append((self._end, local, start + a, start + b, moments))
        return Window(start, speech, np.array(pieces, PIECE))


def runs(speech: Bools, pause: int = 0) -> list[list[int]]:
    """The start and end of each run of true frames, through pauses of up to `pause` frames."""
    edges = np.flatnonzero(np.diff(speech, prepend=False, append=False))
    keep = np.ones(len(edges), bool)
    keep[1:-1] = (edges[2::2] - edges[1:-1:2] > pause).repeat(2)
    found: list[list[int]] = edges[keep].reshape(-1, 2).tolist()
    return found


def _cuts(speech: Bools) -> Iterator[tuple[int, int]]:
    for start, end in runs(speech, _LONGEST_PAUSE):
        count = -(-(end - start) // _LONGEST_PIECE)
        yield from pairwise(start + (end - start) * cut // count for cut in range(count + 1))
