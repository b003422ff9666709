"""Opens a file with FFmpeg, safely, and gives the decoded frames of one track with their times."""

from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

import av
from av.stream import Discard, Disposition

from srr.errors import InputError
from streamer.sources import wav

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
_MAX_FAILED_READS = 10_000
MAX_GAP = 3600
"""Seconds. A longer jump in a file's times is a broken time, not lost audio."""


class Container:
    """An open audio or video file. `name` is for error messages."""

    def __init__(self, file: BinaryIO, name: str, raw: Raw | None = None) -> None:
        self.name = name
        extent = wav.measure(file) if file.seekable() else None
        options = {"format_whitelist": _FORMATS, "protocol_whitelist": "none", "fflags": "-genpts"}
        if not file.seekable():
            # Start at once, and never believe the length that a streamed header guesses.
            options |= {"probesize": "4096", "max_probe_packets": "1", "ignore_length": "1"}
        elif extent:
            options |= {"ignore_length": str(int(extent.to_the_end)), "max_probe_packets": "1"}
        if raw:
            encoding, rate, channels = raw
            options |= {"format_whitelist": encoding, "sample_rate": str(rate)}
            options |= {"ch_layout": f"{channels}C"}
        self._file, self._options = file, options
        self._av = self._open(raw[0] if raw else None, options)
        self._format = self._av.format.name.split(",")[0]
        self._seconds = extent.seconds if extent else None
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
        try:
            return av.open(
                _Nameless(self._file),
                "r",
                kind,
                container_options=options,
                metadata_errors="replace",
            )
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
        if self._seconds is not None:
            return self._seconds
        if stream.duration and stream.time_base:
            start = float((stream.start_time or 0) * stream.time_base) - self._origin
            return max(start, 0) + float(stream.duration * stream.time_base)
        return self._av.duration / av.time_base if self._av.duration else None

    @property
    def knows_duration(self) -> bool:
        """Whether the duration is counted by the file's writer, and not estimated."""
        return self._format in ("flac", "mov")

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
            with suppress(av.FFmpegError):  # then it is read from its start
                self._av.seek(round((self._origin + start - 1) / tick), stream=stream)
        by_bytes = _ByteClock(stream.rate) if self._format in _UNSTAMPED else None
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
                if by_bytes:
                    if frame.rate != by_bytes.rate and damaged:
                        continue  # noise that happens to look like a frame
                    time = by_bytes.time(packet, frame, time)
                yield frame, time, damaged
                damaged = False

    def _packets(self, stream: av.AudioStream) -> Iterator["av.Packet[av.AudioStream] | None"]:
        """The track's packets, with None for each place where the file cannot be read."""
        for _ in range(_MAX_FAILED_READS):
            try:
                yield from self._av.demux(stream)
                return
            except av.FFmpegError:
                yield None

    def close(self) -> None:
        self._av.close()


class _Nameless:
    """A file without its name, so that FFmpeg judges it by its content alone."""

    def __init__(self, file: BinaryIO) -> None:
        self.read, self._file = file.read, file

    def seekable(self) -> bool:
        return self._file.seekable()

    def tell(self) -> int:
        return self._file.tell()

    def seek(self, offset: int, whence: int) -> int:
        try:
            return self._file.seek(offset, whence)
        except (OSError, ValueError):  # a damaged index points outside any file
            return -1


class _ByteClock:
    """Times for bare frames. Bytes that were skipped count at the bit rate so far."""

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._now: float | None = None
        self._next_byte = 0
        self._bytes, self._seconds = 0, 0.0

    def time(
        self, packet: "av.Packet[av.AudioStream]", frame: av.AudioFrame, stamp: float | None
    ) -> float:
        time = (stamp or 0.0) if self._now is None else self._now
        if packet.pos is not None:
            if self._bytes:
                time += max(packet.pos - self._next_byte, 0) * self._seconds / self._bytes
            self._next_byte = packet.pos + packet.size
        seconds = frame.samples / frame.rate
        self._now = time + seconds
        self._bytes += packet.size
        self._seconds += seconds
        return time
