"""From a source to the frames that training reads."""

import pickle
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing

import numpy as np

from srr.frames import Frames, unheard
from streamer.blocks import Gap
from streamer.meeting.front_end import front_end_for
from streamer.settings import Settings
from streamer.sources.source import Source

_BLOCK_SECONDS = 10


def frames_of(opener: Callable[[], Source]) -> Iterator[Frames]:
    """Open a source, and yield its frames."""
    with closing(opener()) as source:
        yield from source_frames(source)


def source_frames(source: Source) -> Iterator[Frames]:
    """A source's frames, from the same front end as a live meeting's."""
    front_end = front_end_for(source, Settings())
    for block in source.blocks(_BLOCK_SECONDS):
        if isinstance(block, Gap):
            yield from map(front_end.feed, unheard(block.samples, source.channels))
        elif isinstance(block, np.ndarray):
            yield front_end.feed(block)
    yield front_end.finish()


class PackedFrames:
    """A meeting's frames, compressed in memory. Each call yields them from the start."""

    def __init__(self, blocks: Iterable[Frames]) -> None:
        self._blocks = [zlib.compress(pickle.dumps(block), 1) for block in blocks]

    def __call__(self) -> Iterator[Frames]:
        return (pickle.loads(zlib.decompress(block)) for block in self._blocks)
