"""Prompts: that one person has held the floor, or has not spoken, for a long time."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from srr.analysis.microphones import MIC_OF_CODE
from srr.clock import to_seconds
from srr.events import OTHER_VOICES, Event, Notice, Prompt, Roles, Turn
from srr.frames import Mic
from srr.turns.talk import MONOLOGUE_PAUSE, TAKES_THE_FLOOR
from streamer.settings import PageSettings

type Kind = Literal["monologue", "quiet"]

_NO_LONGER_HEARD = {"merged"} | {c for c, mic in MIC_OF_CODE.items() if mic > Mic.CLIPPING}


class _Speech(NamedTuple):
    participant: str
    start: float
    end: float


class Prompter:
    """Raises prompts at updates, from their talk statistics, and withdraws them within a second.

    Its events are the same however the meeting is cut into blocks.
    """

    def __init__(self, settings: PageSettings) -> None:
        self._limits: dict[Kind, float] = {
            "monologue": settings.monologue_after or math.inf,
            "quiet": settings.quiet_after or math.inf,
        }
        self._standing: dict[tuple[Kind, str], float] = {}  # when each cause began
        self._last_spoke: dict[str, float] = {}
        self._checked = 0.0

    def follow(
        self, events: Sequence[Event], now: float, open_turns: Mapping[str, float]
    ) -> list[Event]:
        """The analyser's next events, with prompts among them in order of time.

        `now` is how far the analysis has come, and `open_turns` the start of each turn open then.
        """
        speech = [_Speech(e.participant, e.start, e.end) for e in events if isinstance(e, Turn)]
        speech += [_Speech(who, start, math.inf) for who, start in open_turns.items()]
        merged: list[Event] = []
        for event in events:
            merged += [*self._check_until(event.t, speech), event, *self._take(event)]
        return [*merged, *self._check_until(now, speech)]

    def _take(self, event: Event) -> Iterator[Prompt]:
        match event:
            case Turn():
                self._last_spoke[event.participant] = event.end
                yield from self._withdraw("quiet", event.participant, event.t)
                if event.after:
                    yield from self._withdraw("monologue", event.after, event.t)
            case Notice() if event.code in _NO_LONGER_HEARD:
                for kind, participant in list(self._standing):
                    if participant in event.participants:
                        yield from self._withdraw(kind, participant, event.t)
            case Roles():
                yield from self._update(event)

    def _update(self, update: Roles) -> Iterator[Prompt]:
        for person in update.people:
            who, talk = person.participant, person.talk
            heard = person.status in ("ok", "off") and who != OTHER_VOICES
            lengths: dict[Kind, float] = {"monologue": talk.monologue, "quiet": talk.silent_for}
            for kind, seconds in lengths.items():
                if not heard or seconds < self._limits[kind]:
                    yield from self._withdraw(kind, who, update.t)
                elif (kind, who) not in self._standing:
                    since = self._standing[kind, who] = round(update.t - seconds, 2)
                    yield Prompt(t=update.t, kind=kind, participant=who, active=True, since=since)

    def _check_until(self, end: float, speech: Sequence[_Speech]) -> Iterator[Prompt]:
        """A long turn gives no event until it ends, so look at who speaks each whole second."""
        seconds = range(math.ceil(self._checked), math.ceil(end))
        self._checked = max(self._checked, end)
        for t in map(float, seconds) if self._standing else ():
            speaking = {who: start for who, start, stop in speech if start < t < stop}
            for kind, who in list(self._standing):
                if who in speaking if kind == "quiet" else self._lost_floor(who, t, speaking):
                    yield from self._withdraw(kind, who, t)

    def _lost_floor(self, who: str, t: float, speaking: Mapping[str, float]) -> bool:
        if who in speaking:
            return False
        pause = t - self._last_spoke.get(who, t)
        held_by_another = min(pause, t - min(speaking.values(), default=t))
        return pause > to_seconds(MONOLOGUE_PAUSE) or held_by_another >= to_seconds(TAKES_THE_FLOOR)

    def _withdraw(self, kind: Kind, who: str, t: float) -> Iterator[Prompt]:
        if (since := self._standing.pop((kind, who), None)) is not None:
            yield Prompt(t=t, kind=kind, participant=who, active=False, since=since)
