"""Notices of microphones changing state, and of people joining and leaving."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from srr.clock import to_seconds
from srr.events import Notice, NoticeCode, Participant
from srr.frames import Mic

_NOTICES: dict[Mic, tuple[NoticeCode, Literal["info", "warning"], str]] = {
    Mic.HEARD: ("heard", "info", "Heard clearly again."),
    Mic.CLIPPING: (
        "clipping",
        "warning",
        "The microphone is clipping. Turn its gain down, or move it a little from the mouth.",
    ),
    Mic.UNHEARD: ("unheard", "info", "Not heard from here on."),
    Mic.DUPLICATED: (
        "duplicated",
        "warning",
        "This channel is a copy of another. Give each person a microphone and a channel of their "
        "own, and turn off any mono or mix setting on the device.",
    ),
    Mic.NOISY: (
        "noisy",
        "warning",
        "The noise is too loud to tell speech from it, so this time counts as not heard. Move the "
        "microphone nearer to the mouth, or away from the noise.",
    ),
    Mic.ABSENT: ("left", "info", "Has left the meeting."),
    Mic.EXCLUDED: ("excluded", "info", "Left out of the analysis."),
}
MIC_OF_CODE: dict[NoticeCode, Mic] = {code: mic for mic, (code, *_) in _NOTICES.items()}
MIC_OF_CODE["joined"] = Mic.HEARD
_DEAD = "The microphone gives no signal at all. Check its mute switch, cable, battery and gain."
_ALL_DEAD = (
    "Every channel is digitally silent, as happens without microphone permission. Allow it in the "
    "system's privacy settings and start again, or unmute the device."
)


def changes(
    before: NDArray[np.int8], mic: NDArray[np.int8], start: int, people: Sequence[Participant]
) -> Iterator[Notice]:
    """A notice for each change in `mic`, whose rows are the frames from `start` on."""
    if (mic == before).all():
        return
    earlier = np.vstack([before, mic[:-1]])
    for row in np.flatnonzero((mic != earlier).any(axis=1)).tolist():
        t, now, was = to_seconds(start + row), mic[row], earlier[row]
        for person in np.flatnonzero((was == Mic.ABSENT) & (now != was)).tolist():
            id, name = people[person].id, people[person].name
            yield Notice(
                t=t,
                code="joined",
                level="info",
                message="Has joined.",
                participants=[id],
                value=name,
            )
            was[person] = Mic.HEARD
        for state in np.unique(now[now != was]).tolist():
            who = [
                people[person].id
                for person in np.flatnonzero((now != was) & (now == state)).tolist()
            ]
            if state == Mic.DEAD:  # the cause, and then the state as clients know it
                cause = _ALL_DEAD if len(who) == len(now) > 1 else _DEAD
                yield Notice(t=t, code="dead", level="warning", message=cause, participants=who)
            code, level, message = _NOTICES[Mic.UNHEARD if state == Mic.DEAD else Mic(state)]
            yield Notice(t=t, code=code, level=level, message=message, participants=who)
