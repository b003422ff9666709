"""A meeting on standard input, as ffmpeg, arecord or sox write it."""

import io
import math
import os
import select
import stat
import sys
import threading
from collections import deque
from collections.abc import Iterator
from typing import BinaryIO, cast

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.errors import InputError
from srr.frames import Samples
from srr.roster import check_count, letters
from streamer.blocks import Block, Gap
from streamer.capture import notices, reader
from streamer.capture.lag import Lag
from streamer.settings import Settings
from streamer.settings.capture import CaptureSettings, picked
from streamer.sources.ahead import surveyed
from streamer.sources.media.decoding import Decoder
from streamer.sources.source import Source

_NAME = "The pipe"
_LONGEST_WAIT = 0.2
_BACKLOG = 10 * SAMPLE_RATE


class PipeSource(Source):
    """`live` says that the audio is being recorded now, so that it must keep up with the clock.

    `patient` says that nobody is watching, so that it may read ahead.
    """

    repeatable = False

    def __init__(
        self, settings: Settings, *, live: bool = False, patient: bool = False, descriptor: int = 0
    ) -> None:
        if os.isatty(descriptor):
            raise InputError(
                "- reads audio from a pipe, and there is none. Put a program in front, as in "
                "`ffmpeg -i meeting.mkv -f wav - | srr analyse -`."
            )
        self.title, self.mode = ("Live meeting", "live") if live else ("Piped audio", "replay")
        self._inflow = _Inflow(_Pipe(descriptor, closefd=False), settings.capture)
        self.speakers = letters(self._inflow.people)
        if not settings.people:
            self._check_count()
        self._patient, self._chosen = patient and not settings.people, settings.capture.channels

    def blocks(self, seconds: float) -> Iterator[Block]:
        pieces = self._inflow.pieces(seconds)
        if self.mode == "live":
            return self._on_the_clock(pieces)
        if self._patient:
            return surveyed(pieces, _NAME, self.speakers, self._chosen)
        return pieces

    def _check_count(self) -> None:
        try:
            if len(self.speakers) == 1:
                raise InputError(
                    f"{_NAME} has only one channel. If several people share that microphone, say "
                    "how many with --people."
                )
            check_count(len(self.speakers), _NAME)
        except InputError:
            self.close()
            raise

    def _on_the_clock(self, pieces: Iterator[Samples]) -> Iterator[Block]:
        people = [person.id for person in self.speakers]
        lag = Lag()
        for samples in pieces:
            was_stalled = lag.stalled
            missing = lag.missing(reader.now(), len(samples), backlog=self._inflow.waiting)
            if lag.stalled and not was_stalled:
                yield notices.pipe_stalled(people)
            if missing:
                yield Gap(missing)
            if was_stalled and not lag.stalled:
                yield notices.device_back(people, _NAME, has_twin=False)
            elif missing and not lag.stalled:
                yield notices.lost_audio(people, missing / SAMPLE_RATE)
            yield samples

    def close(self) -> None:
        self._inflow.close()


class _Pipe(io.FileIO):
    """Unbuffered, so that a read returns what has come, and holds no lock when srr exits."""

    gave_something = abandoned = False

    def read(self, size: int | None = -1, /) -> bytes:
        # On Windows, select takes only sockets.
        while sys.platform != "win32" and not select.select([self], [], [], _LONGEST_WAIT)[0]:
            if self.abandoned:
                return b""
        data = super().read(size)
        self.gave_something |= bool(data)
        return data

    def seekable(self) -> bool:
        return stat.S_ISREG(os.fstat(self.fileno()).st_mode)  # Windows says that pipes can seek


class _Inflow:
    """Decodes in a thread, so that nothing else ever waits on the program that writes."""

    def __init__(self, pipe: _Pipe, settings: CaptureSettings) -> None:
        self._pipe = pipe
        self.people = 0
        self.waiting = 0
        """Samples that are decoded and not yet taken."""
        self._pieces: deque[Samples] = deque()
        self._wanted = 1
        self._ended = self._closed = False
        self._failure: Exception | None = None
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, args=[pipe, settings], daemon=True)
        self._thread.start()
        with self._changed:
            # In short waits, or Windows would not deliver Ctrl-C.
            while not self._changed.wait_for(self._is_ready, _LONGEST_WAIT):
                pass
        if not self.waiting:
            if self._failure and pipe.gave_something:
                raise self._failure
            raise InputError(
                f"{_NAME} ended before any audio. Check the program that writes to it."
            )

    def pieces(self, seconds: float) -> Iterator[Samples]:
        """Pieces about this long; shorter or empty ones while the writer is slower than that.

        FFmpeg reads PCM in packets of 50 to 100 ms. Cutting one, or waiting for the next to make up
        an exact length, would keep a live meeting that much further behind.
        """
        self._wanted = math.ceil(seconds * SAMPLE_RATE / 2)
        while not self._closed and (self.waiting or not self._ended):
            with self._changed:
                self._changed.wait_for(self._is_ready, _LONGEST_WAIT)
                samples = self._take(min(self.waiting, 3 * self._wanted))
                self._changed.notify_all()
            yield samples
        if self._failure:
            raise self._failure

    def close(self) -> None:
        with self._changed:
            self._closed = self._pipe.abandoned = True
            self._changed.notify_all()
        # soxr complains at exit of a resampler that a thread still holds.
        self._thread.join(3 * _LONGEST_WAIT)

    def _is_ready(self) -> bool:
        return self.waiting >= self._wanted or self._ended or self._closed

    def _take(self, count: int) -> Samples:
        self.waiting -= count
        parts = [np.zeros((0, self.people), np.float32)]
        while count:
            piece = self._pieces.popleft()
            if len(piece) > count:
                self._pieces.appendleft(piece[count:])
            parts.append(piece[:count])
            count -= len(parts[-1])
        return np.concatenate(parts)

    def _run(self, pipe: _Pipe, settings: CaptureSettings) -> None:
        try:
            for piece in _decode(pipe, settings):
                with self._changed:
                    self.people = piece.shape[1]
                    self._pieces.append(piece)
                    self.waiting += len(piece)
                    if self._is_ready():
                        self._changed.notify_all()
                    self._changed.wait_for(
                        lambda: self.waiting < max(self._wanted, _BACKLOG) or self._closed
                    )
                if self._closed:
                    break
        except Exception as failure:  # for the thread that reads to raise
            self._failure = failure
        with self._changed:
            self._ended = True
            self._changed.notify_all()


def _decode(pipe: _Pipe, settings: CaptureSettings) -> Iterator[Samples]:
    rate, width = settings.raw_rate, settings.raw_channels
    raw = (settings.raw_encoding, rate, width) if rate and width else None
    try:
        decoder = Decoder(cast(BinaryIO, pipe), _NAME, raw)
    except InputError as error:
        raise InputError(
            f"{error} A pipe takes WAV (`-f wav` in ffmpeg), or audio with no header if you give "
            "--raw-rate and --raw-channels."
        ) from None
    try:
        has = f"{_NAME} has {decoder.channels} channels"
        columns = picked(settings.channels, decoder.channels, has)
        yield from decoder.pieces(pick=lambda samples: samples.take(columns, axis=1))
    finally:
        decoder.close()
