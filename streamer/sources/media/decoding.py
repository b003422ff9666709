"""One audio track of a file or pipe, as 16 kHz samples on a true clock."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO

import av
import numpy as np
import soxr
from av.audio.fifo import AudioFifo

from srr.clock import SAMPLE_RATE
from srr.errors import InputError
from srr.events import Notice
from srr.frames import Samples
from srr.settings import MAX_HOURS, MAX_RATE, MIN_RATE
from streamer.settings.capture import MAX_CHANNELS
from streamer.sources.media.container import Container, Raw

Pick = Callable[[Samples], Samples]
"""Chooses or mixes a track's channels. It comes before resampling, which then has less to do."""

_PIECE = 1 << 17  # values converted at a time: enough to hide Python's cost, and fits a CPU cache
_JITTER = 0.05  # seconds by which the times in a sound file may stray
_PAGE = 2  # seconds of audio after damage by which an Ogg file has told its time again
_WILD = 1e6  # times full scale: a float this large is damage


@dataclass(slots=True)
class Damage:
    """What a decoder could not read so far. Times are seconds into the file."""

    is_timed: bool
    """False for bare MP3 or AAC: the length of damage is unknown, and what follows is shifted."""
    places: int = 0
    first: float = 0.0
    seconds: float = 0.0
    cut_at: float | None = None
    """Where the audio ended, if well before the file said it would."""

    def notices(self, participants: list[str]) -> Iterator[Notice]:
        """The warnings that it calls for, about these people."""
        warning = partial(Notice, t=0, level="warning", participants=participants)
        remedy = "Use another copy of the file, if there is one."
        if self.places:
            places = "one place" if self.places == 1 else f"{self.places} places"
            loss = f"{self.seconds:.2f} s were not heard"
            if not self.is_timed:
                loss = "Its format has no times, so what follows may come too early"
            message = f"The file has damage in {places}, from {self.first:.0f} s in. {loss}."
            yield warning(code="lost_audio", message=f"{message} {remedy}")
        if self.cut_at is not None:
            message = f"The file is cut off after {self.cut_at:.0f} s."
            yield warning(code="source", message=f"{message} {remedy}")


class Decoder:
    """Reads an open file, which need not be seekable, once. `name` is for error messages."""

    def __init__(self, file: BinaryIO, name: str, raw: Raw | None = None, track: int = 0) -> None:
        self._container = Container(file, name, raw)
        self._name, self._track = name, track
        self._is_pipe = not file.seekable()
        self.channels = check_track(self._container, track)
        self.damage = Damage(is_timed=self._container.has_times)
        self._gap_value = np.nan  # of the samples before the latest run

    def pieces(
        self, start: float = 0, pick: Pick | None = None, drift: float = 0
    ) -> Iterator[Samples]:
        """The samples from second `start` on, shaped (samples, channels). Damage is NaN.

        `drift` is undone: it is the share by which the file's clock ran fast. Where the pieces are
        cut depends on the file alone.
        """
        pick = pick or (lambda samples: samples)
        width = pick(np.zeros((0, self.channels), np.float32)).shape[1]
        due = round(start * SAMPLE_RATE)
        rate = SAMPLE_RATE / (1 + drift)
        for at, samples in self._placed(start * (1 + drift), pick, width, rate):
            if at > MAX_HOURS * 3600 * SAMPLE_RATE and not self._is_pipe:
                raise too_long(self._name)
            while due < at and len(samples):
                count = min(at - due, _PIECE // width)
                yield np.full((count, width), self._gap_value, np.float32)
                due += count
            if len(samples := samples[max(due - at, 0) :]):
                yield samples
                due += len(samples)

    def _placed(
        self, start: float, pick: Pick, width: int, rate: float
    ) -> Iterator[tuple[int, Samples]]:
        """Pieces with `rate` samples to a second of the file, each after its first's number."""
        container = self._container
        run: _Run | None = None
        end, gap_start, last_damage = 0.0, math.inf, -math.inf
        for frame, time, damaged in self._container.frames(self._track, start):
            if not MIN_RATE <= frame.rate <= MAX_RATE or frame.layout.nb_channels != self.channels:
                continue
            last_damage = end if damaged else last_damage
            ahead = 0.0 if time is None else time - end
            if ahead < -_JITTER:
                if end + ahead >= gap_start:
                    continue  # the last jump was a broken time: wait for the audio to catch up
                gap_start = math.inf  # the file's times have started again
            jumps = (0.002 if damaged else _JITTER) < ahead < container.max_gap
            if run is None:
                is_sane = time is not None and abs(time - start) < container.max_gap + start
                end = time if time and is_sane else 0.0
                run = _Run(frame, end, pick, width, rate)
            elif jumps or not run.fits(frame):
                yield run.take(last=True)
                if jumps:
                    is_silence = container.is_sparse and end > last_damage + _PAGE
                    self._gap_value = 0.0 if is_silence else np.nan
                    if not is_silence:
                        self._note_damage(end, ahead)
                    gap_start, end = end - _JITTER, end + ahead
                run = _Run(frame, end, pick, width, rate)
            elif damaged and not container.has_times:
                self._note_damage(end, 0)
            elif run.waiting * self.channels >= _PIECE:
                yield run.take()
            run.add(frame)
            end += frame.samples / frame.rate
            if self._is_pipe:
                yield run.take()
        if run:
            yield self._trimmed(*run.take(last=True), end, rate)

    def _trimmed(self, at: int, samples: Samples, end: float, rate: float) -> tuple[int, Samples]:
        """The last piece, without the padding that filled the codec's last frame."""
        promised = self._container.promised(self._track)
        if promised:
            if self._container.knows_duration and 0 < end - promised < 0.3:
                samples = samples[: max(round(promised * rate) - at, 0)]
            elif end < promised - 1:
                self.damage.cut_at = end
        elif self._container.gave_up:
            self.damage.cut_at = end
        return at, samples

    def _note_damage(self, at: float, seconds: float) -> None:
        self.damage.first = self.damage.first if self.damage.places else at
        self.damage.places += 1
        self.damage.seconds += seconds

    def close(self) -> None:
        self._container.close()


def check_track(container: Container, track: int) -> int:
    """The track's number of channels, if it is one that can be decoded."""
    name = container.name
    if track >= len(container.tracks):
        raise InputError(f"{name} has no audio track. Give a recording with sound.")
    stream = container.tracks[track].cctx
    if stream is None or not stream.rate or not stream.channels:
        raise InputError(
            f"{name} holds no audio that srr can decode. Export it again as WAV or FLAC."
        )
    if not MIN_RATE <= stream.rate <= MAX_RATE:
        raise InputError(
            f"{name} has a sample rate of {stream.rate} Hz, and srr takes {MIN_RATE} to "
            f"{MAX_RATE} Hz. Export it again at 16 or 48 kHz."
        )
    if stream.channels > MAX_CHANNELS:
        raise InputError(
            f"{name} has {stream.channels} channels, and the limit is {MAX_CHANNELS}. "
            "Export the people's channels alone."
        )
    return stream.channels


def too_long(name: str) -> InputError:
    return InputError(f"{name} is over {MAX_HOURS} hours long. Cut it into its meetings.")


class _Run:
    """Frames that follow each other in one format. FFmpeg gathers them, at little cost a frame."""

    def __init__(
        self, first: av.AudioFrame, time: float, pick: Pick, width: int, rate: float
    ) -> None:
        self._rate, self._format, self._layout = first.rate, first.format.name, first.layout
        self._pick, self._nothing = pick, np.zeros((0, width), np.float32)
        self._at = round(time * rate)
        self._fifo = AudioFifo()
        self._resampler = None
        if self._rate != rate:
            self._resampler = soxr.ResampleStream(self._rate, rate, width)

    @property
    def waiting(self) -> int:
        return self._fifo.samples

    def fits(self, frame: av.AudioFrame) -> bool:
        return (
            frame.rate == self._rate
            and frame.format.name == self._format
            and frame.layout == self._layout
        )

    def add(self, frame: av.AudioFrame) -> None:
        frame.pts = None  # or the queue would insist on times without jitter
        self._fifo.write(frame)

    def take(self, last: bool = False) -> tuple[int, Samples]:
        frame = self._fifo.read()
        samples = self._nothing if frame is None else self._pick(_floats(frame))
        if self._resampler:
            samples = self._resampler.resample_chunk(np.ascontiguousarray(samples), last)
        self._at += len(samples)
        return self._at - len(samples), samples


def _floats(frame: av.AudioFrame) -> Samples:
    """Shaped (samples, channels), with full scale at 1."""
    values = frame.to_ndarray()
    values = values.T if frame.format.is_planar else values.reshape(frame.samples, -1)
    if values.dtype.kind == "f":
        with np.errstate(invalid="ignore"):
            if not -_WILD < values.min() <= values.max() < _WILD:
                values = np.where(np.abs(values) < _WILD, values, np.nan)
        return values.astype(np.float32, copy=False)
    samples = np.multiply(values, np.float32(2.0 ** (1 - 8 * values.itemsize)), dtype=np.float32)
    return samples - np.float32(1) if values.dtype.kind == "u" else samples
