"""Writes a meeting's events, and says so when the disk will not take them."""

from collections.abc import Callable, Sequence

from srr.events import Event, Notice
from streamer.record.audio import KeptAudio
from streamer.record.journal import Journal
from streamer.record.state import MeetingState


class Recorder:
    """The disk side of a meeting: its journal and kept audio, and who is told of new events."""

    def __init__(self, journal: Journal, state: MeetingState, audio: KeptAudio | None) -> None:
        self.journal, self.audio = journal, audio
        self.listeners: list[Callable[[Sequence[Event]], None]] = []
        """Called with events once they are written."""
        self._state = state
        self._disk_full = False

    @property
    def trouble(self) -> OSError | None:
        """Why the disk is not taking everything."""
        return self.journal.trouble or (self.audio.trouble if self.audio else None)

    def check_disk(self) -> None:
        """Raise the trouble with the disk, where it is better to stop than to go on."""
        if trouble := self.trouble:
            raise OSError(trouble.errno, trouble.strerror, str(self.journal.path.parent))

    def record(self, events: Sequence[Event], now: float) -> None:
        """Write the events. `now` is the meeting's time, for a notice about the disk."""
        self.journal.append(events)
        for event in events:
            self._state.follow(event)
        for listener in self.listeners if events else ():
            listener(events)
        if self._disk_full != bool(self.trouble) and not self._state.ended:
            self._disk_full = bool(self.trouble)
            self.record([self._disk_notice(now)], now)

    def close(self) -> None:
        self.journal.close()
        if self.audio:
            self.audio.close()

    def _disk_notice(self, t: float) -> Notice:
        message = "The disk has room again."
        if trouble := self.trouble:
            message = (
                f"The disk is full or cannot be written ({trouble.strerror}). Free some space: "
                "the meeting goes on, and its events wait in memory until there is room."
            ) + " Audio is not kept meanwhile." * bool(self.audio)
        return Notice(
            t=t,
            code="disk_full",
            level="warning" if trouble else "info",
            message=message,
            participants=[],
            value=bool(trouble),
        )
