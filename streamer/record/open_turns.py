"""Closes the turns that were going on when a meeting was killed."""

from collections.abc import Iterable, Iterator

from srr.events import End, Event, Roles, Turn
from srr.turns.prosody import MEASURES


def with_open_turns(events: Iterable[Event]) -> Iterator[Event]:
    """The events and, if they stop with no `end`, the open turns up to the last of them.

    Events come in order of time, so a turn with no event of its own had not ended by then.
    """
    open: dict[str, float] = {}
    update: Roles | None = None
    t = 0.0
    for event in events:
        yield event
        t = event.t
        if isinstance(event, Turn | Roles | End):
            open = {} if isinstance(event, End) else event.open
        if isinstance(event, Roles):
            update = event
    held = {p.participant: p.talk.monologue for p in update.people} if update else {}
    for id, start in open.items():
        has_floor = start == min(open.values())
        goes_on = update and update.open.get(id) == start and held.get(id)
        monologue = held[id] + t - update.t if update and goes_on else t - start
        yield Turn(
            t=t,
            participant=id,
            start=start,
            end=t,
            floor_from=start if has_floor else None,
            after=None,
            monologue=round(monologue, 2) if has_floor else 0.0,
            overlap=not has_floor,
            **dict.fromkeys(MEASURES),  # type: ignore[arg-type]
        )
