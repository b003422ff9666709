"""The state of a meeting: its phase, its switches and its roster."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from srr.events import End, Event, Notice, Participant
from srr.roster import Roster

Phase = Literal["lobby", "listening", "paused", "ended"]


@dataclass(slots=True)
class MeetingState:
    """What a meeting's events add up to. Another thread may read it."""

    roster: Roster
    """The analyser's, which keeps it up to date."""
    lobby: bool = False
    paused: bool = False
    ended: bool = False
    speed: float | None = None
    wall_roles: bool = False
    began: datetime | None = None
    """When a live meeting's clock was at zero."""

    @property
    def participants(self) -> list[Participant]:
        return self.roster.participants

    @property
    def excluded(self) -> frozenset[str]:
        return self.roster.excluded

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
            case Notice(code="speed", value=float(speed)):
                self.speed = speed
            case Notice(code="wall_roles", value=bool(shown)):
                self.wall_roles = shown
