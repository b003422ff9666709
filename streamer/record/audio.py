"""Kept audio: WAV files that are whole after every block, so that a kill loses nothing."""

import struct
from pathlib import Path

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.frames import Samples
from streamer.record.folder import AUDIO, MIX, open_private

HEADER_BYTES = 80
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
    """Each block goes to its own place in time. What is never written reads as silence."""

    def __init__(self, path: Path, channels: int) -> None:
        self._file = open_private(path, "r+b" if path.exists() else "xb", buffering=0)
        self._channels = channels
        self.length = max(self._file.seek(0, 2) - HEADER_BYTES, 0) // (2 * channels)
        self.extend(self.length)

    def write(self, position: int, samples: Samples) -> None:
        self._put(self._offset(position), pcm(samples))
        self.length = max(self.length, position + len(samples))
        self._put(0, wav_header(self.length, self._channels))

    def extend(self, length: int) -> None:
        """Add silence, which takes no room on most file systems."""
        if length >= self.length:
            self._file.truncate(self._offset(length))
            self.length = length
            self._put(0, wav_header(length, self._channels))

    def close(self) -> None:
        self._file.close()

    def _offset(self, position: int) -> int:
        return HEADER_BYTES + position * 2 * self._channels

    def _put(self, offset: int, data: bytes) -> None:
        self._file.seek(offset)
        while data:
            data = data[self._file.write(data) :]


class KeptAudio:
    """A channel for each person, to analyse again, and their mix, for a browser to play."""

    def __init__(self, folder: Path, people: int) -> None:
        self._channels = GrowingWav(folder / AUDIO, people)
        self._mix = GrowingWav(folder / MIX, 1)
        self.trouble: OSError | None = None
        """Why the latest block was not kept."""

    @property
    def length(self) -> int:
        return self._channels.length

    def keep(self, position: int, samples: Samples, left_out: list[int]) -> None:
        samples = np.where(np.isnan(samples), 0, samples)
        samples[:, left_out] = 0
        try:
            if samples.any():
                self._channels.write(position, samples)
                self._mix.write(position, samples.sum(axis=1))
                self.trouble = None
            else:
                self._channels.extend(position + len(samples))
                self._mix.extend(position + len(samples))
        except OSError as error:
            self.trouble = error.with_traceback(None)

    def close(self) -> None:
        self._channels.close()
        self._mix.close()
