"""Reads several tracks side by side, on the meeting's clock."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.frames import Samples
from streamer.sources.decoding import Damage, Decoder, Pick
from streamer.sources.files.tracks import AudioTrack
from streamer.sources.view import shielded


@dataclass(frozen=True, slots=True)
class Strand:
    """A track, and the columns of a block that it fills."""

    track: AudioTrack
    columns: tuple[int, ...]
    channels: tuple[int, ...] | None = None
    """The channel for each column. None mixes the track down to one."""
    offset: float = 0.0
    """The second of the meeting at which the file starts."""


class Braid:
    """The strands from second `start` on. Columns that nothing fills are NaN."""

    def __init__(self, strands: Sequence[Strand], width: int, start: float = 0) -> None:
        self._width = width
        with ExitStack() as opened:
            self._readers = [_Reader(strand, start, opened) for strand in strands]
            self._opened = opened.pop_all()

    @property
    def damage(self) -> list[Damage]:
        return [reader.decoder.damage for reader in self._readers]

    def blocks(self, size: int) -> Iterator[Samples]:
        """Blocks of `size` samples; the last ends with the longest strand."""
        while True:
            block = np.full((size, self._width), np.nan, np.float32)
            filled = shielded(partial(self._fill, block))
            if filled:
                yield block[:filled]
            if filled < size:
                return

    def _fill(self, block: Samples) -> int:
        return max(reader.fill(block) for reader in self._readers)

    def close(self) -> None:
        self._opened.close()


class _Reader:
    def __init__(self, strand: Strand, start: float, opened: ExitStack) -> None:
        item = strand.track.item
        file = opened.enter_context(item.fetch().open("rb"))
        self.decoder = opened.enter_context(
            closing(Decoder(file, item.shown, track=strand.track.index))
        )
        self._columns = _indexer(strand.columns)
        self._wait = max(round((strand.offset - start) * SAMPLE_RATE), 0)
        self._pieces = self.decoder.pieces(max(start - strand.offset, 0), _pick(strand))
        self._piece: Samples = np.zeros((0, 0), np.float32)

    def fill(self, block: Samples) -> int:
        """Write the next samples into the block, and say how far the strand reaches."""
        at = min(self._wait, len(block))
        self._wait -= at
        while at < len(block):
            if not len(self._piece):
                if (piece := next(self._pieces, None)) is None:
                    break
                self._piece = piece
            count = min(len(self._piece), len(block) - at)
            block[at : at + count, self._columns] = self._piece[:count]
            self._piece = self._piece[count:]
            at += count
        return at


def _indexer(numbers: Sequence[int]) -> slice | list[int]:
    """A slice where one will do, since numpy copies those several times faster."""
    span = range(numbers[0], numbers[-1] + 1)
    return slice(span.start, span.stop) if list(span) == list(numbers) else list(numbers)


def _pick(strand: Strand) -> Pick | None:
    if strand.channels is None:
        return _Downmix() if strand.track.channels > 1 else None
    channels = _indexer(strand.channels)
    return lambda samples: samples[:, channels]


class _Downmix:
    """The mean of a track's channels. One that is wired in reverse would cancel, so is turned."""

    def __init__(self) -> None:
        self._agreement = np.zeros(1)

    def __call__(self, samples: Samples) -> Samples:
        self._agreement = self._agreement + np.nan_to_num(samples[:, 0] @ samples)
        weights = np.where(self._agreement < 0, -1, 1) / samples.shape[1]
        return np.asarray(samples @ weights.astype(np.float32))[:, None]
