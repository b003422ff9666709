"""Kept audio: WAV files that are whole after every block, so that a kill loses nothing."""

import struct
from itertools import pairwise
from pathlib import Path

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.frames import Samples, mixed
from streamer.record.folder import AUDIO, LATE_AUDIO, MIX, open_private
from streamer.record.silencing import LeftOut, Silencer

HEADER_BYTES = 80
_CHANNELS_AT = 58
_RIFF_LIMIT = 0xFFFFFFFF


def wav_header(samples: int, channels: int) -> bytes:
    """For 16-bit audio. Past 4 GiB it is RF64, whose sizes go where the JUNK chunk was."""
    width = 2 * channels
    data = samples * width
    riff = data + HEADER_BYTES - 8
    if riff < _RIFF_LIMIT:
        start = struct.pack("<4sI4s4sI28x", b"RIFF", riff, b"WAVE", b"JUNK", 28)
    else:
        start = struct.pack("<4sI4s", b"RF64", _RIFF_LIMIT, b"WAVE")
        start += struct.pack("<4sIQQQI", b"ds64", 28, riff, data, samples, 0)
        data = _RIFF_LIMIT
    form = struct.pack("<IHHIIHH", 16, 1, channels, SAMPLE_RATE, SAMPLE_RATE * width, width, 16)
    return start + b"fmt " + form + struct.pack("<4sI", b"data", data)


def pcm(samples: Samples) -> bytes:
    """As 16-bit integers, with silence for what was not heard."""
    scaled: Samples = np.rint(
        np.where(np.isnan(samples), 0, samples.clip(-1, 32767 / 32768)) * 32768
    )
    return scaled.astype("<i2").tobytes()


class GrowingWav:
    """A 16-bit WAV file that is written by position. What is never written reads as silence.

    `channels` counts for a new file; one that exists keeps its own.
    """

    def __init__(self, path: Path, channels: int) -> None:
        self._file = open_private(path, "r+b" if path.exists() else "xb", buffering=0)
        header = self._file.read(HEADER_BYTES) if self._file.readable() else b""
        if len(header) == HEADER_BYTES:
            (channels,) = struct.unpack_from("<H", header, _CHANNELS_AT)
        self.channels = channels
        self.length = max(self._file.seek(0, 2) - HEADER_BYTES, 0) // (2 * channels)
        self.extend(self.length)

    def write(self, position: int, samples: Samples) -> None:
        self._put(self._offset(position), pcm(samples))
        self.length = max(self.length, position + len(samples))
        self._put(0, wav_header(self.length, self.channels))

    def extend(self, length: int) -> None:
        """Add silence, which takes no room on most file systems."""
        if length >= self.length:
            self._file.truncate(self._offset(length))
            self.length = length
            self._put(0, wav_header(length, self.channels))

    def close(self) -> None:
        self._file.close()

    def _offset(self, position: int) -> int:
        return HEADER_BYTES + position * 2 * self.channels

    def _put(self, offset: int, data: bytes) -> None:
        self._file.seek(offset)
        while data:
            data = data[self._file.write(data) :]


class KeptAudio:
    """The meeting's channels, to analyse again, and their mix, for a browser to play.

    A WAV file cannot grow wider, so a channel that opens after the start gets a file of its own.
    """

    def __init__(self, folder: Path, position: int = 0) -> None:
        """`position` is the meeting's sample at which the next block starts."""
        self.silencer = Silencer(position)
        self.trouble: OSError | None = None
        """Why the latest block was not kept."""
        self._folder = folder
        self._mix = GrowingWav(folder / MIX, 1)
        self._files: list[GrowingWav] = []

    @property
    def length(self) -> int:
        return self._mix.length

    def keep(self, samples: Samples, left_out: LeftOut, *, last: bool = False) -> None:
        """Store the next samples, shaped (samples, channels), without the voices left out."""
        position = self.silencer.position
        samples = self.silencer.release(samples, left_out, last=last)
        try:
            self._open(samples.shape[1], position)
            edges = np.cumsum([0, *(file.channels for file in self._files)])
            parts = [samples[:, first:end] for first, end in pairwise(edges)]
            for file, part in zip([*self._files, self._mix], [*parts, mixed(samples)], strict=True):
                if part.any():
                    file.write(position, part)
                    self.trouble = None
                else:
                    file.extend(position + len(part))
        except OSError as error:
            self.trouble = error.with_traceback(None)

    def close(self) -> None:
        for file in (*self._files, self._mix):
            file.close()

    def _open(self, channels: int, position: int) -> None:
        while (stored := sum(file.channels for file in self._files)) < channels:
            first = not stored and (position == 0 or (self._folder / AUDIO).exists())
            name = AUDIO if first else LATE_AUDIO.format(stored + 1)
            self._files.append(GrowingWav(self._folder / name, channels if first else 1))
