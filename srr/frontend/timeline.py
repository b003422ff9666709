"""The front end for turns that are known beforehand: from another tool, or from a first pass."""

from collections.abc import Sequence
from itertools import chain, repeat

import numpy as np

from srr.clock import SAMPLES_PER_FRAME, to_frames
from srr.frames import Bools, Floats, Frames, Samples, mixed
from srr.frontend.overlap import drop_overlapped_prosody
from srr.timeline import Timeline


class TimelineFrontEnd:
    """A front end that reads who speaks from a timeline, as far as the samples have come.

    It takes samples with any number of channels, and uses them only as a clock.
    """

    delay = 0.0

    def __init__(self, timeline: Timeline) -> None:
        people = len(timeline.speakers)
        self._blocks = chain(timeline.frames(), repeat(Frames.silent(to_frames(60), people)))
        self._ready = Frames.silent(0, people)
        self._samples = 0
        self._speaking = np.zeros(people, bool)

    def feed(self, samples: Samples) -> Frames:
        count, self._samples = divmod(self._samples + len(samples), SAMPLES_PER_FRAME)
        while len(self._ready) < count:
            self._ready = Frames.join([self._ready, next(self._blocks)])
        frames, self._ready = self._ready[:count], self._ready[count:]
        if count:
            self._speaking = frames.speech[-1].copy()
        return frames

    def finish(self) -> Frames:
        return self._ready[:0]

    def meters(self) -> tuple[Floats, Bools]:
        return np.full(len(self._speaking), np.nan), self._speaking


class TimelineWithProsody:
    """A front end that takes who speaks from a timeline, and their prosody from the audio.

    `channels` gives each speaker's own channel. One with None is measured in the sum of all
    channels, where nobody overlaps them. If the timeline was `found_in_audio`, audio that is
    missing is not heard; otherwise it only has no prosody.
    """

    def __init__(
        self, timeline: Timeline, channels: Sequence[int | None], *, found_in_audio: bool = False
    ) -> None:
        from srr.frontend.prosody import Prosody  # a timeline alone never needs it

        self._shared = [speaker for speaker, channel in enumerate(channels) if channel is None]
        own = [-1 if channel is None else channel for channel in channels]
        self._columns = [-1] if len(self._shared) == len(channels) else own
        self._timeline, self._prosody = TimelineFrontEnd(timeline), Prosody(len(self._columns))
        self._waiting = Frames.silent(0, len(channels))
        self._found_in_audio = found_in_audio
        self.delay = self._prosody.delay

    def feed(self, samples: Samples) -> Frames:
        frames = self._timeline.feed(samples)
        self._waiting = Frames.join([self._waiting, frames])
        together = np.where(np.isnan(samples).all(axis=1), np.float32(np.nan), mixed(samples))
        audio = np.column_stack([samples, together]).take(self._columns, axis=1)
        return self._completed(self._prosody.feed(audio, frames.speech))

    def finish(self) -> Frames:
        return self._completed(self._prosody.finish())

    def meters(self) -> tuple[Floats, Bools]:
        return self._timeline.meters()

    def _completed(self, frames: Frames) -> Frames:
        stated, self._waiting = self._waiting[: len(frames)], self._waiting[len(frames) :]
        if not self._found_in_audio:
            frames.speech[:], frames.mic[:] = stated.speech, stated.mic
        drop_overlapped_prosody(frames, self._shared)
        return frames
