"""A meeting under way: blocks go through the analyser, and its events into the record."""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

import numpy as np

from srr.analysis.analyser import Analyser
from srr.analysis.microphones import MIC_OF_CODE
from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME, to_frames
from srr.events import Event, Header, Notice, NoticeCode
from srr.frames import Frames, Samples, unheard
from streamer.blocks import Block, Gap
from streamer.record.audio import KeptAudio
from streamer.record.journal import Journal
from streamer.record.state import MeetingState

LOOK_AHEAD = SAMPLE_RATE // 2
"""How far the analyser's events are behind its input, at most."""
MAX_MESSAGE = 2000


class Meeting:
    """It belongs to one thread. Others may read `header`, `state` and the journal."""

    def __init__(
        self,
        header: Header,
        analyser: Analyser,
        journal: Journal,
        state: MeetingState,
        audio: KeptAudio | None = None,
    ) -> None:
        self.header = header
        self.analyser = analyser
        self.journal = journal
        self.state = state
        self.audio = audio
        self.live = header.mode == "live"
        self.ids = [person.id for person in header.participants]
        self.position = to_frames(analyser.elapsed) * SAMPLES_PER_FRAME
        """The samples on the meeting's clock."""
        self.lost = np.zeros(len(self.ids), np.int64)
        """For each person, the samples that a live source failed to deliver."""
        self.on_events: Callable[[Sequence[Event]], None] = lambda events: None
        """Told of events once they are recorded."""
        self.left_out: set[str] = set()
        self._microphones: dict[str, Notice] = {}
        self._ahead = 0  # samples still to come that the analyser already has, as unheard
        self._disk_full = False

    @property
    def folder(self) -> Path:
        return self.journal.path.parent

    @property
    def trouble(self) -> OSError | None:
        """Why the disk is not taking everything."""
        return self.journal.trouble or (self.audio.trouble if self.audio else None)

    def check_disk(self) -> None:
        """Raise the trouble with the disk, where it is better to stop than to go on."""
        if trouble := self.trouble:
            raise OSError(trouble.errno, trouble.strerror, str(self.folder))

    def take(self, block: Block) -> None:
        """The source's next block."""
        if isinstance(block, Notice):
            message = block.message[:MAX_MESSAGE]
            self.notify(block.code, message, block.level, block.participants, block.value)
        elif isinstance(block, Frames):
            self.position += len(block) * SAMPLES_PER_FRAME
            self._analysed(self.analyser.feed(block))
        elif isinstance(block, Gap):
            for piece in self.pieces(block):
                self.take(piece)
        elif self.state.lobby:
            self._analysed(self.analyser.calibrate(block))
        elif len(block):
            self._analysed(self._hear(self._live(block) if self.live else block))

    def pieces(self, gap: Gap) -> Iterator[Samples]:
        """A gap, as audio that was not heard."""
        return unheard(gap.samples, len(self.ids))

    def start(self, seconds_ago: float = 0) -> None:
        """Start a live meeting's clock. The record keeps the moment, to keep the clock true."""
        moment = datetime.now(UTC) - timedelta(seconds=seconds_ago)
        value = moment.isoformat(timespec="milliseconds")
        self.notify("started", "The meeting has started.", value=value)

    def pause(self) -> None:
        if not self.live:
            self.notify("paused", "The replay is paused.")
            return
        # The next half second will not be listened to. Telling the analyser so at once settles
        # all that was said, and the notice can stand exactly where listening stopped.
        notice = self._notice("paused", "Paused: nothing is listened to or kept.")
        notice.t = self.analyser.elapsed
        events: list[Event] = [notice]
        if not self._ahead:
            self._ahead = LOOK_AHEAD
            events += self._hear(self._unheard(LOOK_AHEAD))
        notice.t = min(notice.t, self.analyser.now)
        self._analysed(sorted(events, key=lambda event: event.t))

    def exclude(self, participant: str, excluded: bool) -> None:
        self.analyser.exclude(participant, excluded)
        self.left_out = self.left_out | {participant} if excluded else self.left_out - {participant}
        # The analyser says so with its next frames, but while the clock stands none come.
        stands = self.state.lobby or (self.state.paused and not self.live)
        if stands and excluded != (participant in self.state.excluded):
            before = self._microphones.get(participant)
            if excluded:
                self.notify("excluded", "Left out of the analysis.", "info", [participant])
            elif before and before.code != "excluded":
                self.notify(before.code, before.message, before.level, [participant])
            else:
                self.notify("heard", "Back in the analysis.", "info", [participant])

    def notify(
        self,
        code: NoticeCode,
        message: str,
        level: Literal["info", "warning"] = "info",
        participants: Sequence[str] = (),
        value: str | float | bool | None = None,
    ) -> None:
        notice = self._notice(code, message)
        notice.level, notice.participants, notice.value = level, list(participants), value
        self.record([notice])

    def record(self, events: Sequence[Event]) -> None:
        self.journal.append(events)
        for event in events:
            self.state.follow(event)
        if events:
            self.on_events(events)
        if self._disk_full != bool(self.trouble) and not self.state.ended:
            self._tell_of_disk()

    def finish(self) -> None:
        """Record the last turns and `end`, and close the files."""
        try:
            self.record(self.analyser.finish())
        finally:
            self.close()

    def close(self) -> None:
        self.journal.close()
        if self.audio:
            self.audio.close()

    def _live(self, samples: Samples) -> Samples:
        """What of a live block is listened to."""
        if self.state.began is None:
            self.start(len(samples) / SAMPLE_RATE)
        passed = min(self._ahead, len(samples))
        self._ahead -= passed
        samples = samples[passed:]
        if self.state.paused:
            return self._unheard(len(samples))
        if np.isnan(samples.sum()):
            self.lost += np.isnan(samples).sum(axis=0)
        return samples

    def _hear(self, samples: Samples) -> Sequence[Event]:
        if self.audio:
            self.audio.keep(self.position, samples, [*map(self.ids.index, self.left_out)])
        self.position += len(samples)
        return self.analyser.feed(samples)

    def _analysed(self, events: Sequence[Event]) -> None:
        for event in events:
            if isinstance(event, Notice) and event.code in MIC_OF_CODE:
                self._microphones |= dict.fromkeys(event.participants, event)
        self.record(events)

    def _unheard(self, samples: int) -> Samples:
        return np.full((samples, len(self.ids)), np.nan, np.float32)

    def _notice(self, code: NoticeCode, message: str) -> Notice:
        now = self.analyser.now
        return Notice(t=now, code=code, level="info", message=message, participants=[])

    def _tell_of_disk(self) -> None:
        trouble = self.trouble
        self._disk_full = bool(trouble)
        if trouble:
            message = (
                f"The disk is full or cannot be written ({trouble.strerror}). Free some space: "
                "the meeting goes on, and its events wait in memory until there is room."
            )
            lost = " Audio is not kept meanwhile." if self.audio else ""
            self.notify("disk_full", message + lost, "warning", value=True)
        else:
            self.notify("disk_full", "The disk has room again.", value=False)
