"""A meeting from audio files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from srr.analysis.people import check_count, lettered
from srr.clock import SAMPLE_RATE
from srr.events import Track
from streamer.sources.decoding import Decoder
from streamer.sources.source import Block, Source


class Recording(Source):
    def __init__(self, paths: Sequence[Path]) -> None:
        self._decoders = [Decoder(path.open("rb"), str(path)) for path in paths]
        people = len(paths) if len(paths) > 1 else self._decoders[0].channels
        check_count(people, str(paths[0]))
        self.participants = lettered(people, [p.stem for p in paths] if len(paths) > 1 else ())
        self.title, self.mode = paths[0].stem, "replay"
        self.duration = max(decoder.duration for decoder in self._decoders)
        self.tracks = [Track(str(path.resolve())) for path in paths]

    def blocks(self, seconds: float) -> Iterator[Block]:
        size = round(seconds * SAMPLE_RATE)
        streams = [decoder.pieces() for decoder in self._decoders]
        held = [np.zeros((0, d.channels), np.float32) for d in self._decoders]
        while True:
            for i, stream in enumerate(streams):
                parts = [held[i]]
                while sum(map(len, parts)) < size and (p := next(stream, None)) is not None:
                    parts.append(p)
                held[i] = np.concatenate(parts) if len(parts) > 1 else parts[0]
            count = min(size, max(map(len, held)))
            if not count:
                return
            block = np.full((count, len(self.participants)), np.nan, np.float32)
            for i, samples in enumerate(held):
                if len(held) == 1:
                    block[:] = samples[:count]
                else:
                    block[: len(samples), i] = samples[:count].mean(axis=1)
                held[i] = samples[count:]
            yield block
