"""Opens a file with FFmpeg, safely, and gives the decoded frames of one track with their times."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

import av
from av.stream import Discard, Disposition

from srr.errors import InputError
from streamer.sources.view import View, shielded

Raw = tuple[str, int, int]
"""Audio with no header: FFmpeg's name for its encoding, its rate and its channels."""

# No playlist, script or stream description is listed, and no protocol is allowed: a file can
# never make FFmpeg open another file or a URL.
_FORMATS = (
    "wav,w64,aiff,caf,au,nistsphere,flac,wv,ogg,mp3,aac,ac3,eac3,"
    "mov,matroska,avi,asf,flv,mpeg,mpegts,mxf,nut"
)
_UNSTAMPED = ("mp3", "aac", "ac3", "eac3")  # bare frames, which carry no times
_OWN_TIMELINE = ("mov", "matroska")  # their time 0 is the start, wherever the audio begins
_NO_CHECKSUMS = ("matroska", "mpegts")  # damage can make a time that is past their end
_MAX_FAILED_READS = 10_000
_MAX_HEAD = 128 << 20  # bytes before the first audio: tags, pictures and the index
_MAX_JUNK = 32 << 20  # bytes between two packets, in a file that holds nothing else
MAX_GAP = 3600
"""Seconds. A longer jump in a file's times is a broken time, not lost audio."""


class Container:
    """An open audio or video file. `name` is for error messages."""

    def __init__(self, file: BinaryIO, name: str, raw: Raw | None = None) -> None:
        self.name = name
        self._file = View(file)
        options = {"format_whitelist": _FORMATS, "protocol_whitelist": "none", "fflags": "-genpts"}
        if not file.seekable():
            # Start at once, and never believe the length that a streamed header guesses.
            options |= {"probesize": "4096", "max_probe_packets": "1", "ignore_length": "1"}
        elif self._file.extent:
            options |= {"max_probe_packets": "1"}  # PCM is PCM: no search for other codecs in it
        if raw:
            encoding, rate, channels = raw
            options |= {"format_whitelist": encoding, "sample_rate": str(rate)}
            options |= {"ch_layout": f"{channels}C"}
        self._options = options
        self._av = self._open(raw[0] if raw else None, options)
        self._format = self._av.format.name.split(",")[0]
        self.has_video = any(
            Disposition.attached_pic not in stream.disposition for stream in self._av.streams.video
        )
        start = (self._av.start_time or 0) / av.time_base
        self._origin = 0.0 if self._format in _OWN_TIMELINE and start < MAX_GAP else start

    @property
    def tracks(self) -> tuple[av.AudioStream, ...]:
        return self._av.streams.audio

    def _open(self, kind: str | None, options: dict[str, str]) -> av.container.InputContainer:
        if self._file.seekable():
            self._file.seek(0)
        self._file.allowance = _MAX_HEAD
        try:
            return shielded(lambda: av.open(self._file, "r", kind, container_options=options))
        except av.FFmpegError:
            raise InputError(
                f"{self.name} is not audio that srr can read, or its start or index is damaged. "
                "Export it again as WAV, FLAC, MP3, Opus or M4A."
            ) from None

    def title(self, track: int) -> str:
        tags = {key.lower(): value for key, value in self.tracks[track].metadata.items()}
        return tags.get("title") or tags.get("name", "")

    def duration(self, track: int) -> float | None:
        """The second at which a track ends, as far as the file tells."""
        stream = self.tracks[track]
        if self._file.extent and self._file.extent.seconds is not None:
            return self._file.extent.seconds
        if stream.duration and stream.time_base:
            start = float((stream.start_time or 0) * stream.time_base) - self._origin
            return max(start, 0) + float(stream.duration * stream.time_base)
        return self._av.duration / av.time_base if self._av.duration else None

    @property
    def knows_duration(self) -> bool:
        """Whether the duration is counted by the file's writer, and not estimated."""
        return self._format in ("flac", "mov")

    def promised(self, track: int) -> float | None:
        """The duration that the file's writer counted. A file that is cut off is shorter."""
        if self._file.extent:
            return self._file.extent.stated
        return self.duration(track) if self.knows_duration else None

    @property
    def gave_up(self) -> bool:
        """Whether reading stopped in a long stretch with no audio."""
        return self._file.allowance <= 0

    def frames(
        self, track: int, start: float = 0
    ) -> Iterator[tuple[av.AudioFrame, float | None, bool]]:
        """Each frame from before `start` on, its time if known, and whether damage precedes it."""
        if self._format == "aac" and self._file.seekable() and start <= 1:
            self._av.close()  # its parser, which seeking needs, hides where each frame lies
            self._av = self._open("aac", self._options | {"fflags": "-genpts+noparse"})
        stream = self.tracks[track]
        for other in self._av.streams:
            other.discard = Discard.default if other is stream else Discard.all
        stream.codec_context.options = {"err_detect": "crccheck+explode"}
        stream.codec_context.thread_count = 1
        tick = float(stream.time_base or 0)
        if start > 1 and tick:
            self._file.allowance = math.inf
            with suppress(av.FFmpegError):  # then it is read from its start
                self._av.seek(round((self._origin + start - 1) / tick), stream=stream)
        by_bytes = _ByteClock(stream.rate) if self._format in _UNSTAMPED else None
        last = (self._format in _NO_CHECKSUMS and self.duration(track)) or math.inf
        damaged = False
        for packet in self._packets(stream):
            try:
                frames = packet.decode() if packet is not None else None
            except av.FFmpegError:
                frames = None
            if frames is None:
                damaged = True
                continue
            for frame in frames:
                assert isinstance(frame, av.AudioFrame) and packet is not None
                time = None if frame.pts is None else frame.pts * tick - self._origin
                if time is not None and time > last + 1:
                    time = None
                if by_bytes:
                    if frame.rate != by_bytes.rate and damaged:
                        continue  # noise that happens to look like a frame
                    time = by_bytes.time(packet, frame, time)
                yield frame, time, damaged
                damaged = False

    def _packets(self, stream: av.AudioStream) -> Iterator[av.Packet[av.AudioStream] | None]:
        """The track's packets, with None for each place where the file cannot be read."""
        is_alone = len(self.tracks) == 1 and not self.has_video
        allowance = self._file.allowance = _MAX_JUNK if is_alone else math.inf
        for _ in range(_MAX_FAILED_READS):
            try:
                for packet in self._av.demux(stream):
                    if not self.gave_up:
                        self._file.allowance = allowance
                    yield packet
                return
            except IndexError:  # PyAV, at the end of a file in which damage looked like a new track
                return
            except av.FFmpegError:
                yield None

    def close(self) -> None:
        self._av.close()


class _ByteClock:
    """Times for bare frames. Skipped bytes count as frames of the usual size so far."""

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._now: float | None = None
        self._next_byte = 0
        self._bytes = self._frames = 0

    def time(
        self, packet: av.Packet[av.AudioStream], frame: av.AudioFrame, stamp: float | None
    ) -> float:
        time = (stamp or 0.0) if self._now is None else self._now
        seconds = frame.samples / frame.rate
        if packet.pos is not None:
            if self._frames and packet.pos > self._next_byte:
                time += seconds * round((packet.pos - self._next_byte) * self._frames / self._bytes)
            self._next_byte = packet.pos + packet.size
        self._now = time + seconds
        self._bytes += packet.size or 1
        self._frames += 1
        return time
