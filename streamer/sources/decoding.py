"""Audio files and pipes, decoded by FFmpeg into 16 kHz samples."""

from collections.abc import Iterator
from typing import BinaryIO

import av
import numpy as np
import soxr

from srr.clock import SAMPLE_RATE
from srr.errors import InputError
from srr.frames import Samples


class Decoder:
    """The audio of an open file, which need not be seekable. `name` is for error messages."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        try:
            self._container = av.open(file, "r")
            self._stream = self._container.streams.audio[0]
        except (av.FFmpegError, IndexError):
            raise InputError(f"{name} is not audio. Give a recording.") from None
        self.channels = self._stream.channels
        self.duration = (self._container.duration or 0) / 1e6

    def pieces(self) -> Iterator[Samples]:
        """The samples, shaped (samples, channels), as they are decoded."""
        to_float = av.AudioResampler(format="flt")
        resampler = soxr.ResampleStream(self._stream.rate, SAMPLE_RATE, self.channels)
        for frame in self._container.decode(self._stream):
            for packed in to_float.resample(frame):
                yield resampler.resample_chunk(packed.to_ndarray().reshape(-1, self.channels))
        yield resampler.resample_chunk(np.zeros((0, self.channels), np.float32), last=True)

    def close(self) -> None:
        self._container.close()
