"""A meeting whose turns come from a timeline, and whose prosody and playback from a recording."""

from collections.abc import Iterator

import numpy as np

from srr.alignment.levels import SPAN, levels, smoothed
from srr.alignment.survey import BLOCK
from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.errors import InputError
from srr.frames import Samples
from srr.timeline import Timeline
from streamer.blocks import Block
from streamer.sources.source import Source
from streamer.sources.timeline import TimelineSource

_OWN = 6  # dB by which a channel is louder for its wearer than for anyone else
_OVERRUN = 60  # seconds that the timings may go on after the audio


class TimedAudio(Source):
    """A timeline's speakers with a recording's channels. Which is whose is measured."""

    mode = "replay"

    def __init__(self, timings: TimelineSource, audio: Source) -> None:
        self._timings, self._audio = timings, audio
        self.title, self.speakers, self.timeline = timings.title, timings.speakers, timings.timeline
        self.reference, self.corpus_id = timings.reference, timings.corpus_id
        self.tracks, self.plan, self.date = audio.tracks, audio.plan, audio.date
        self._end = timings.timeline.duration
        self.duration = max(self._end, audio.duration or 0)
        if audio.duration and self._end > audio.duration + _OVERRUN:
            raise InputError(
                f"The timings run to {self._end:.0f} s, and the audio ends at {audio.duration:.0f} "
                "s. Check that they are the same meeting, or give the timings alone."
            )
        self._own = _own_channels(timings.timeline, audio) if audio.channels > 1 else {}

    @property
    def channels(self) -> int:
        return self._audio.channels

    def channel_of(self, speaker: int) -> int | None:
        return self._own.get(speaker)

    def blocks(self, seconds: float) -> Iterator[Block]:
        """The audio, and then NaN for as long as the timings go on."""
        yield from self._timings.notices
        left, size = round(self._end * SAMPLE_RATE), max(round(seconds * SAMPLE_RATE), 1)
        for block in self._audio.blocks(seconds):
            left -= len(block) if isinstance(block, np.ndarray) else 0
            yield block
        for done in range(0, left, size):
            yield np.full((min(size, left - done), self.channels), np.nan, np.float32)

    @property
    def audible(self) -> bool:
        return True

    def read(self, start: float, seconds: float) -> Samples:
        return self._audio.read(start, seconds)

    def close(self) -> None:
        self._audio.close()


def _own_channels(timeline: Timeline, audio: Source) -> dict[int, int]:
    """For each speaker who has one, the channel that is loudest when they speak alone."""
    sums = np.zeros((len(timeline.speakers), audio.channels))
    counts = np.zeros((len(timeline.speakers), 1))
    blocks = (x for x in audio.blocks(BLOCK / SAMPLE_RATE) if isinstance(x, np.ndarray))
    frames = timeline.frames(BLOCK // SAMPLES_PER_FRAME)
    for block, stated in zip(blocks, frames, strict=False):
        decibels = smoothed(levels(block))[: len(stated) // SPAN]
        speech = stated.speech[: len(decibels) * SPAN].reshape(-1, SPAN, len(sums))
        alone = speech.all(axis=1) & (speech.any(axis=1).sum(axis=1, keepdims=True) == 1)
        sums += alone.T @ (decibels - decibels.mean(axis=1, keepdims=True))
        counts += alone.sum(axis=0)[:, None]
    means = np.where(counts > 0, sums / np.maximum(counts, 1), -np.inf)
    own: dict[int, int] = {}
    for channel, heard in enumerate(means.T):
        *_, second, first = np.argsort(heard).tolist()
        if heard[first] > heard[second] + _OWN:
            own[first] = max(own.get(first, channel), channel, key=lambda x: means[first, x])
    return own
