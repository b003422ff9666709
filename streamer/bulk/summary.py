"""A meeting's record in a few lines of text."""

from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from srr.events import OTHER_VOICES, Notice
from streamer.record.reading import read_record
from streamer.record.totals import Totals
from streamer.text import columns, printable

_WORTH_SAYING = ("source", "trained_on")
_MAX_NOTES = 12


@dataclass(frozen=True, slots=True)
class Summary:
    headline: str
    table: list[str]
    """Each person's share of the talk, and of their time in each role."""
    notes: list[str]


def summarise(folder: Path) -> Summary:
    record = read_record(folder)
    names = {person.id: printable(person.name) for person in record.participants}
    totals = Totals(person.id for person in record.header.participants)
    notes: dict[str, dict[str, None]] = {}
    for event in record.events():
        totals.follow(event)
        if isinstance(event, Notice) and (event.level != "info" or event.code in _WORTH_SAYING):
            who = notes.setdefault(printable(event.message), {})
            who.update(dict.fromkeys(names[id] for id in event.participants))
    shares, end = totals.shares(), totals.end
    rows = []
    for id, name in names.items():
        roles = _roles(totals.seconds(id), end)
        is_unknown = not shares[id] and roles in ("not heard 100%", "left out 100%")
        rows.append((name, "" if is_unknown else f"{shares[id]:4.0%} of the talk", roles))
    table = [f"  {line}" for line in columns(rows, left=(0, 2))]
    lines = [f"Note ({', '.join(who)}): {x}" if who else f"Note: {x}" for x, who in notes.items()]
    if record.header.model and end < record.header.settings.hop:
        lines.append(f"Note: too short for roles, which start at {record.header.settings.hop:g} s.")
    length = timedelta(seconds=round(end))
    headline = (
        f"{printable(record.header.title)}: {length}, {len(names.keys() - {OTHER_VOICES})} people"
    )
    return Summary(headline, table, lines[:_MAX_NOTES])


def _roles(seconds: dict[str, float], end: float) -> str:
    words = {"unheard": "not heard", "excluded": "left out"}
    total = sum(seconds.values()) if seconds.keys() - words.keys() else end
    return ", ".join(
        f"{words.get(state, state.title())} {seconds[state] / total:.0%}"
        for state in sorted(seconds, key=seconds.__getitem__, reverse=True)
        if seconds[state] >= total / 200
    )
