"""Meetings with other groups than the labels cover, and a model's estimates on them."""

import numpy as np

from srr import lettered
from srr.clock import to_frames
from srr.frames import Frames, Mic
from srr.roles.model import SpeakerMetadata, judge
from srr.timeline import Span, Timeline
from srr.turns.conversation import windows

HOP = to_frames(20)


def whole(meeting):
    """Every frame of a timeline or a labelled meeting."""
    return Frames.join(list(meeting.frames()))


def estimates(model, frames, *, chair=None, window=60, hop=HOP):
    ends = range(hop, len(frames) + 1, hop)
    seen = windows([frames], ends, window=to_frames(window))
    return [judge(model, window, SpeakerMetadata(chair=chair)) for window in seen]


def probabilities(model, frames, **options):
    """Shaped (updates, people, roles)."""
    return np.array([estimate.p for estimate in estimates(model, frames, **options)])


def reordered(frames, order):
    return frames.columns(order)


def with_silent(frames, count, mic=Mic.HEARD):
    """With more channels after the others: listeners, or unused inputs."""
    silent = Frames.silent(len(frames), count, mic)
    return Frames.beside([frames, silent])


def even_discussion(people, *, turn=6.0, seconds=600, seed=0):
    """Everyone speaks once in each round, for about `turn` seconds, and nobody else meanwhile."""
    rng, ids = np.random.default_rng(seed), [person.id for person in lettered(people)]
    spans, now = [], 0.5
    while now < seconds:
        for who in rng.permutation(ids).tolist():
            end = now + turn * rng.uniform(0.7, 1.3)
            spans.append(Span(who, now, end))
            now = end + rng.uniform(0.4, 0.8)
    return whole(Timeline(ids, spans, seconds))
