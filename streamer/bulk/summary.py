"""A meeting's record in a few lines of text."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from srr.events import Notice, Roles, Turn
from streamer.record.reading import read_record
from streamer.text import columns, printable

_WORTH_SAYING = ("source", "trained_on")
_MAX_NOTES = 12


@dataclass(frozen=True, slots=True)
class Summary:
    headline: str
    table: list[str]
    """Each person's share of the talk, and of their updates in each role."""
    notes: list[str]


def summarise(folder: Path) -> Summary:
    record = read_record(folder)
    names = {person.id: printable(person.name) for person in record.participants}
    talk = dict.fromkeys(names, 0.0)
    states: dict[str, Counter[str]] = {id: Counter() for id in names}
    notes: dict[str, dict[str, None]] = {}
    end = 0.0
    for event in record.events():
        end = event.t
        if isinstance(event, Turn):
            talk[event.participant] += event.end - event.start
        elif isinstance(event, Roles):
            for person in event.people:
                states[person.participant][person.role or person.status] += 1
        elif isinstance(event, Notice) and (event.level != "info" or event.code in _WORTH_SAYING):
            who = notes.setdefault(printable(event.message), {})
            who.update(dict.fromkeys(names[id] for id in event.participants))
    spoken = sum(talk.values()) or 1
    rows = [
        (name, f"{talk[id] / spoken:4.0%} of the talk", _roles(states[id]))
        for id, name in names.items()
    ]
    table = [f"  {line}" for line in columns(rows, left=(0, 2))]
    lines = [f"Note ({', '.join(who)}): {x}" if who else f"Note: {x}" for x, who in notes.items()]
    if record.header.model and not any(states.values()):
        lines.append(f"Note: too short for roles, which start at {record.header.settings.hop:g} s.")
    length = timedelta(seconds=round(end))
    headline = f"{printable(record.header.title)}: {length}, {len(names)} people"
    return Summary(headline, table, lines[:_MAX_NOTES])


def _roles(states: Counter[str]) -> str:
    words = {"unheard": "not heard", "excluded": "left out"}
    return ", ".join(
        f"{words.get(state, state.title())} {count / states.total():.0%}"
        for state, count in states.most_common()
        if state != "off"
    )
