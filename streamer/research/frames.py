"""From a source to the frames that training reads."""

from collections.abc import Callable, Iterator
from contextlib import closing

from srr.events import Notice
from srr.frames import Frames, unheard
from srr.hearing import Hearing
from streamer.blocks import Gap
from streamer.sources.source import Source

_BLOCK_SECONDS = 10


def frames_of(opener: Callable[[], Source]) -> Iterator[Frames]:
    """Audio goes through the same front end as a live meeting's."""
    with closing(opener()) as source:
        people = len(source.speakers)
        hearing = Hearing(people)
        for block in source.blocks(_BLOCK_SECONDS):
            if isinstance(block, Gap):
                yield from map(hearing.feed, unheard(block.samples, people))
            elif not isinstance(block, Notice):
                yield block if isinstance(block, Frames) else hearing.feed(block)
        yield hearing.finish()
