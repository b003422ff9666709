"""Rebuilds what the analyser knew from a meeting's record, to carry the meeting on."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from srr import events
from srr.analysis.microphones import MIC_OF_CODE
from srr.clock import to_frames, to_seconds
from srr.frames import Floats, Frames, Mic
from srr.turns.prosody import MEASURES
from srr.turns.timeline import Span, Timeline


def frames_of(record: Sequence[events.Event], ids: Sequence[str]) -> Iterator[Frames]:
    """The record's speech and microphone states, up to its last event."""
    speech = [Span(e.participant, e.start, e.end) for e in record if isinstance(e, events.Turn)]
    changes = deque(e for e in record if isinstance(e, events.Notice) and e.code in MIC_OF_CODE)
    mic, first = np.full(len(ids), Mic.HEARD, np.int8), 0
    # A microphone's notice is about the frame that starts at its `t`.
    end = max([0.0, *(e.t for e in record), *(e.t + to_seconds(1) for e in changes)])
    for frames in Timeline(ids, speech, end).frames():
        frames.mic[:] = mic
        while changes and to_frames(changes[0].t) < first + len(frames):
            change = changes.popleft()
            mic[[ids.index(who) for who in change.participants]] = MIC_OF_CODE[change.code]
            frames.mic[max(to_frames(change.t) - first, 0) :] = mic
        first += len(frames)
        yield frames


def prosody_of(record: Sequence[events.Event], ids: Sequence[str]) -> Iterator[tuple[int, Floats]]:
    """Each recorded turn's speaker and measures."""
    for event in record:
        if isinstance(event, events.Turn):
            measures = np.array([getattr(event, name) for name in MEASURES], np.float64)
            yield ids.index(event.participant), measures
