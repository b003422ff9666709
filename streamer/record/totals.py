"""Each person's totals over a record: their share of the talk, and their time in each role."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from srr.analysis.microphones import MIC_OF_CODE
from srr.events import Event, Notice, Roles, Turn
from srr.frames import Mic
from srr.turns.talk import talk_shares


@dataclass(slots=True)
class _Person:
    spoken: float = 0.0
    seconds: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    judged_until: float = 0.0
    changes: list[tuple[float, Mic]] = field(default_factory=list)
    """When their microphone went into each state."""

    def stretches(self, start: float, end: float) -> Iterable[tuple[Mic, float]]:
        """The seconds of a range in each state."""
        for since, mic in reversed(self.changes):
            yield mic, max(end - max(since, start), 0.0)
            if (end := min(since, end)) <= start:
                return


class Totals:
    """Sums of a record's events, as the report draws them. No second counts in two ways."""

    def __init__(self, first: Iterable[str]) -> None:
        """`first` are the ids of those who were there from the start."""
        self.end = 0.0
        self._people: dict[str, _Person] = defaultdict(lambda: _Person(changes=[(0.0, Mic.ABSENT)]))
        self._people.update({id: _Person(changes=[(0.0, Mic.HEARD)]) for id in first})

    def follow(self, event: Event) -> None:
        self.end = max(self.end, event.t)
        match event:
            case Turn():
                self._people[event.participant].spoken += event.end - event.start
            case Notice(code=code) if code in MIC_OF_CODE:
                for id in event.participants:
                    self._people[id].changes.append((event.t, MIC_OF_CODE[code]))
            case Roles(applies=(start, end)):
                for said in event.people:
                    person = self._people[said.participant]
                    for mic, seconds in person.stretches(max(start, person.judged_until), end):
                        if said.role and mic <= Mic.CLIPPING:
                            person.seconds[said.role] += seconds
                    person.judged_until = end

    def shares(self) -> dict[str, float]:
        shares = talk_shares([person.spoken for person in self._people.values()])
        return dict(zip(self._people, shares.tolist(), strict=True))

    def seconds(self, id: str) -> dict[str, float]:
        """Someone's seconds in each role, "unheard" and "excluded". Time away is in none."""
        person = self._people[id]
        seconds = defaultdict(float, person.seconds)
        for mic, length in person.stretches(0, self.end):
            if Mic.CLIPPING < mic < Mic.ABSENT:
                seconds["excluded" if mic == Mic.EXCLUDED else "unheard"] += length
        return {state: length for state, length in seconds.items() if length}
