"""The simulated meeting of `srr demo`."""

from collections.abc import Iterator

from srr.clock import SAMPLE_RATE
from srr.frames import Samples
from srr.roster import lettered
from srr.simulation import demo
from streamer.blocks import Block
from streamer.sources.source import Source


class DemoSource(Source):
    def __init__(self) -> None:
        self.title = "Demo meeting"
        self.mode = "simulated"
        self.speakers = lettered(demo.PEOPLE)
        self.duration = demo.DURATION

    def blocks(self, seconds: float) -> Iterator[Block]:
        step = round(seconds * SAMPLE_RATE)
        for piece in demo.headsets():
            for first in range(0, len(piece), step):
                yield piece[first : first + step]

    @property
    def audible(self) -> bool:
        return True

    def read(self, start: float, seconds: float) -> Samples:
        return demo.voices(start, seconds)
