"""A meeting whose audio is in files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing

import numpy as np

from srr.alignment.lag import Clock
from srr.clock import SAMPLE_RATE
from srr.errors import InputError
from srr.events import Notice, Participant, Track
from srr.frames import Samples
from srr.settings import MAX_HOURS
from streamer.blocks import Block
from streamer.sources.media.decoding import Damage, too_long
from streamer.sources.media.multitrack import Route, read
from streamer.sources.source import Source


class Recording(Source):
    """Files read through a channel map, `routes`, whose column N is speaker N."""

    mode = "replay"

    def __init__(
        self, title: str, speakers: Sequence[Participant], routes: Sequence[Route]
    ) -> None:
        self.title, self.speakers, self.routes = title, speakers, routes
        self.cleanup = ExitStack()
        ends = [_end(route) for route in routes]
        self.duration = None if None in ends else max(end or 0.0 for end in ends)
        files: dict[tuple[str, Clock], list[int]] = defaultdict(list)
        for track, channel, _, clock in routes:
            if track.item.lasting and str(track.item.origin).isprintable():
                files[str(track.item.origin), clock] += [] if channel is None else [channel]
        self.tracks = [
            Track(path, x.start, x.drift, tuple(used)) for (path, x), used in files.items()
        ]

    def blocks(self, seconds: float) -> Iterator[Block]:
        if self.plan and (summary := self.plan.summary()):
            yield Notice(t=0, code="source", level="info", message=summary, participants=[])
        damage: list[tuple[Damage, list[int]]] = []
        yield from read(self.routes, _samples(seconds), 0, len(self.speakers), damage)
        for found, columns in damage:
            yield from found.notices([self.speakers[column].id for column in columns])

    @property
    def audible(self) -> bool:
        return True

    def read(self, start: float, seconds: float) -> Samples:
        with closing(read(self.routes, _samples(seconds), start, len(self.speakers))) as blocks:
            return next(blocks, np.zeros((0, len(self.speakers)), np.float32))

    def close(self) -> None:
        self.cleanup.close()


def _samples(seconds: float) -> int:
    return max(round(seconds * SAMPLE_RATE), 1)


def _end(route: Route) -> float | None:
    """The second of the meeting at which a track ends, if its file tells."""
    shown, end = route.track.item.shown, route.clock.at(route.track.duration or 0)
    if end > MAX_HOURS * 3600:
        raise too_long(f"{shown}, with its offset,")
    if route.track.duration and end <= 0:
        raise InputError(f"{shown} ends before the meeting starts. Check its offset, or remove it.")
    return None if route.track.duration is None else end
