"""Reads a labelled meeting once, for everything that training and scoring a 2011 model need."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from srr.clock import to_seconds
from srr.corpus.meeting import LabelledMeeting
from srr.frames import Bools, Floats
from srr.roles.dbn.floor import Floor, Ints, floor_turns, observe
from srr.training.targets import MINUTE, Clip, Protocol, RoleTrack, clip_roles, seen, windows_on
from srr.turns.baseline import SpeakerBaseline
from srr.turns.turn import Turn


@dataclass(frozen=True, slots=True)
class Scene:
    """One window on a clip."""

    floor: Floor
    spoke: Bools
    roles: Ints


@dataclass(frozen=True, slots=True)
class Study:
    meeting: str
    has_audio: bool
    floor: Floor
    """The whole meeting."""
    roles: Ints
    """The role in which each of its turns was taken."""
    centred: list[Scene]
    """The minute around each clip, for tuning."""
    asked: dict[Clip, Scene]
    """Each clip as the protocol shows it."""
    reproduces: bool
    """As in the paper, prosody is against the whole meeting and the best mapping is the answer."""


def study(meeting: LabelledMeeting, protocol: Protocol) -> Study:
    clips, track = clip_roles(meeting), RoleTrack(meeting)
    centred = {clip: _minute_around(sum(clip) / 2) for clip in clips}
    asked = {clip: seen(clip, protocol) for clip in clips}
    minutes = [
        (start, start + MINUTE) for start in np.arange(0, track.end + MINUTE, MINUTE).tolist()
    ]
    found = {
        span: (window.turns, window.spoke)
        for span, window in windows_on(meeting, [*centred.values(), *asked.values(), *minutes])
    }
    # A turn that runs through several minutes is whole in the last of them.
    whole = {(turn.person, turn.start): turn for span in minutes for turn in found[span][0]}
    turns = floor_turns(whole.values())

    cast = meeting.cast
    z = _against_whole_meeting(turns) if protocol == "2011" else attrgetter("z")

    def scene(clip: Clip, span: Clip) -> Scene:
        return Scene(observe(found[span][0], cast, z), found[span][1], clips[clip])

    def role(turn: Turn) -> int:
        start, end = to_seconds(turn.floor_start), to_seconds(turn.end)
        # Clips are already as smooth as the paper makes its continuous labels.
        span = _minute_around((start + end) / 2) if meeting.label_set == "2011" else (start, end)
        return int(track.most_frequent(*span)[turn.person])

    return Study(
        meeting=meeting.id,
        has_audio=meeting.has_audio,
        floor=observe(turns, cast, z),
        roles=np.array([role(turn) for turn in turns], np.int64),
        centred=[scene(*pair) for pair in centred.items()],
        asked={clip: scene(clip, span) for clip, span in asked.items()},
        reproduces=protocol == "2011",
    )


def _minute_around(middle: float) -> Clip:
    return max(middle - MINUTE / 2, 0), middle + MINUTE / 2


def _against_whole_meeting(turns: Sequence[Turn]) -> Callable[[Turn], Floats]:
    """The paper's normalisation. It looks ahead, so it serves only to reproduce the paper."""
    usual: defaultdict[int, SpeakerBaseline] = defaultdict(SpeakerBaseline)
    for turn in turns:
        usual[turn.person].learn(turn.prosody)
    return lambda turn: usual[turn.person].z(turn.prosody)
