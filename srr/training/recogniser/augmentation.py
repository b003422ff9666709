"""Data augmentation: copies of a meeting with VAD errors, or with a late start."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from msgspec import structs

from srr.clock import to_frames
from srr.corpus.meeting import LabelledMeeting
from srr.frames import Bools, Frames

_BLOCK = to_frames(60)


def in_memory(meeting: LabelledMeeting) -> LabelledMeeting:
    """The same meeting with its frames in memory, so that its source is read once."""
    return _with_frames(meeting, Frames.join(list(meeting.frames())))


def with_vad_errors(
    meeting: LabelledMeeting, *, seed: int = 0, slip: float = 2.0
) -> LabelledMeeting:
    """A copy with a speech detector's typical errors.

    Each clip also moves by up to `slip` seconds: clips end in pauses, and updates fall anywhere.
    """
    rng = np.random.default_rng(seed)
    frames = Frames.join(list(meeting.frames()))
    speech = np.column_stack([_detected(column, rng) for column in frames.speech.T])
    clips = sorted({(label.start, label.end) for label in meeting.labels})
    moves = {clip: max(round(rng.uniform(-slip, slip), 2), -clip[0]) for clip in clips}
    labels = [
        structs.replace(label, start=label.start + by, end=label.end + by)
        for label in meeting.labels
        for by in [moves[label.start, label.end]]
    ]
    frames = replace(frames, speech=speech & frames.heard)
    return replace(_with_frames(meeting, frames), labels=labels)


def joined_at(meeting: LabelledMeeting, second: int) -> LabelledMeeting:
    """The meeting from this second on, with the clips that lie wholly after it."""
    frames = Frames.join(list(meeting.frames()))
    labels = [
        structs.replace(label, start=label.start - second, end=label.end - second)
        for label in meeting.labels
        if label.start >= second
    ]
    return replace(_with_frames(meeting, frames[to_frames(second) :]), labels=labels)


def _with_frames(meeting: LabelledMeeting, frames: Frames) -> LabelledMeeting:
    def blocks() -> Iterator[Frames]:
        return (frames[at : at + _BLOCK] for at in range(0, max(len(frames), 1), _BLOCK))

    return replace(meeting, frames=blocks)


def _detected(speech: Bools, rng: np.random.Generator) -> Bools:
    """Simulate VAD on one channel: loose boundaries, missed murmurs and false alarms."""
    spans = np.flatnonzero(np.diff(speech, prepend=False, append=False)).reshape(-1, 2)
    missed = rng.random(len(spans)) < 0.2 * (spans[:, 1] - spans[:, 0] < to_frames(0.4))
    found = (spans + rng.normal([-2, 5], [4, 8], spans.shape))[~missed]
    onsets = rng.uniform(0, len(speech), len(speech) // to_frames(180))
    noises = np.column_stack([onsets, onsets + rng.uniform(15, 80, len(onsets))])
    detected = np.zeros_like(speech)
    for start, end in np.vstack([found, noises]).clip(0).astype(int).tolist():
        detected[start:end] = True
    return detected
