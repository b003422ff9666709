"""Restricts a meeting's labels to its audio: what was not heard is not trained on or scored."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from srr.clock import to_frames, to_seconds
from srr.corpus.labels import CLIP_SECONDS
from srr.corpus.meeting import LabelledMeeting
from srr.errors import InputError
from srr.events import Label
from srr.frames import HEARD_ENOUGH


def with_heard_labels(meeting: LabelledMeeting) -> LabelledMeeting:
    """The meeting with only the labels that its audio covers, and its frames in memory.

    Labels end where the audio does. A label is left out if its person was not heard for half of it,
    since the analyser gives no role then. After a timeline's last speech all are silent, so its
    labels stand.
    """
    blocks = list(meeting.frames())
    meeting = replace(meeting, frames=blocks.__iter__)
    if not meeting.has_audio:
        return meeting
    heard = np.concatenate([block.heard for block in blocks])
    end, last = to_seconds(len(heard)), meeting.labels[-1].start
    if meeting.kind == "own" and last > end - CLIP_SECONDS[0]:
        raise InputError(
            f"The labels of {meeting.id} have a clip at {last:g} s, and its audio ends at {end:g} "
            "s. Give the whole recording, or remove the clips that are not in it."
        )
    columns = {person.id: column for column, person in enumerate(meeting.participants)}

    def was_heard(label: Label) -> bool:
        frames = heard[to_frames(label.start) : to_frames(label.end), columns[label.participant]]
        return bool(len(frames) and frames.mean() >= HEARD_ENOUGH)

    labels = [structs.replace(x, end=min(x.end, end)) for x in meeting.labels if was_heard(x)]
    if not labels:
        raise InputError(
            f"Nobody with a label in {meeting.id} is heard during it. Check the recording with "
            "`srr analyse`, or leave it out with --without."
        )
    return replace(meeting, labels=labels)
