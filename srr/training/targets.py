"""Training and scoring targets: a meeting's clips, their roles, and the windows on them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from srr.clock import FRAME_RATE, to_frames
from srr.corpus.meeting import LabelledMeeting
from srr.events import ROLES, Label
from srr.frames import Floats
from srr.roles.model import NEUTRAL
from srr.turns.conversation import windows
from srr.turns.window import Window

Protocol = Literal["live", "clip", "2011"]
Clip = tuple[float, float]
"""A start and an end, in seconds."""

UNLABELLED = -1
"""The role index of a missing label, or of Attacker."""
MINUTE = 60.0
HOP = 20.0


class ClipEstimate(NamedTuple):
    """A model's output for one clip."""

    p: Floats
    """Probabilities shaped (people, roles)."""
    roles: NDArray[np.int64]


class RoleTrack:
    """Everyone's labelled role at each moment of a meeting.

    The 2011 annotators mark people Neutral whenever they are silent, so those labels are read over
    each person's own speech, and someone silent throughout is Neutral. This reading is ours: it
    gives the 5% of Gatekeeper that the paper reports.
    """

    def __init__(self, meeting: LabelledMeeting) -> None:
        self._ids = [person.id for person in meeting.participants]
        labels = meeting.labels
        self._person = np.array([self._ids.index(label.participant) for label in labels])
        self._role = np.array([role_index(label) % (len(ROLES) + 1) for label in labels])
        self._start, self._end = np.array([(label.start, label.end) for label in labels]).T
        self.end = float(self._end.max())
        self._spoken = None  # each person's frames of speech before each frame
        if meeting.label_set == "2011" and meeting.over_speech:
            speech = np.concatenate([block.speech for block in meeting.frames()])
            self._spoken = np.pad(speech, ((1, 0), (0, 0))).cumsum(axis=0, dtype=np.int32)

    def most_frequent(self, start: float, end: float) -> NDArray[np.int64]:
        """The role that each person has for longest between these seconds."""
        near = np.flatnonzero((self._end > start) & (self._start < end))
        person = self._person[near]
        edges = np.array([self._start[near], self._end[near]]).clip(start, end)
        if self._spoken is not None:
            frames = (edges * FRAME_RATE).round().astype(int).clip(0, len(self._spoken) - 1)
            edges = self._spoken[frames, person]
        time = np.zeros((len(self._ids), len(ROLES) + 1))  # the last is Attacker
        np.add.at(time, (person, self._role[near]), edges[1] - edges[0])
        roles = np.where(time.any(axis=1), time.round(6).argmax(axis=1), NEUTRAL)
        labelled = np.isin(np.arange(len(self._ids)), person)
        return np.where(labelled & (roles < len(ROLES)), roles, UNLABELLED)


def role_index(label: Label) -> int:
    return ROLES.index(label.role) if label.role in ROLES else UNLABELLED


def in_clips(meeting: LabelledMeeting, length: float = MINUTE) -> LabelledMeeting:
    """Continuous labels as clips: the most frequent role in `length` seconds, every 20 s."""
    if meeting.label_set == "sapru":
        return meeting
    track = RoleTrack(meeting)
    labels = [
        Label(person.id, end - length, end, ROLES[role])
        for end in np.arange(length, track.end + 1e-6, HOP).tolist()
        for person, role in zip(
            meeting.participants, track.most_frequent(end - length, end), strict=True
        )
        if role != UNLABELLED
    ]
    return replace(meeting, labels=labels, label_set="sapru")


def clip_roles(meeting: LabelledMeeting) -> dict[Clip, NDArray[np.int64]]:
    """Each clip's role for each person, in order of time."""
    ids = [person.id for person in meeting.participants]
    clips: dict[Clip, NDArray[np.int64]] = {}
    for label in in_clips(meeting).labels:
        roles = clips.setdefault((label.start, label.end), np.full(len(ids), UNLABELLED))
        roles[ids.index(label.participant)] = role_index(label)
    return dict(sorted(clips.items()))


def window_for(clip: Clip, protocol: Protocol) -> Clip:
    """The span that a model is shown for a clip under this protocol."""
    return (max(clip[1] - MINUTE, 0), clip[1]) if protocol == "live" else clip


def windows_on(meeting: LabelledMeeting, spans: Iterable[Clip]) -> Iterator[tuple[Clip, Window]]:
    """The analyser's window on each span, in order of ending, from one pass over the meeting."""
    ordered: Sequence[Clip] = sorted(set(spans), key=lambda span: span[::-1])
    longest = max((to_frames(end) - to_frames(start) for start, end in ordered), default=1)
    ends = [to_frames(end) for _, end in ordered]
    for span, window in zip(ordered, windows(meeting.frames(), ends, window=longest), strict=True):
        start = to_frames(span[0])
        ended = tuple(turn for turn in window.ended if turn.end > start)
        yield span, replace(window, start=start, ended=ended)
