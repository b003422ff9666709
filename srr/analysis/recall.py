"""Rebuilds what the analyser knew from a meeting's record, to carry the meeting on.

The roster has followed the whole record, and its `first` members were there from the start.
"""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from srr import events
from srr.analysis.microphones import MIC_OF_CODE
from srr.clock import to_frames, to_seconds
from srr.frames import Floats, Frames, Mic
from srr.roster import Roster
from srr.timeline import Span, Timeline
from srr.turns.prosody import MEASURES


def frames_of(record: Sequence[events.Event], roster: Roster, first: int) -> Iterator[Frames]:
    """The record's speech and microphone states, up to its last event."""
    if not any(event.t for event in record):  # a sound check has notices, and no frames
        return
    ids = [person.id for person in roster.members]
    changes = deque(_changes(record))
    # A microphone's notice is about the frame that starts at its `t`.
    last = max(event.t for event in record)
    end = max([last, *(change.t + to_seconds(1) for change in changes)])
    speech = [Span(e.participant, e.start, e.end) for e in record if isinstance(e, events.Turn)]
    told = [event.open for event in record if isinstance(event, events.Turn | events.Roles)]
    speech += [Span(id, start, end) for id, start in (told[-1] if told else {}).items()]
    mic, at = microphones_of([], roster, first), 0
    for frames in Timeline(ids, speech, end).frames():
        frames.mic[:] = mic
        while changes and to_frames(changes[0].t) < at + len(frames):
            change = changes.popleft()
            _apply(change, mic, roster)
            frames.mic[max(to_frames(change.t) - at, 0) :] = mic
        for id, into in roster.merged.items():
            frames.merge(ids.index(id), ids.index(into))
        at += len(frames)
        yield frames


def microphones_of(record: Sequence[events.Event], roster: Roster, first: int) -> NDArray[np.int8]:
    """Each member's `Mic` state, as last recorded."""
    mic = np.full(len(roster.members), Mic.ABSENT, np.int8)
    mic[:first] = Mic.HEARD
    for change in _changes(record):
        _apply(change, mic, roster)
    return mic


def prosody_of(record: Sequence[events.Event], roster: Roster) -> Iterator[tuple[int, Floats, int]]:
    """Each recorded turn's speaker, measures and frames."""
    for event in record:
        if isinstance(event, events.Turn):
            person = roster.index(roster.merged.get(event.participant, event.participant))
            measures = np.array([getattr(event, name) for name in MEASURES], np.float64)
            yield person, measures, to_frames(event.end - event.start)


def _changes(record: Sequence[events.Event]) -> Iterator[events.Notice]:
    notices = (event for event in record if isinstance(event, events.Notice))
    return (notice for notice in notices if notice.code in MIC_OF_CODE or notice.code == "merged")


def _apply(change: events.Notice, mic: NDArray[np.int8], roster: Roster) -> None:
    named = [person.id in change.participants for person in roster.members]
    mic[named] = MIC_OF_CODE.get(change.code, Mic.ABSENT)
