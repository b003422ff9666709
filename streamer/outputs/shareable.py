"""The part of a record that goes into a report, which may be passed on.

Only what a report draws is copied, so no path, file name or former name can travel with it.
"""

from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import replace

from srr.events import Event, Notice, Prompt, Roles, Turn
from streamer.record.reading import Record

_TURN_FIELDS = ("t", "participant", "start", "end", "floor_from", "after", "monologue", "overlap")


def shareable(record: Record, **facts: object) -> Iterator[object]:
    """The opening, with any further `facts`, and then the events."""
    yield opening(record) | {"participants": record.participants} | facts
    names = {person.id: person.name for person in record.participants}
    yield from filter(None, (drawn(event, names) for event in record.events()))


def opening(record: Record) -> dict[str, object]:
    """What a report says of the meeting as a whole."""
    header = record.header
    return {
        "meeting": header.meeting,
        "title": header.title,
        "started": began(record),
        "dated": header.dated,
        "mode": header.mode,
        "settings": {"hop": header.settings.hop, "window": header.settings.window},
        "model": header.model and replace(header.model, meetings=[]),
    }


def began(record: Record) -> datetime:
    """When a live meeting's clock started, which a sound check puts after the record's opening."""
    for event in record.events():
        if isinstance(event, Notice) and event.code == "started":
            return datetime.fromisoformat(str(event.value))
        if event.t > 0:
            break
    return record.header.started


def drawn(event: Event, names: dict[str, str]) -> object:
    """What a report needs of an event, if anything. `names` are the last that each id had."""
    match event:
        case Turn():
            return {"type": "turn"} | {name: getattr(event, name) for name in _TURN_FIELDS}
        case Roles():
            people = [
                replace(person, p=person.p and {role: round(p, 3) for role, p in person.p.items()})
                for person in event.people
            ]
            return replace(event, people=people)
        case Prompt() | Notice(code="renamed" | "merged"):
            return None
        case Notice(code="joined", participants=[who]):
            return replace(event, message="", value=names[who])
        case Notice(code="source"):
            # One that is about nobody and has no keyword lists the files that were found.
            return event if event.participants or event.value else None
        case Notice(code=code) if code != "trained_on":
            return replace(event, message="")
    return event
