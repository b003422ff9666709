"""The slow part of training and scoring, done once for each meeting: tallying its clips."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from srr.corpus.meeting import LabelledMeeting
from srr.frames import Bools
from srr.roles.recogniser.tallies import Tallies, tally
from srr.training.recogniser.copies import in_memory, joined_at, misheard
from srr.training.targets import Clip, Protocol, clip_roles, in_clips, seen, windows_on


@dataclass(frozen=True, slots=True)
class Examples:
    """The clips of a meeting, or of a copy of it. Every array is by clip first."""

    clips: list[Clip]
    tallies: Tallies
    spoke: Bools
    """Who spoke in the window. The others are Neutral by rule, and teach nothing."""
    roles: NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Study:
    meeting: LabelledMeeting
    """Without its frames."""
    protocol: Protocol
    original: Examples
    copies: list[Examples]
    """Misheard; joined after a quarter of the clips; and after half of them."""


def study(meeting: LabelledMeeting, protocol: Protocol = "live") -> Study:
    """Tally a meeting's clips, and those of its copies, as this protocol shows them."""
    whole = in_memory(in_clips(meeting))
    starts = sorted(label.start for label in whole.labels)
    late = (joined_at(whole, int(starts[len(starts) // part])) for part in (4, 2))
    original, *copies = (examples(copy, protocol) for copy in (whole, misheard(whole), *late))
    return Study(replace(meeting, frames=partial(iter, ())), protocol, original, copies)


def examples(meeting: LabelledMeeting, protocol: Protocol) -> Examples:
    roles = clip_roles(meeting)
    spans = [seen(clip, protocol) for clip in roles]
    found = {
        span: (tally(window, whole=protocol != "live"), window.spoke)
        for span, window in windows_on(meeting, spans)
    }
    tallies, spoke = zip(*(found[span] for span in spans), strict=True)
    return Examples(
        list(roles), Tallies.stack(tallies), np.array(spoke), np.array([*roles.values()])
    )
