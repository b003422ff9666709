"""Runs a meeting on a thread of its own, at its pace, and takes commands between blocks."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from threading import Lock

from srr.clock import FRAME_RATE, SAMPLE_RATE
from srr.errors import SrrError
from srr.events import Levels, Notice
from srr.frames import Frames, Samples
from streamer.meeting.commands import Command, Finish
from streamer.meeting.hosting import obey, over
from streamer.meeting.meeting import Meeting
from streamer.meeting.resuming import downtime
from streamer.sources.source import Block, Gap, Source

TICK = 0.1
"""The wall time between steps, and between levels."""
READ_AHEAD = 5.0
"""The seconds of a recording that are read at once."""
CATCH_UP = 2.0
"""A replay that falls further behind than this goes on from where it is."""


class Player:
    def __init__(self, meeting: Meeting, source: Source, *, resumed: bool = False) -> None:
        self.meeting = meeting
        self.source = source
        self.on_levels: Callable[[Levels], None] = lambda levels: None
        self._commands: SimpleQueue[tuple[Command, Future[None]]] = SimpleQueue()
        self._accepting = Lock()
        self._over = False
        self._resumed = resumed
        self._due = time.monotonic()
        """When the audio taken so far was, or will be, played out."""
        self._levels_due = 0.0

    @property
    def lag(self) -> float:
        """The seconds by which the analysis is behind the source's pace."""
        standing = self.meeting.standing
        if standing.ended or (standing.paused and not self.meeting.live):
            return 0.0
        return max(time.monotonic() - self._due - TICK * self.meeting.live, 0.0)

    def ask(self, command: Command) -> Future[None]:
        """From any thread. The future fails with an `SrrError` if the command is refused."""
        answer: Future[None] = Future()
        answer.set_running_or_notify_cancel()  # once asked, it is carried out
        with self._accepting:
            if self._over:
                answer.set_exception(over())
            else:
                self._commands.put((command, answer))
        return answer

    def run(self) -> None:
        """Play until the source or a command ends the meeting. A failure ends it properly too."""
        meeting = self.meeting
        self._due = time.monotonic()
        try:
            for block in self._arriving() if meeting.live else self._paced():
                self._obey_until(0)
                if meeting.standing.ended:
                    break
                meeting.take(block)
                self._show_levels()
        finally:
            with self._accepting:
                self._over = True
            if not meeting.standing.ended:
                obey(meeting, Finish())
            while not self._commands.empty():
                self._commands.get()[1].set_exception(over())

    def _arriving(self) -> Iterator[Block]:
        asked = time.monotonic()
        for block in self.source.blocks(TICK):
            arrived = time.monotonic()
            for piece in self._whole(block):
                if not isinstance(piece, Notice):
                    if self._resumed and len(piece):
                        self._resumed = False
                        yield from self._whole(Gap(downtime(self.meeting, len(piece))))
                    self._due = min(self._due + len(piece) / SAMPLE_RATE, time.monotonic())
                    if arrived - asked > TICK / 4 and len(piece):  # we had to wait: no backlog
                        self._due = arrived
                yield piece
            asked = time.monotonic()

    def _paced(self) -> Iterator[Block]:
        """A recording in steps of one tick at its speed, each when it would have been heard."""
        standing = self.meeting.standing
        for whole in self.source.blocks(READ_AHEAD):
            for block in self._whole(whole):
                if isinstance(block, Notice) or not len(block):
                    yield block
                    continue
                rate = FRAME_RATE if isinstance(block, Frames) else SAMPLE_RATE
                while len(block):
                    speed = standing.speed or 1.0
                    step = max(round(TICK * speed * rate), 1)
                    piece, block = block[:step], block[step:]
                    self._due = max(self._due, time.monotonic() - CATCH_UP)
                    self._due += len(piece) / rate / speed
                    self._obey_until(self._due)
                    yield piece

    def _whole(self, block: Block) -> Iterator[Samples | Frames | Notice]:
        """A long gap comes in pieces, so that commands need not wait for its end."""
        if isinstance(block, Gap):
            yield from self.meeting.pieces(block)
        else:
            yield block

    def _obey_until(self, moment: float) -> None:
        """Carry out commands until then, and for as long as a replay is paused."""
        standing = self.meeting.standing
        while not standing.ended:
            held = standing.paused and not self.meeting.live
            try:
                wait = None if held else max(moment - time.monotonic(), 0)
                command, answer = self._commands.get(timeout=wait)
            except Empty:
                return
            try:
                obey(self.meeting, command)
                answer.set_result(None)
            except SrrError as refusal:
                answer.set_exception(refusal)
            if held:
                self._due = time.monotonic()

    def _show_levels(self) -> None:
        now = time.monotonic()
        if now >= self._levels_due - TICK / 2:
            self._levels_due = max(self._levels_due, now - TICK / 2) + TICK
            self.on_levels(self.meeting.analyser.levels())
