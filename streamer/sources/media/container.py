"""Opens a file with FFmpeg, safely, and gives the decoded frames of one track with their times."""

import math
import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import BinaryIO, NamedTuple, cast

import av
from av.error import UnusedOptionWarning
from av.stream import Discard, Disposition, Stream

from srr.errors import InputError
from streamer.sources.media.view import View, shielded
from streamer.text import printable

Raw = tuple[str, int, int]
"""Audio with no header: FFmpeg's name for its encoding, its rate and its channels."""

# No playlist, script or stream description is listed, and no protocol is allowed: a file can
# never make FFmpeg open another file or a URL.
_FORMATS = (
    "wav,w64,aiff,caf,au,nistsphere,flac,wv,ogg,mp3,aac,ac3,eac3,"
    "mov,matroska,avi,asf,flv,mpeg,mpegts,mxf,nut"
)
_UNSTAMPED = ("mp3", "aac", "ac3", "eac3")  # bare frames, which carry no times
_SPARSE = ("mov", "matroska", "ogg")  # their writers may leave out the packets of a silence
_FRAMING = 300  # bytes between two packets of an intact file: an Ogg page's header is the longest
_OWN_TIMELINE = ("mov", "matroska")  # their time 0 is the start, wherever the audio begins
_NO_CHECKSUMS = ("matroska", "mpegts")  # damage can make a time that is past their end
_MAX_FAILED_READS = 10_000
_MAX_HEAD = 128 << 20  # bytes before the first audio: tags, pictures and the index
_MAX_JUNK = 32 << 20  # bytes between two packets, in a file that holds nothing else
_MAX_GAP = 3600  # seconds: a longer jump is a broken time, unless the file's length allows it

# The format is not known before a file is opened, so every demuxer is given WAV's options too.
warnings.filterwarnings("ignore", category=UnusedOptionWarning, module=__name__)


class Decoded(NamedTuple):
    """A decoded frame, and where it lies."""

    frame: av.AudioFrame
    time: float | None
    """Seconds into the file, if it says."""
    follows_damage: bool


class Container:
    """An open audio or video file. `name` is for error messages."""

    def __init__(self, file: BinaryIO, name: str, raw: Raw | None = None) -> None:
        self.name = name
        self._file = View(file)
        options = {"format_whitelist": _FORMATS, "protocol_whitelist": "none", "fflags": "-genpts"}
        if not file.seekable():
            # Start at once, and never believe the length that a streamed header guesses.
            options |= {"probesize": "4096", "max_probe_packets": "1"}
            options |= {} if raw else {"ignore_length": "1"}
        elif self._file.extent:
            # PCM is PCM: no search for other codecs in it, and no need for small packets.
            options |= {"max_probe_packets": "1", "max_size": str(1 << 17)}
        if raw:
            encoding, rate, channels = raw
            options |= {"format_whitelist": encoding, "sample_rate": str(rate)}
            options |= {"ch_layout": f"{channels}C"}
        self._av = self._open(raw[0] if raw else None, options)
        self._format = self._av.format.name.split(",")[0]
        self.has_video = any(
            Disposition.attached_pic not in stream.disposition for stream in self._av.streams.video
        )
        start = (self._av.start_time or 0) / av.time_base
        has_timeline = self._format in _OWN_TIMELINE and start < _MAX_GAP
        self._origin = 0.0 if has_timeline else start
        length = (self._av.duration or 0) / av.time_base
        self.max_gap = max(_MAX_GAP, length if has_timeline else 0)
        """The longest jump in the file's times that is believed, in seconds."""
        self.is_sparse = self._format in _SPARSE
        """Whether a gap between intact packets is silence."""
        self.has_times = self._format not in _UNSTAMPED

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
        tags = _tags(self.tracks[track].metadata)
        return tags.get("title") or tags.get("name", "")

    @property
    def recorded(self) -> datetime | None:
        """When the recording began, by its tags: a video's or an M4A's, or a broadcast WAV's."""
        tags = _tags(self._av.metadata)
        day, time = tags.get("date", ""), tags.get("creation_time", "")
        for text in (time, f"{day.replace(':', '-')} {time.replace('-', ':')}", day):
            with suppress(ValueError, OverflowError):
                if (date := datetime.fromisoformat(text)).year > 1980:  # not an unset clock
                    return date.astimezone()
        return None

    def timecode(self, track: int) -> float | None:
        """The second of the day at which a broadcast WAV starts."""
        samples = _tags(self._av.metadata).get("time_reference", "")
        return int(samples) / self.tracks[track].cctx.rate if samples.isdecimal() else None

    def bass_channel(self, track: int) -> int | None:
        """The channel that a lossy surround codec takes for low-frequency effects."""
        codec = self.tracks[track].cctx
        names = [channel.name for channel in codec.layout.channels]
        return names.index("LFE") if "LFE" in names and not codec.codec.lossless else None

    def duration(self, track: int) -> float | None:
        """The second at which a track ends, as far as the file tells."""
        stream = self.tracks[track]
        if self._file.extent and self._file.extent.seconds is not None:
            return self._file.extent.seconds
        if self._av.duration_estimation_method == "bitrate":
            return None  # a guess from the first frames, which a variable rate puts far out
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

    def frames(self, track: int, start: float = 0) -> Iterator[Decoded]:
        """The track's frames, from a little before second `start`."""
        stream = self.tracks[track]
        stream.cctx.options = {"err_detect": "crccheck+explode"}
        stream.cctx.thread_count = 1
        tick = float(stream.time_base or 0)
        if start > 1 and tick:
            self._file.allowance = math.inf
            with suppress(av.FFmpegError):  # then it is read from its start
                self._av.seek(round((self._origin + start - 1) / tick), stream=stream)
        last = (self._format in _NO_CHECKSUMS and self.duration(track)) or math.inf
        rate, damaged = stream.cctx.rate, False
        for packet in self._packets(stream):
            try:
                frames = packet.decode() if packet is not None else None
            except av.FFmpegError:
                frames = None
            if frames is None:
                damaged = True
                continue
            for frame in frames:
                time = None if frame.pts is None else frame.pts * tick - self._origin
                if time is not None and time > last + 1:
                    time = None
                if damaged and not self.has_times and frame.rate != rate:
                    continue  # noise that happens to look like a frame
                yield Decoded(frame, time, damaged)
                damaged = False

    def _packets(self, stream: av.AudioStream) -> Iterator[av.Packet[av.AudioStream] | None]:
        """The track's packets, with None for each place where the file cannot be read."""
        is_alone = len(self.tracks) == 1 and not self.has_video
        allowance = self._file.allowance = _MAX_JUNK if is_alone else math.inf
        # These demuxers pass over damage without an error, so every byte has to be accounted for.
        counts_bytes = self._format in ("matroska", "ogg")
        wanted: list[int | Stream] = list(self._av.streams) if counts_bytes else [stream]
        for other in self._av.streams:
            other.discard = Discard.default if other in wanted else Discard.all
        next_byte = math.inf
        for _ in range(_MAX_FAILED_READS):
            try:
                for packet in self._av.demux(wanted):
                    if not self.gave_up:
                        self._file.allowance = allowance
                    if counts_bytes:
                        at = packet.pos or 0
                        if at > next_byte + _FRAMING:
                            yield None
                        next_byte = (
                            at if next_byte == math.inf else max(at, next_byte)
                        ) + packet.size
                    if packet.stream_index == stream.index:
                        yield cast("av.Packet[av.AudioStream]", packet)
                return
            except IndexError:  # PyAV, at the end of a file in which damage looked like a new track
                return
            except av.FFmpegError:
                yield None

    def close(self) -> None:
        self._av.close()


def _tags(metadata: dict[str, str]) -> dict[str, str]:
    return {key.lower(): printable(value) for key, value in metadata.items()}
