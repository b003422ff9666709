"""The interface through which a server shows and controls a meeting."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from typing import Protocol

from srr.events import Event, Header, Levels
from srr.frames import Samples
from streamer.meeting.commands import Command
from streamer.record.journal import Journal
from streamer.record.state import MeetingState


class HostedMeeting(Protocol):
    """A running meeting, as seen from another thread. Times are seconds."""

    @property
    def header(self) -> Header: ...

    @property
    def state(self) -> MeetingState: ...

    @property
    def journal(self) -> Journal:
        """The record so far, to read."""

    @property
    def elapsed(self) -> float: ...

    @property
    def duration(self) -> float | None:
        """A recording's length, if known."""

    @property
    def lag(self) -> float:
        """How far the analysis is behind the source's pace."""

    @property
    def levels(self) -> Levels | None:
        """The latest meters."""

    @property
    def lost_audio(self) -> Mapping[str, float]:
        """How long each participant's live input failed, by id."""

    @property
    def disk_full(self) -> bool: ...

    @property
    def keeps_audio(self) -> bool: ...

    @property
    def audible(self) -> bool:
        """Whether `mix` gives sound."""

    def mix(self, start: float, seconds: float) -> Samples:
        """A stretch of a recording as one channel, without those who are left out. It blocks."""

    def ask(self, command: Command) -> Future[None]:
        """Queue a command. The future fails with an `SrrError` if it is refused."""

    def subscribe(
        self, on_events: Callable[[Sequence[Event]], None], on_levels: Callable[[Levels], None]
    ) -> None:
        """Be called, on the meeting's thread, with recorded events and with the meters."""
