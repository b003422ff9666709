"""The source of a meeting that microphones join over the network."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.events import Participant
from streamer.blocks import Block, Gap
from streamer.capture import reader
from streamer.sources.network.mixer import Mixer, Received
from streamer.sources.source import Source


class NetworkSource(Source):
    """The wired source's channels, if there is one, and then a channel for each microphone.

    `joined` are those who had microphones before the meeting was resumed.
    """

    repeatable = False

    def __init__(self, wired: Source | None = None, joined: Sequence[Participant] = ()) -> None:
        self._wired = wired or _WallClock()
        self.title, self.mode, self.absent = self._wired.title, "live", self._wired.absent
        self.speakers = [*self._wired.speakers, *joined]
        self._mixer = Mixer(self._wired.channels, len(joined))
        self._inbox: deque[tuple[float, Received]] = deque()

    def receive(self, item: Received) -> None:
        """Take what has just come from a microphone. Any one thread may call this."""
        self._inbox.append((reader.now(), item))

    def blocks(self, seconds: float) -> Iterator[Block]:
        mixer = self._mixer
        for block in self._wired.blocks(seconds):
            if isinstance(block, np.ndarray):
                now = reader.now()
                mixer.advance(now, block)
                for _ in range(len(self._inbox)):
                    mixer.receive(*self._inbox.popleft())
                for settled in mixer.take(now):
                    self.held = mixer.held
                    yield settled
            else:
                yield from mixer.skip(block) if isinstance(block, Gap) else [block]
        yield from mixer.flush()

    def close(self) -> None:
        self._wired.close()


class _WallClock(Source):
    """A live source with no channels, which only keeps time."""

    def __init__(self) -> None:
        self.title, self.mode, self.speakers = "Live meeting", "live", []
        self._closed = threading.Event()

    def blocks(self, seconds: float) -> Iterator[Block]:
        start = due = reader.now()
        position = 0
        while True:
            due = max(due + seconds, reader.now())
            if self._closed.wait(due - reader.now()):
                return
            count = round((reader.now() - start) * SAMPLE_RATE) - position
            position += count
            if count > SAMPLE_RATE:  # the machine slept, or was busy
                yield Gap(count)
                count = 0
            yield np.zeros((count, 0), np.float32)

    def close(self) -> None:
        self._closed.set()
