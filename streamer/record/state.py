"""How a meeting stands: what its events so far add up to."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from msgspec.structs import replace

from srr.analysis.microphones import MIC_OF_CODE
from srr.events import End, Event, Notice, Participant

Phase = Literal["lobby", "listening", "paused", "ended"]


@dataclass(slots=True)
class MeetingState:
    """Collections are replaced, never changed, so another thread may read them."""

    participants: list[Participant]
    lobby: bool = False
    paused: bool = False
    ended: bool = False
    speed: float | None = None
    wall_roles: bool = False
    began: datetime | None = None
    """When a live meeting's clock was at zero."""
    excluded: frozenset[str] = field(default_factory=frozenset)

    @property
    def phase(self) -> Phase:
        if self.ended:
            return "ended"
        return "lobby" if self.lobby else "paused" if self.paused else "listening"

    def follow(self, event: Event) -> None:
        self.ended = isinstance(event, End)
        match event:
            case Notice(code="started", value=str(moment)):
                self.lobby, self.began = False, datetime.fromisoformat(moment)
            case Notice(code="paused" | "resumed"):
                self.paused = event.code == "paused"
            case Notice(code="renamed", value=str(name)):
                self.participants = [
                    replace(person, name=name) if person.id in event.participants else person
                    for person in self.participants
                ]
            case Notice(code="speed", value=float(speed)):
                self.speed = speed
            case Notice(code="wall_roles", value=bool(shown)):
                self.wall_roles = shown
            case Notice(code="excluded"):
                self.excluded = self.excluded.union(event.participants)
            case Notice(code=code) if code in MIC_OF_CODE:
                self.excluded = self.excluded.difference(event.participants)
