"""One person's report over one meeting or many. Of the others it holds only the group's totals."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from dashboard.report import render
from srr.analysis.microphones import MIC_OF_CODE
from srr.errors import SettingsError
from srr.events import ROLES, End, Notice, Participant, Roles, Turn
from streamer.outputs.people import folded, match_keys, members, shown_names
from streamer.outputs.shareable import drawn, opening
from streamer.record.reading import Record
from streamer.record.totals import Totals

Seat = tuple[Record, str]
"""A meeting, and someone's id in it."""
MIN_GROUP = 3
"""In a smaller group, the group's time in each role would give away the other person's."""


def render_personal(seats: Sequence[Seat]) -> Iterator[str]:
    """The pieces of the report."""
    name = _person(*seats[-1]).name
    return render("personal", f"{name}: own report", (_own_part(*seat) for seat in seats))


def seats_of(records: Sequence[Record], name: str) -> list[Seat]:
    """The meetings of the person with this name or, if nobody has that name, this id."""
    for spellings in (_names, lambda record: {p.id: {p.id} for p in members(record)}):
        keys = []
        for record in records:
            ids = [id for id, own in spellings(record).items() if folded(name) in map(folded, own)]
            if len(ids) > 1:
                options = " or ".join(repr(shown_names(record.participants)[id]) for id in ids)
                raise SettingsError(f"Several people are called {name!r}. Use {options}.")
            keys += [match_keys(record)[id] for id in ids]
        if keys:
            return [(r, id) for r in records for id, key in match_keys(r).items() if key == keys[0]]
    known = ", ".join([*dict.fromkeys(p.name for r in records for p in members(r))][:20])
    raise SettingsError(f"Nobody here is called {name!r}. Choose from {known}.")


def _names(record: Record) -> dict[str, set[str]]:
    shown = shown_names(record.participants)
    return {p.id: {p.name, shown[p.id], p.identity or p.name} for p in members(record)}


def _person(record: Record, id: str) -> Participant:
    return record.participants[[person.id for person in record.participants].index(id)]


def _own_part(record: Record, id: str) -> Iterator[object]:
    person = _person(record, id)
    yield opening(record) | {
        "title": _title(record, person),
        "participants": [person],
        "group": _group(record, id),
    }
    for event in record.events():
        match event:
            case Turn() if event.participant == id:
                yield drawn(replace(event, after=None), {})
            case Roles():
                own = [replace(p, evidence=[]) for p in event.people if p.participant == id]
                yield drawn(replace(event, people=own, open={}), {})
            case Notice() if id in event.participants and event.code in MIC_OF_CODE:
                yield drawn(replace(event, participants=[id]), {id: person.name})
            case End():
                yield event


def _title(record: Record, person: Participant) -> str:
    """The meeting's title, unless it has a word of another person's name."""

    def words(text: str) -> set[str]:
        return set(re.findall(r"[^\W\d_]{2,}", folded(text)))

    others = [other.name for other in members(record) if other != person]
    title = record.header.title
    named = words(" ".join(others)) & words(title)
    joined_up = any(len(name) > 1 and folded(name) in folded(title) for name in others)
    return "Meeting" if named or joined_up else title


def _group(record: Record, id: str) -> dict[str, object]:
    """The group's totals in seconds, and this person's share of its talk."""
    totals = Totals(person.id for person in record.header.participants)
    talk = 0.0
    for event in record.events():
        totals.follow(event)
        talk += event.end - event.start if isinstance(event, Turn) else 0
    seconds = [totals.seconds(person.id) for person in members(record)]
    judged = [own for own in seconds if own.keys() & set(ROLES)]
    roles = {role: round(sum(own.get(role, 0) for own in judged)) for role in ROLES}
    return {
        "length": totals.end,
        "people": len(seconds),
        "talk": round(talk),
        "share": totals.shares().get(id, 0),
        "roles": roles if len(judged) >= MIN_GROUP else None,
    }
