"""Training examples for the default recogniser: act counts and roles for each clip."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from srr.corpus.meeting import LabelledMeeting
from srr.frames import Bools
from srr.roles.recogniser.counts import ActCounts, count_acts
from srr.training.recogniser.augmentation import in_memory, joined_at, with_vad_errors
from srr.training.targets import Clip, Protocol, clip_roles, in_clips, window_for, windows_on


@dataclass(frozen=True, slots=True)
class ClipExamples:
    """The examples of a meeting, or of an augmented copy. Each array's first axis is the clip."""

    clips: list[Clip]
    counts: ActCounts
    spoke: Bools
    """Who spoke in the window. The others are Neutral by rule, and are not trained on."""
    roles: NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class TrainingExamples:
    """All that training and scoring need of one meeting."""

    meeting: LabelledMeeting
    """The meeting, without its frames."""
    protocol: Protocol
    original: ClipExamples
    copies: list[ClipExamples]
    """Augmented copies: with VAD errors, and started after a quarter and half of the clips."""


def extract(meeting: LabelledMeeting, protocol: Protocol = "live") -> TrainingExamples:
    """Read the examples of a meeting and its copies, as this protocol shows them."""
    whole = in_memory(in_clips(meeting))
    starts = sorted(label.start for label in whole.labels)
    late = (joined_at(whole, int(starts[len(starts) // part])) for part in (4, 2))
    original, *copies = (
        clip_examples(copy, protocol) for copy in (whole, with_vad_errors(whole), *late)
    )
    return TrainingExamples(replace(meeting, frames=partial(iter, ())), protocol, original, copies)


def clip_examples(meeting: LabelledMeeting, protocol: Protocol) -> ClipExamples:
    roles = clip_roles(meeting)
    spans = [window_for(clip, protocol) for clip in roles]
    found = {
        span: (count_acts(window, whole=protocol != "live"), window.spoke)
        for span, window in windows_on(meeting, spans)
    }
    counts, spoke = zip(*(found[span] for span in spans), strict=True)
    return ClipExamples(
        list(roles), ActCounts.stack(counts), np.array(spoke), np.array([*roles.values()])
    )
