"""Rebuilds what the analyser knew from a meeting's record, to carry the meeting on."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from srr import events
from srr.analysis.microphones import MIC_OF_CODE
from srr.clock import to_frames, to_seconds
from srr.frames import Floats, Frames, Mic
from srr.timeline import Span, Timeline
from srr.turns.prosody import MEASURES


def frames_of(record: Sequence[events.Event], ids: Sequence[str]) -> Iterator[Frames]:
    """The record's speech and microphone states, up to its last event."""
    if not any(event.t for event in record):  # a sound check has notices, and no frames
        return
    speech = [Span(e.participant, e.start, e.end) for e in record if isinstance(e, events.Turn)]
    changes = deque(_changes(record))
    mic, first = np.full(len(ids), Mic.HEARD, np.int8), 0
    # A microphone's notice is about the frame that starts at its `t`.
    end = max([0.0, *(e.t for e in record), *(e.t + to_seconds(1) for e in changes)])
    for frames in Timeline(ids, speech, end).frames():
        frames.mic[:] = mic
        while changes and to_frames(changes[0].t) < first + len(frames):
            change = changes.popleft()
            _apply(change, mic, ids)
            frames.mic[max(to_frames(change.t) - first, 0) :] = mic
        first += len(frames)
        yield frames


def microphones_of(record: Sequence[events.Event], ids: Sequence[str]) -> NDArray[np.int8]:
    """Each microphone's state, as last recorded."""
    mic = np.full(len(ids), Mic.HEARD, np.int8)
    for change in _changes(record):
        _apply(change, mic, ids)
    return mic


def prosody_of(
    record: Sequence[events.Event], ids: Sequence[str]
) -> Iterator[tuple[int, Floats, int]]:
    """Each recorded turn's speaker, measures and frames."""
    for event in record:
        if isinstance(event, events.Turn):
            measures = np.array([getattr(event, name) for name in MEASURES], np.float64)
            yield ids.index(event.participant), measures, to_frames(event.end - event.start)


def _changes(record: Sequence[events.Event]) -> Iterator[events.Notice]:
    return (e for e in record if isinstance(e, events.Notice) and e.code in MIC_OF_CODE)


def _apply(change: events.Notice, mic: NDArray[np.int8], ids: Sequence[str]) -> None:
    mic[[ids.index(who) for who in change.participants]] = MIC_OF_CODE[change.code]
