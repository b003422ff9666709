"""Where a WAV file's audio really ends.

A recorder that was killed leaves a length of zero, or an old one. Past 4 GiB the length wraps
around. But bytes after a true length are tags, and must not be played.
"""

import os
import struct
from typing import BinaryIO, NamedTuple

from srr.settings import MAX_HOURS

_MAX_CHUNKS = 1000
_OPEN = b"\xff" * 4  # the length of a stream, which FFmpeg reads to its end
_PLACEHOLDERS = (2**30, 2**31, 2**32)  # a recorder that cannot know the length writes about these
_BARE_TAGS = (b"ID3", b"TAG", b"APETAGEX")


class Extent(NamedTuple):
    seconds: float | None
    """How much audio the file really holds."""
    end: int
    """The byte after the audio."""
    repair: tuple[int, bytes]
    """A place in the header, and what to read there so that the audio runs up to `end`."""
    stated: float | None = None
    """The seconds that the header claims, unless it holds a placeholder."""


def measure(file: BinaryIO) -> Extent | None:
    """The extent of a seekable file's audio, or None if it is not a WAV file."""
    size = file.seek(0, os.SEEK_END)
    head = _read(file, 0, 12)
    if head[:4] not in (b"RIFF", b"RF64", b"BW64") or head[8:] != b"WAVE":
        return None
    at, long_length_at, bytes_per_second = 12, 0, 0
    for _ in range(_MAX_CHUNKS):
        name, length = struct.unpack("<4sI", _read(file, at, 8))
        at += 8
        if name == b"ds64" and head[:4] != b"RIFF":
            long_length_at = at + 8
        elif name == b"fmt ":
            codec, channels, rate, bits = struct.unpack("<HHI6xH", _read(file, at, 16))
            is_plain = codec in (1, 3, 0xFFFE)  # integers, floats, or either in the extensible form
            bytes_per_second = rate * channels * ((bits + 7) // 8) if is_plain else 0
        elif name == b"data":
            if long_length_at:
                (length,) = struct.unpack("<Q", _read(file, long_length_at, 8))
            is_true = length > 0 and _only_tags_follow(file, at + length, size)
            held = length if is_true else max(size - at, 0)
            repair = (
                (long_length_at, struct.pack("<Q", held)) if long_length_at else (at - 4, _OPEN)
            )
            if not bytes_per_second:
                return Extent(None, at + held, repair)
            seconds, stated = held / bytes_per_second, length / bytes_per_second
            is_placeholder = any(abs(length - size) <= 2**17 for size in _PLACEHOLDERS)
            is_unknown = is_placeholder or stated > MAX_HOURS * 3600
            return Extent(seconds, at + held, repair, None if is_unknown else stated)
        at += length + length % 2
        if at >= size:
            break
    return Extent(0, min(at, size, _MAX_CHUNKS * 8), (0, b""))


def _only_tags_follow(file: BinaryIO, end: int, size: int) -> bool:
    if end >= size - 1:
        return end <= size
    for at in {end, end + end % 2}:  # not every writer pads an odd length
        head = _read(file, at, 8)
        name, length = struct.unpack("<4sI", head)
        is_chunk = name.rstrip().replace(b"_", b"").isalnum() and at + 8 + length <= size
        if is_chunk or head.startswith(_BARE_TAGS):
            return True
    return False


def _read(file: BinaryIO, at: int, count: int) -> bytes:
    file.seek(at)
    return file.read(count).ljust(count, b"\0")
