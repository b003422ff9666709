"""Makes the `roles` event for a window."""

from collections.abc import Sequence

from srr.clock import to_frames, to_seconds
from srr.events import OTHER_VOICES, ROLES, PersonRole, Roles, Status, Talk
from srr.frames import HEARD_ENOUGH, Mic
from srr.roles.model import RoleModel, SpeakerMetadata, judge
from srr.roles.one_microphone import less_sure
from srr.turns.window import Window, count_frames

DESCRIBED = to_frames(20)
"""A role is given only to someone heard for half of this much of the moment that it describes."""
_NOT_ANALYSED: dict[int, Status] = {Mic.EXCLUDED: "excluded", Mic.ABSENT: "absent"}


def roles_event(
    window: Window,
    talk: Sequence[Talk],
    ids: Sequence[str],
    model: RoleModel | None,
    metadata: SpeakerMetadata,
    hop: int,
    shared: Sequence[bool],
) -> Roles:
    middle = model is not None and model.info.describes == "middle"
    statuses = _statuses(window, _stretch(window, DESCRIBED, middle), "ok" if model else "off")
    if OTHER_VOICES in ids and statuses[other := ids.index(OTHER_VOICES)] == "ok":
        statuses[other] = "off"
    estimate = judge(model, window, metadata) if model and "ok" in statuses else None
    people = []
    for person, status in enumerate(statuses):
        role, p, evidence = None, None, []
        if estimate and status == "ok":
            role, evidence = ROLES[estimate.p[person].argmax()], estimate.evidence[person]
            sure = less_sure(estimate.p[person]) if shared[person] else estimate.p[person]
            p = dict(zip(ROLES, sure.round(8).tolist(), strict=True))
        people.append(
            PersonRole(
                participant=ids[person],
                status=status,
                role=role,
                p=p,
                evidence=evidence,
                talk=talk[person],
            )
        )
    first, last = _stretch(window, hop, middle)
    return Roles(
        t=to_seconds(window.end),
        window=(to_seconds(window.start), to_seconds(window.end)),
        applies=(to_seconds(first), to_seconds(last)),
        people=people,
    )


def _stretch(window: Window, length: int, middle: bool) -> tuple[int, int]:
    """So many frames at the window's middle, or at its end."""
    length = min(length, window.end - window.start)
    first = (window.start + window.end - length) // 2 if middle else window.end - length
    return first, first + length


def _statuses(window: Window, described: tuple[int, int], fine: Status) -> list[Status]:
    frames = window.frames
    stretch = frames[described[0] - window.start : described[1] - window.start]
    heard = count_frames(stretch.heard) / len(stretch)
    return [
        _NOT_ANALYSED.get(mic, fine if share >= HEARD_ENOUGH else "unheard")
        for mic, share in zip(frames.mic[-1].tolist(), heard, strict=True)
    ]
