"""Reads role labels, and who speaks, from the tiers that `srr export` writes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from srr.clock import to_frames
from srr.corpus.labels import CLIP_SECONDS, LABELLED_ROLES, role_named
from srr.corpus.tiers import ROLE, SPEECH, Interval
from srr.errors import InputError
from srr.events import Label
from srr.frames import Frames, Mic
from srr.timeline import Span, Timeline

USUAL_CLIP = 25.0
"""Seconds. A longer annotation is cut into clips of about this length."""
_NOT_HEARD = {
    "unheard": Mic.UNHEARD,
    "excluded": Mic.EXCLUDED,
    "noisy": Mic.NOISY,
    "absent": Mic.ABSENT,
}
_INITIALS = {role[0]: role for role in LABELLED_ROLES}

Tiers = Mapping[str, Sequence[Interval]]


def by_person(tiers: Tiers, suffix: str) -> Tiers:
    """The tiers whose names end so, by the person whom the rest of the name gives."""
    return {name[: -len(suffix)]: x for name, x in tiers.items() if name.lower().endswith(suffix)}


def labels_in(tiers: Tiers, path: Path) -> list[Label]:
    """The role tiers as clips, in order of time. What is empty or under a second has no label."""
    labels = []
    for person, intervals in by_person(tiers, ROLE).items():
        for start, end, text in intervals:
            if text.lower() in _NOT_HEARD:
                continue
            try:
                role = _INITIALS.get(text.lower()) or role_named(text)
            except ValueError as error:
                raise InputError(f"{path}, {person}{ROLE} at {start:g} s: {error}") from None
            if round(end - start, 6) >= CLIP_SECONDS[0]:
                clips = max(round((end - start) / USUAL_CLIP), 1)
                edges = np.linspace(start, end, clips + 1).round(2).tolist()
                labels += [Label(person, *clip, role) for clip in pairwise(edges)]
    return sorted(labels, key=lambda label: (label.start, label.end, label.participant))


def speech_frames(tiers: Tiers) -> Iterator[Frames]:
    """The speech tiers as frames, with a column for each. Any text but a status is speech."""
    speech = by_person(tiers, SPEECH)
    spans = [
        Span(person, start, end)
        for person, intervals in speech.items()
        for start, end, text in intervals
        if text.lower() not in _NOT_HEARD
    ]
    gaps = [
        (column, to_frames(start), to_frames(end), _NOT_HEARD[text.lower()])
        for column, intervals in enumerate(speech.values())
        for start, end, text in intervals
        if text.lower() in _NOT_HEARD
    ]
    first, duration = 0, max(x.end for intervals in tiers.values() for x in intervals)
    for frames in Timeline(list(speech), spans, duration).frames():
        for column, start, end, mic in gaps:
            frames.mic[max(start - first, 0) : max(end - first, 0), column] = mic
        first += len(frames)
        yield frames
