"""Reads several tracks side by side, on the meeting's clock."""

from collections import defaultdict
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import NamedTuple

import numpy as np

from srr.alignment.lag import Clock
from srr.clock import SAMPLE_RATE
from srr.errors import InputError
from srr.frames import Samples
from streamer.sources.media.decoding import Damage, Decoder, Pick
from streamer.sources.media.tracks import AudioTrack
from streamer.sources.media.view import shielded


class Route(NamedTuple):
    """An entry of a channel map: a track's channel, or with None their mix, and where it goes."""

    track: AudioTrack
    channel: int | None
    column: int
    clock: Clock = Clock()


def read(
    routes: Sequence[Route],
    size: int,
    start: float = 0,
    width: int = 0,
    damage: list[tuple[Damage, list[int]]] | None = None,
) -> Generator[Samples]:
    """Blocks shaped (`size`, columns) from second `start`. The last ends with the longest track.

    Tracks in one column are added, and where there is none it is NaN. Each track's damage so far,
    and its columns, are put in `damage`.
    """
    shape = size, width or max(route.column for route in routes) + 1
    by_track = defaultdict(list)
    for route in routes:
        by_track[route.track, route.clock, route.channel is None].append(route)
    adds = len({route.column for route in routes}) < len(routes)
    with ExitStack() as opened:
        readers = [_TrackReader(own, start, opened, adds) for own in by_track.values()]
        if damage is not None:
            damage += [(reader.decoder.damage, reader.columns) for reader in readers]
        filled = size
        while filled == size:
            block = np.full(shape, np.nan, np.float32)
            if filled := shielded(partial(_fill, block, readers)):
                yield block[:filled]


def check_not_bass(route: Route) -> None:
    """Refuse a channel of which a surround codec has kept only the bass."""
    if route.channel is not None and route.channel == route.track.bass_channel:
        with closing(read([Route(route.track, route.channel, 0)], 10 * SAMPLE_RATE)) as blocks:
            sound = next((x for x in map(np.nan_to_num, blocks) if x.any()), np.zeros((2, 1)))
        if np.diff(sound, axis=0).std() < sound.std() / 12:
            raise InputError(
                f"{route.track.item.shown} is coded as surround sound, which kept only the bass of "
                f"channel {route.channel + 1}. Export it as FLAC, or choose others with --channels."
            )


def _fill(block: Samples, readers: list[_TrackReader]) -> int:
    return max(reader.fill(block) for reader in readers)


class _TrackReader:
    """Copies one track's samples into successive blocks."""

    def __init__(self, routes: list[Route], start: float, opened: ExitStack, adds: bool) -> None:
        track, _, _, clock = routes[0]
        file = opened.enter_context(track.item.fetch().open("rb"))
        self.decoder = Decoder(file, track.item.shown, track=track.index)
        opened.callback(self.decoder.close)
        self.columns, self._adds = [route.column for route in routes], adds
        self._wait = max(round((clock.start - start) * SAMPLE_RATE), 0)
        self._pieces = self.decoder.pieces(max(start - clock.start, 0), _pick(routes), clock.drift)
        self._piece: Samples = np.zeros((0, 0), np.float32)

    def fill(self, block: Samples) -> int:
        """Write the next samples into the block, and say how far the track reaches."""
        at = min(self._wait, len(block))
        self._wait -= at
        while at < len(block):
            if not len(self._piece):
                if (piece := next(self._pieces, None)) is None:
                    break
                self._piece = piece
            count = min(len(self._piece), len(block) - at)
            piece, self._piece = self._piece[:count], self._piece[count:]
            if self._adds:
                for column, new in zip(self.columns, piece.T, strict=False):
                    old = block[at : at + count, column]
                    old[:] = np.where(np.isnan(old), new, old + np.nan_to_num(new))
            else:
                block[at : at + count, _indexer(self.columns)] = piece
            at += count
        return at


def _indexer(numbers: Sequence[int]) -> slice | list[int]:
    """A slice where one will do, since numpy copies those several times faster."""
    span = range(numbers[0], numbers[-1] + 1)
    return slice(span.start, span.stop) if list(span) == list(numbers) else list(numbers)


def _pick(routes: list[Route]) -> Pick | None:
    if not (channels := [route.channel for route in routes if route.channel is not None]):
        return _Downmix() if routes[0].track.channels > 1 else None
    return lambda samples: samples[:, _indexer(channels)]


class _Downmix:
    """The mean of a track's channels. One that is wired in reverse would cancel, so is turned."""

    def __init__(self) -> None:
        self._agreement = np.zeros(1)

    def __call__(self, samples: Samples) -> Samples:
        self._agreement = self._agreement + np.nan_to_num(samples[:, 0] @ samples)
        weights = np.where(self._agreement < 0, -1, 1) / samples.shape[1]
        return np.asarray(samples @ weights.astype(np.float32))[:, None]
