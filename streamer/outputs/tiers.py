"""A record as annotation tiers: a speech tier and a role tier for each person."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from srr.analysis.microphones import MIC_OF_CODE
from srr.events import ROLES, Notice, Roles, Turn
from srr.frames import Mic
from streamer.record.reading import Record


class Interval(NamedTuple):
    start: float
    end: float
    text: str


class Tier(NamedTuple):
    """Its intervals are in order and never overlap, as ELAN and Praat require."""

    name: str
    person: str
    intervals: list[Interval]


def tiers_of(record: Record) -> tuple[list[Tier], float]:
    """The tiers, and the meeting's length."""
    speech: dict[str, list[Interval]] = {person.id: [] for person in record.participants}
    roles: dict[str, list[Interval]] = {person.id: [] for person in record.participants}
    missing: dict[str, Notice] = {}
    length = 0.0

    def heard_again(who: str, t: float) -> None:
        if since := missing.pop(who, None):
            text = "excluded" if since.code == "excluded" else "unheard"
            _append(speech[who], Interval(since.t, t, text))

    for event in record.events():
        length = max(length, event.t)
        if isinstance(event, Turn):
            _append(speech[event.participant], Interval(event.start, event.end, "speech"))
        elif isinstance(event, Roles):
            for person in event.people:
                if person.status != "off":
                    text = person.role or person.status
                    _append(roles[person.participant], Interval(*event.applies, text))
        elif isinstance(event, Notice) and event.code in MIC_OF_CODE:
            for who in event.participants:
                heard_again(who, event.t)
                if MIC_OF_CODE[event.code] > Mic.CLIPPING:
                    missing[who] = event
    for who in list(missing):
        heard_again(who, length)

    namesakes = Counter(person.name.casefold() for person in record.participants)
    tiers = []
    for p in record.participants:
        name = p.name if namesakes[p.name.casefold()] == 1 else f"{p.name} ({p.id})"
        tiers.append(Tier(f"{name} speech", p.name, speech[p.id]))
        tiers.append(Tier(f"{name} role", p.name, [*_where_heard(roles[p.id], speech[p.id])]))
    return tiers, length


def _where_heard(roles: list[Interval], speech: list[Interval]) -> Iterator[Interval]:
    """The roles, giving way wherever the speech tier says that the person was not listened to."""
    gaps = [interval for interval in speech if interval.text != "speech"]
    for start, end, text in roles:
        first = bisect_right(gaps, start, key=attrgetter("end"))
        stop = bisect_left(gaps, end, key=attrgetter("start"))
        for gap in gaps[first:stop] if text in ROLES else ():
            if gap.start > start:
                yield Interval(start, gap.start, text)
            yield Interval(max(gap.start, start), min(gap.end, end), gap.text)
            start = gap.end
        if end > start:
            yield Interval(start, end, text)


def _append(intervals: list[Interval], new: Interval) -> None:
    """Add an interval. Where it overlaps the one before, the later word stands."""
    while intervals and intervals[-1].start >= new.start:
        intervals.pop()
    if intervals and intervals[-1].end > new.start:
        intervals[-1] = intervals[-1]._replace(end=new.start)
    if new.end > new.start:
        intervals.append(new)
