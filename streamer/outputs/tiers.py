"""A record as annotation tiers: a speech tier and a role tier for each person."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from srr.analysis.microphones import MIC_OF_CODE
from srr.corpus.tiers import ESTIMATES, ROLE, SPEECH, Interval
from srr.events import OTHER_VOICES, ROLES, Notice, Roles, Turn
from srr.frames import Mic
from streamer.outputs.people import shown_names
from streamer.record.reading import Record

_GAP_WORDS = {
    Mic.UNHEARD: "unheard",
    Mic.DUPLICATED: "unheard",
    Mic.NOISY: "noisy",
    Mic.ABSENT: "absent",
    Mic.EXCLUDED: "excluded",
}


class Tier(NamedTuple):
    """Its intervals are in order and never overlap, as ELAN and Praat require."""

    name: str
    person: str
    intervals: list[Interval]


@dataclass(slots=True)
class Lanes:
    """One person's meeting as intervals, each list in order."""

    speech: list[Interval] = field(default_factory=list)
    gaps: list[Interval] = field(default_factory=list)
    """Where they were not listened to, and why."""
    roles: list[Interval] = field(default_factory=list)
    """Each update's role, or its status where it has none."""

    def role_in(self, start: float, end: float) -> str | None:
        """The role that covers most of a stretch, if any covers a part."""
        seconds: Counter[str] = Counter()
        for part in _clipped(self.roles, start, end):
            if part.text in ROLES:
                seconds[part.text] += round((part.end - part.start) * 100)
        return max(seconds, key=seconds.__getitem__, default=None)


def lanes_of(record: Record) -> tuple[dict[str, Lanes], float]:
    """Everyone's lanes by id, and the meeting's length in seconds."""
    lanes = {person.id: Lanes() for person in record.participants}
    latecomers = lanes.keys() - {person.id for person in record.header.participants}
    away = dict.fromkeys(latecomers - {OTHER_VOICES}, (0.0, "absent"))
    length = 0.0

    def heard_again(who: str, t: float) -> None:
        if since := away.pop(who, None):
            _append(lanes[who].gaps, Interval(since[0], t, since[1]))

    for event in record.events():
        length = max(length, event.t)
        if isinstance(event, Turn):
            _append(lanes[event.participant].speech, Interval(event.start, event.end, "speech"))
        elif isinstance(event, Roles):
            for person in event.people:
                if person.status != "off":
                    text = person.role or person.status
                    _append(lanes[person.participant].roles, Interval(*event.applies, text))
        elif isinstance(event, Notice) and event.code in MIC_OF_CODE:
            for who in event.participants:
                heard_again(who, event.t)
                if why := _GAP_WORDS.get(MIC_OF_CODE[event.code]):
                    away[who] = event.t, why
    for who in list(away):
        heard_again(who, length)
    return lanes, length


def tiers_of(record: Record, *, blank: bool = False) -> tuple[list[Tier], float]:
    """The tiers, and the meeting's length. `blank` leaves the role tiers empty, to be labelled."""
    lanes, length = lanes_of(record)
    names, tiers = shown_names(record.participants), []
    for person in record.participants:
        own = lanes[person.id]
        speech: list[Interval] = []
        for interval in sorted(own.speech + own.gaps):
            _append(speech, interval)
        tiers.append(Tier(names[person.id] + SPEECH, person.name, speech))
        if person.id != OTHER_VOICES:
            roles = [] if blank else [*_where_heard(own)]
            tiers.append(Tier(names[person.id] + ROLE, person.name, roles))
    if record.header.model and not blank:
        tiers.append(Tier(ESTIMATES, "", [Interval(0, length, record.header.model.name)]))
    return tiers, length


def _where_heard(lanes: Lanes) -> Iterator[Interval]:
    """The roles, giving way wherever the person was not listened to."""
    for start, end, text in lanes.roles:
        for gap in _clipped(lanes.gaps, start, end):
            if gap.start > start:
                yield Interval(start, gap.start, text)
            yield gap
            start = gap.end
        if end > start:
            yield Interval(start, end, text)


def _clipped(intervals: Sequence[Interval], start: float, end: float) -> list[Interval]:
    """The parts of the intervals that lie between two times."""
    first = bisect_right(intervals, start, key=attrgetter("end"))
    stop = bisect_left(intervals, end, key=attrgetter("start"))
    return [Interval(max(x.start, start), min(x.end, end), x.text) for x in intervals[first:stop]]


def _append(intervals: list[Interval], new: Interval) -> None:
    """Add an interval. Where it overlaps the one before, the later word stands."""
    while intervals and intervals[-1].start >= new.start:
        intervals.pop()
    if intervals and intervals[-1].end > new.start:
        intervals[-1] = intervals[-1]._replace(end=new.start)
    if new.end > new.start:
        intervals.append(new)
