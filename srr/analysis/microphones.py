"""Notices of microphones changing state."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from srr.clock import to_seconds
from srr.events import Notice, NoticeCode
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
    Mic.EXCLUDED: ("excluded", "info", "Left out of the analysis."),
}
MIC_OF_CODE = {code: mic for mic, (code, *_) in _NOTICES.items()}


def changes(
    before: NDArray[np.int8], mic: NDArray[np.int8], start: int, ids: Sequence[str]
) -> Iterator[Notice]:
    """A notice for each change in `mic`, whose rows are the frames from `start` on."""
    if (mic == before).all():
        return
    changed = mic != np.vstack([before, mic[:-1]])
    for row in np.flatnonzero(changed.any(axis=1)).tolist():
        for state in np.unique(mic[row, changed[row]]).tolist():
            code, level, message = _NOTICES[Mic(state)]
            who: Iterable[int] = np.flatnonzero(changed[row] & (mic[row] == state)).tolist()
            yield Notice(
                t=to_seconds(start + row),
                code=code,
                level=level,
                message=message,
                participants=[ids[person] for person in who],
            )
