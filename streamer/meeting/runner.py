"""Runs a meeting on a thread of its own, at its pace, and takes commands between blocks."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from threading import Condition
from typing import NamedTuple

import numpy as np

from srr.clock import SAMPLE_RATE, to_seconds
from srr.errors import SrrError
from srr.events import Event, Levels, Notice
from srr.frames import Samples
from streamer.blocks import Arrival, Block, Departure, Gap
from streamer.meeting.commands import Command, Finish
from streamer.meeting.hosting import obey, over
from streamer.meeting.meeting import Meeting
from streamer.meeting.resuming import downtime
from streamer.sources.mix import mix
from streamer.sources.source import Source

Piece = Samples | Notice | Arrival | Departure

TICK = 0.1
"""The wall time between steps."""
LEVELS_APART = 1 / 12
"""The least wall time between levels, on average. A 48 kHz pipe steps a little faster than TICK."""
READ_AHEAD = 5.0
"""The seconds of a recording that are read at once."""
CATCH_UP = 2.0
"""A replay that falls further behind than this goes on from where it is."""


class _Asked(NamedTuple):
    command: Command
    answer: Future[None]
    when: float


class Runner:
    """The loop that feeds a meeting from its source. To a server it is a `HostedMeeting`."""

    def __init__(self, meeting: Meeting, source: Source, *, resumed: bool = False) -> None:
        self.meeting = meeting
        self.source = source
        self.header, self.state, self.journal = meeting.header, meeting.state, meeting.journal
        self.duration, self.audible = source.duration, source.audible
        self.keeps_audio = meeting.audio is not None
        self.levels: Levels | None = None
        self._on_levels: list[Callable[[Levels], None]] = []
        self._resumed = resumed
        self._asked: deque[_Asked] = deque()
        self._asking = Condition()
        self._over = False
        self._due = time.monotonic()
        """The wall time to which the latest block reaches."""
        self._levels_due, self._levels_owed = 0.0, False

    @property
    def lag(self) -> float:
        """The seconds by which the analysis is behind the source's pace."""
        if self.meeting.state.ended or self._stands:
            return 0.0
        return max(time.monotonic() - self._due - TICK * self.meeting.live, 0.0)

    @property
    def elapsed(self) -> float:
        return self.meeting.analyser.elapsed

    @property
    def lost_audio(self) -> dict[str, float]:
        return {id: to_seconds(self.meeting.lost[id]) for id in self.state.roster.speakers}

    @property
    def disk_full(self) -> bool:
        return bool(self.meeting.recorder.trouble)

    def mix(self, start: float, seconds: float) -> Samples:
        return mix(self.source, start, seconds, self.state.roster.left_out_speakers)

    def subscribe(
        self, on_events: Callable[[Sequence[Event]], None], on_levels: Callable[[Levels], None]
    ) -> None:
        self.meeting.recorder.listeners.append(on_events)
        self._on_levels.append(on_levels)

    def ask(self, command: Command) -> Future[None]:
        """From any thread. The future fails with an `SrrError` if the command is refused."""
        answer: Future[None] = Future()
        answer.set_running_or_notify_cancel()  # once asked, it is carried out
        with self._asking:
            if self._over:
                answer.set_exception(over())
            elif isinstance(command, Finish):  # it waits for nothing
                self._asked.appendleft(_Asked(command, answer, -math.inf))
            else:
                self._asked.append(_Asked(command, answer, time.monotonic()))
            self._asking.notify()
        return answer

    def run(self) -> None:
        """Play until the source or a command ends the meeting. A failure ends it properly too."""
        meeting = self.meeting
        self._due = time.monotonic()
        try:
            for block in self._arriving() if meeting.live else self._paced():
                self._obey_until_due()
                if meeting.state.ended:
                    break
                meeting.take(block)
                self._levels_owed |= isinstance(block, np.ndarray) and len(block) > 0
                self._show_levels()
        finally:
            with self._asking:
                self._over = True
            for asked in self._asked:
                asked.answer.set_exception(over())
            if not meeting.state.ended:
                meeting.finish()

    @property
    def _stands(self) -> bool:
        return self.meeting.state.paused and not self.meeting.live

    def _arriving(self) -> Iterator[Piece]:
        """A live source's blocks as they come, after the gap that a resumed meeting has had."""
        ready = time.monotonic()
        for piece in self._pieces(self.source.blocks(TICK)):
            now = time.monotonic()
            length = len(piece) if isinstance(piece, np.ndarray) else 0
            waited = now - ready > TICK / 4  # so there is no backlog
            self._due = now if waited else min(self._due + length / SAMPLE_RATE, now)
            if self._resumed and length:
                self._resumed = False
                yield from self.meeting.pieces(Gap(downtime(self.meeting, length)))
            yield piece
            ready = time.monotonic()

    def _paced(self) -> Iterator[Piece]:
        """A recording in steps of one tick at its speed, each due when it would have been heard."""
        for block in self._pieces(self.source.blocks(READ_AHEAD)):
            if not isinstance(block, np.ndarray) or not len(block):
                yield block
                continue
            while len(block):
                pace = SAMPLE_RATE * (self.meeting.state.speed or 1.0)
                step = max(round(TICK * pace), 1)
                piece, block = block[:step], block[step:]
                self._due = max(self._due, time.monotonic() - CATCH_UP) + len(piece) / pace
                yield piece

    def _pieces(self, blocks: Iterable[Block]) -> Iterator[Piece]:
        """A long gap comes in pieces, so that Ctrl-C need not wait for its end."""
        for block in blocks:
            yield from self.meeting.pieces(block) if isinstance(block, Gap) else [block]

    def _obey_until_due(self) -> None:
        """Carry out commands until the next block is due, and while a replay is paused."""
        while not self.meeting.state.ended:
            held = self._stands
            with self._asking:
                wait = None if held else self._due - time.monotonic()
                if not self._asking.wait_for(self._has_command, wait):
                    return
                asked = self._asked.popleft()
            try:
                obey(self.meeting, asked.command)
                asked.answer.set_result(None)
            except SrrError as refusal:
                asked.answer.set_exception(refusal)
            if held:
                self._due = time.monotonic()

    def _has_command(self) -> bool:
        """Live, a command waits for the audio of its moment: a backlog may be from a pause."""
        heard_until = self._due - self.source.held if self.meeting.live else math.inf
        return bool(self._asked) and self._asked[0].when <= heard_until

    def _show_levels(self) -> None:
        """Levels that come too soon wait for the next block, which may be an empty one."""
        now = time.monotonic()
        if self._levels_owed and now >= self._levels_due - TICK / 2:
            self._levels_owed = False
            self._levels_due = max(self._levels_due, now - TICK / 2) + LEVELS_APART
            self.levels = self.meeting.analyser.levels()
            for listener in self._on_levels:
                listener(self.levels)
