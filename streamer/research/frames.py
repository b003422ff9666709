"""From a source to the frames that training reads."""

from collections.abc import Callable, Iterator
from contextlib import closing

import numpy as np

from srr.frames import Frames, unheard
from streamer.blocks import Gap
from streamer.meeting.front_end import front_end_for
from streamer.settings import Settings
from streamer.sources.source import Source

_BLOCK_SECONDS = 10


def frames_of(opener: Callable[[], Source]) -> Iterator[Frames]:
    """Audio goes through the same front end as a live meeting's."""
    with closing(opener()) as source:
        front_end = front_end_for(source, Settings())
        for block in source.blocks(_BLOCK_SECONDS):
            if isinstance(block, Gap):
                yield from map(front_end.feed, unheard(block.samples, source.channels))
            elif isinstance(block, np.ndarray):
                yield front_end.feed(block)
        yield front_end.finish()
