"""A meeting under way: blocks go through the analyser, and its events into the record."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

import numpy as np

from srr.analysis.analyser import Analyser
from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME, to_frames
from srr.events import Event, Header, Notice, NoticeCode
from srr.frames import Frames, Mic, Samples, unheard
from streamer.blocks import Arrival, Block, Departure, Gap
from streamer.meeting.pausing import PauseGate
from streamer.meeting.prompts import Prompter
from streamer.meeting.sound_check import SoundCheck
from streamer.record.recorder import Recorder
from streamer.record.silencing import LeftOut
from streamer.record.state import MeetingState
from streamer.sources.source import Source

MAX_MESSAGE = 2000


class Meeting:
    """One source, one analyser and one record, joined up.

    One thread drives it. Others may read `header`, `state` and `journal`.
    """

    def __init__(
        self,
        header: Header,
        source: Source,
        analyser: Analyser,
        state: MeetingState,
        recorder: Recorder,
        prompter: Prompter,
    ) -> None:
        self.header, self.analyser, self.state, self.recorder = header, analyser, state, recorder
        self.roster, self.journal, self.audio = analyser.roster, recorder.journal, recorder.audio
        self.live = header.mode == "live"
        self.position = to_frames(analyser.elapsed) * SAMPLES_PER_FRAME
        """The samples on the meeting's clock."""
        self.lost: Counter[str] = Counter()
        """For each participant, the frames that a live source failed to deliver."""
        self._source, self._channels = source, source.channels
        self._pause, self._sound_check, self._prompter = PauseGate(), SoundCheck(), prompter
        self._framed = self.position  # the samples that the front end has given frames for
        analyser.on_frames = self._note_frames

    @property
    def folder(self) -> Path:
        return self.journal.path.parent

    def take(self, block: Block) -> None:
        """Take the source's next block."""
        match block:
            case Notice(code=code, level=level, participants=who, value=value):
                self.notify(code, block.message[:MAX_MESSAGE], level, who, value)
            case Gap():
                for piece in self.pieces(block):
                    self.take(piece)
            case Arrival(channel) | Departure(channel) if self._is_merged(channel):
                pass  # the person comes and goes with the channel that remains
            case Arrival(channel) if channel < len(self.roster.speakers):
                self.analyser.rejoin(self.roster.speakers[channel])
            case Arrival(_, name):
                self.analyser.join(name)
            case Departure(channel):
                self.analyser.leave(self.roster.speakers[channel])
            case _ if self.state.lobby:
                self._channels = block.shape[1]
                changes, seconds = self.analyser.calibrate(block), len(block) / SAMPLE_RATE
                found = self._sound_check.follow(changes, self.analyser.levels(), seconds)
                self.record([*changes, *found])
            case _ if len(block):
                self._channels = block.shape[1]
                self.record(self._hear(self._listened_to(block) if self.live else block))

    def pieces(self, gap: Gap) -> Iterator[Samples]:
        """A gap, as audio that was not heard."""
        return unheard(gap.samples, self._channels)

    def start(self, seconds_ago: float = 0) -> None:
        """Start a live meeting's clock. The record keeps the moment, to keep the clock true."""
        moment = datetime.now(UTC) - timedelta(seconds=seconds_ago)
        value = moment.isoformat(timespec="milliseconds")
        self.notify("started", "The meeting has started.", value=value)

    def pause(self) -> None:
        if not self.live:
            self.notify("paused", "The replay is paused.")
            return
        stopped, look_ahead = self.analyser.elapsed, round(self.analyser.delay * SAMPLE_RATE)
        events = self._hear(self._pause.close(self.position, look_ahead, self._channels))
        message = "Paused: nothing is listened to or kept."
        t = min(stopped, self.analyser.now)
        notice = Notice(t=t, code="paused", level="info", message=message, participants=[])
        self.record(sorted([notice, *events], key=lambda event: event.t))

    def notify(
        self,
        code: NoticeCode,
        message: str,
        level: Literal["info", "warning"] = "info",
        participants: Sequence[str] = (),
        value: str | float | bool | None = None,
    ) -> None:
        now, who = self.analyser.now, list(participants)
        notice = Notice(
            t=now, code=code, level=level, message=message, participants=who, value=value
        )
        self.record([notice])

    def record(self, events: Sequence[Event] = ()) -> None:
        """Record these events, after any changes to the roster that are not yet recorded."""
        events, now = [*self.analyser.notices(), *events], self.analyser.now
        self.recorder.record(self._prompter.follow(events, now, self.analyser.open_turns), now)

    def finish(self) -> None:
        """Record the last turns and `end`, and close the files."""
        try:
            self.record(self.analyser.finish())
            if self.audio:
                nothing = np.zeros((0, self._channels), np.float32)
                self.audio.keep(nothing, self._left_out(), last=True)
        finally:
            self.close()

    def close(self) -> None:
        self.recorder.close()

    def _is_merged(self, channel: int) -> bool:
        return any(id in self.roster.merged for id in self.roster.speakers[channel : channel + 1])

    def _listened_to(self, samples: Samples) -> Samples:
        if self.state.began is None:
            self.start(len(samples) / SAMPLE_RATE)
        return self._pause.filter(self.position, samples, self.state.paused)

    def _hear(self, samples: Samples) -> Sequence[Event]:
        self.position += len(samples)
        events = self.analyser.feed(samples)
        if self.audio:
            self.audio.keep(samples, self._left_out())
        return events

    def _note_frames(self, frames: Frames) -> None:
        first, self._framed = self._framed, self._framed + len(frames) * SAMPLES_PER_FRAME
        if self.audio:
            self.audio.silencer.hear(frames, self._left_out())
        if self.live and (lost := (frames.mic == Mic.UNHEARD) | (frames.mic == Mic.DEAD)).any():
            at, pause = np.arange(first, self._framed, SAMPLES_PER_FRAME), self._pause.span
            lost = lost[(at + SAMPLES_PER_FRAME <= pause.start) | (at >= pause.stop)]
            for id, count in zip(self.roster.speakers, lost.sum(axis=0).tolist(), strict=False):
                self.lost[id] += count * (id not in self.roster.departed)

    def _left_out(self) -> LeftOut:
        return {who: self._source.channel_of(who) for who in self.roster.left_out_speakers}
