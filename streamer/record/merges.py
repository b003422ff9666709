"""Rewrites a record's events so that people who were merged are one person from the start."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby

from msgspec.structs import replace

from srr.analysis.microphones import MIC_OF_CODE
from srr.events import Event, Notice, PersonRole, Reference, Roles, Turn
from srr.frames import Mic


def merged(
    events: Callable[[], Iterable[Event]], into: Mapping[str, str], first: Iterable[str]
) -> Iterator[Event]:
    """The events under the ids that remain. `first` are the ids that were there from the start."""
    joined_turns = _joined_turns(events(), into)
    states = dict.fromkeys(first, Mic.HEARD)

    def kept(id: str) -> str:
        return into.get(id, id)

    def state_of(id: str) -> Mic:
        """The best of their microphones' states."""
        return min((mic for who, mic in states.items() if kept(who) == id), default=Mic.ABSENT)

    def earliest(open: Mapping[str, float]) -> dict[str, float]:
        return {kept(id): open[id] for id in sorted(open, key=open.__getitem__, reverse=True)}

    for event in events():
        match event:
            case Turn(participant=id, after=after):
                start = joined_turns.get((id, event.start), event.start)
                if start is not None:
                    after = kept(after) if after and kept(after) != kept(id) else None
                    open = earliest(event.open)
                    yield replace(event, participant=kept(id), start=start, after=after, open=open)
            case Roles(people=people):
                order = list(dict.fromkeys(kept(person.participant) for person in people))
                alike = [[p for p in people if kept(p.participant) == id] for id in order]
                yield replace(
                    event,
                    people=[*map(_as_one, order, alike, strict=True)],
                    open=earliest(event.open),
                )
            case Reference(labels=labels):
                yield replace(
                    event, labels=[replace(x, participant=kept(x.participant)) for x in labels]
                )
            case Notice(code="merged"):
                for id in event.participants:
                    states.pop(id, None)
            case Notice(code="renamed") if into.keys() & set(event.participants):
                pass
            case Notice(participants=who) if who:
                ids = list(dict.fromkeys(map(kept, who)))
                if event.code in MIC_OF_CODE:
                    before = {id: state_of(id) for id in ids}
                    states |= dict.fromkeys(who, mic := MIC_OF_CODE[event.code])
                    ids = [id for id in ids if before[id] != state_of(id) == mic]
                if ids:
                    yield replace(event, participants=ids)
            case _:
                yield event


def _joined_turns(
    events: Iterable[Event], into: Mapping[str, str]
) -> dict[tuple[str, float], float | None]:
    """Where one person's turns overlap, the one that ends last stands for all of them.

    Gives that turn's new start, and None for the others, by their recorded id and start.
    """
    involved = {*into, *into.values()}
    turns = sorted(
        (into.get(e.participant, e.participant), e.start, e.end, e.participant)
        for e in events
        if isinstance(e, Turn) and e.participant in involved
    )
    starts: dict[tuple[str, float], float | None] = {}
    for _, theirs in groupby(turns, key=lambda turn: turn[0]):
        began, reach, last = 0.0, -1.0, ("", 0.0)
        for _, start, end, id in theirs:
            if start >= reach:
                began, reach, last = start, end, (id, start)
            elif end <= reach:
                starts[id, start] = None
            else:
                starts[last], starts[id, start] = None, began
                reach, last = end, (id, start)
    return starts


def _as_one(id: str, people: list[PersonRole]) -> PersonRole:
    """The role of whichever spoke most in the window, with the talk of them all."""
    main = max(people, key=lambda person: (person.talk.share, person.status == "ok"))
    talks = [person.talk for person in people]
    talk = replace(
        main.talk,
        share=round(sum(talk.share for talk in talks), 4),
        share_overall=round(sum(talk.share_overall for talk in talks), 4),
        seconds=round(sum(talk.seconds for talk in talks), 2),
        overlaps=sum(talk.overlaps for talk in talks),
        silent_for=min(talk.silent_for for talk in talks),
        monologue=max(talk.monologue for talk in talks),
        longest_monologue=max(talk.longest_monologue for talk in talks),
    )
    return replace(main, participant=id, talk=talk)
