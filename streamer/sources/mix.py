"""A recording's sound, for listening to."""

from collections.abc import Collection

import numpy as np

from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME, to_frames
from srr.frames import Frames, Samples, mixed
from streamer.record.silencing import Silencer
from streamer.sources.source import Source

LEAD_IN, LEAD_OUT = 20, 1
"""The seconds around a stretch that are heard too, to learn the room and to finish its frames."""


def mix(source: Source, start: float, seconds: float, left_out: Collection[int] = ()) -> Samples:
    """A stretch as one channel, shaped (samples,), without the voices of these speakers."""
    if not left_out:
        return mixed(source.read(start, seconds))
    first = max(int(start) - LEAD_IN, 0)
    samples = source.read(first, start - first + seconds + LEAD_OUT)
    channels = {speaker: source.channel_of(speaker) for speaker in left_out}
    silencer = Silencer()
    silencer.hear(_speech(source, first, samples), channels)
    safe = silencer.release(samples, channels, last=True)
    return mixed(safe[round((start - first) * SAMPLE_RATE) :][: round(seconds * SAMPLE_RATE)])


def _speech(source: Source, start: int, samples: Samples) -> Frames:
    """Who speaks in these samples, which the analysis may not have reached yet."""
    if source.timeline:
        frames = Frames.silent(len(samples) // SAMPLES_PER_FRAME, len(source.timeline.speakers))
        for span in source.timeline.speech:
            first, last = np.maximum(
                [to_frames(span.start - start), to_frames(span.end - start)], 0
            )
            frames.speech[first:last, source.timeline.speakers.index(span.speaker)] = True
        return frames
    from srr.hearing import Hearing

    hearing = Hearing(samples.shape[1])
    return Frames.join([hearing.feed(samples), hearing.finish()])
