"""Training examples for the 2011 models: labelled turns and labelled windows."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from srr.clock import to_seconds
from srr.corpus.meeting import LabelledMeeting
from srr.frames import Bools, Floats
from srr.roles.dbn.observations import Ints, TurnSequence, floor_turns, observe
from srr.training.targets import (
    MINUTE,
    Clip,
    Protocol,
    RoleTrack,
    clip_roles,
    window_for,
    windows_on,
)
from srr.turns.baseline import SpeakerBaseline
from srr.turns.turn import Turn


@dataclass(frozen=True, slots=True)
class LabelledWindow:
    """One window's observations, with who spoke in it and each person's role."""

    sequence: TurnSequence
    spoke: Bools
    roles: Ints


@dataclass(frozen=True, slots=True)
class TrainingExamples:
    """All that training and scoring need of one meeting."""

    meeting: str
    has_audio: bool
    sequence: TurnSequence
    """The whole meeting's turns."""
    roles: Ints
    """The label of each of those turns."""
    centred: list[LabelledWindow]
    """Around each clip, a window as long as the protocol's, since the biases depend on that."""
    tested: dict[Clip, LabelledWindow]
    """Each clip as the protocol shows it."""
    as_in_paper: bool
    """Prosody is normalised over the whole meeting, and the best mapping is the estimate."""


def extract(meeting: LabelledMeeting, protocol: Protocol) -> TrainingExamples:
    """Read a meeting's examples, with the windows that this protocol tests."""
    clips, track = clip_roles(meeting), RoleTrack(meeting)
    centred = {x: x if protocol == "clip" else _minute_around(sum(x) / 2) for x in clips}
    tested = {clip: window_for(clip, protocol) for clip in clips}
    minutes = [
        (start, start + MINUTE) for start in np.arange(0, track.end + MINUTE, MINUTE).tolist()
    ]
    found = {
        span: (window.turns, window.spoke)
        for span, window in windows_on(meeting, [*centred.values(), *tested.values(), *minutes])
    }
    # A turn that runs through several minutes is whole in the last of them.
    whole = {(turn.person, turn.start): turn for span in minutes for turn in found[span][0]}
    turns = floor_turns(whole.values())

    metadata = meeting.metadata
    z = _against_whole_meeting(turns) if protocol == "2011" else attrgetter("z")

    def window(clip: Clip, span: Clip) -> LabelledWindow:
        return LabelledWindow(observe(found[span][0], metadata, z), found[span][1], clips[clip])

    def role(turn: Turn) -> int:
        span = to_seconds(turn.floor_start), to_seconds(turn.end)
        span = span if meeting.over_speech else _minute_around(sum(span) / 2)
        return int(track.most_frequent(*span)[turn.person])

    return TrainingExamples(
        meeting=meeting.id,
        has_audio=meeting.has_audio,
        sequence=observe(turns, metadata, z),
        roles=np.array([role(turn) for turn in turns], np.int64),
        centred=[window(*pair) for pair in centred.items()],
        tested={clip: window(clip, span) for clip, span in tested.items()},
        as_in_paper=protocol == "2011",
    )


def _minute_around(middle: float) -> Clip:
    return max(middle - MINUTE / 2, 0), middle + MINUTE / 2


def _against_whole_meeting(turns: Sequence[Turn]) -> Callable[[Turn], Floats]:
    """The paper's normalisation. It looks ahead, so it serves only to reproduce the paper."""
    usual: defaultdict[int, SpeakerBaseline] = defaultdict(SpeakerBaseline)
    for turn in turns:
        usual[turn.person].learn(turn.prosody)
    return lambda turn: usual[turn.person].z(turn.prosody)
