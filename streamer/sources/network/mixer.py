"""Joins the wired channels and the microphones' jitter buffers into blocks. It does no I/O."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.frames import Samples
from streamer.blocks import Arrival, Block, Departure, Gap
from streamer.sources.network.jitter import ClockOffset, JitterBuffer
from streamer.sources.network.skew import MAX_SKEW, SkewMeter

_SHORTEST_STAY = SAMPLE_RATE // 4
"""The least samples between one person's arrivals and departures, so that each is recorded."""


@dataclass(frozen=True, slots=True)
class Connected:
    """A microphone has begun a stream at this sample rate."""

    channel: int
    rate: int


@dataclass(frozen=True, slots=True)
class Packet:
    """Mono samples, and the index of the first in its stream."""

    channel: int
    index: int
    samples: Samples


@dataclass(frozen=True, slots=True)
class Suspended:
    """A microphone is muted or disconnected."""

    channel: int


type Received = Arrival | Departure | Connected | Packet | Suspended


class Mixer:
    """All channels on one clock, which is the count of the wired samples (zero or more channels).

    Those are held back only until every microphone that is on time has caught up.
    """

    def __init__(self, wired: int, microphones: int) -> None:
        self._wired = np.zeros((0, wired), np.float32)  # from `_position` on
        self._position = 0
        self._origin = ClockOffset()
        self._buffers = {wired + i: JitterBuffer(0) for i in range(microphones)}
        self._width = wired + microphones
        self._changes: deque[tuple[int, Arrival | Departure]] = deque()
        self._next_change: dict[int, int] = {}  # the earliest sample, by channel
        self._skew = SkewMeter(wired)

    @property
    def held(self) -> float:
        """The seconds that are being held back."""
        return len(self._wired) / SAMPLE_RATE

    def advance(self, now: float, wired: Samples) -> None:
        """Take the next wired samples, which reach to our time `now`."""
        self._wired = np.concatenate([self._wired, wired])
        self._origin.update(now, self._clock / SAMPLE_RATE)

    def receive(self, arrival: float, item: Received) -> None:
        """Take what came from a microphone at our time `arrival`. Call `advance` first."""
        if item.channel not in self._buffers:
            self._buffers[item.channel] = JitterBuffer(self._position)
        buffer, origin = self._buffers[item.channel], self._origin.seconds
        match item:
            case Packet(_, index, samples):
                buffer.add(arrival, index, samples, origin)
            case Connected(_, rate):
                buffer.connect(arrival, rate)
            case Suspended():
                buffer.suspend()
            case _:
                self._changes.append((round((arrival - origin) * SAMPLE_RATE), item))

    def take(self, now: float) -> Iterator[Block]:
        """All that is settled at our time `now`: at least one block of samples, perhaps empty."""
        awaited = [buffer.ready for buffer in self._buffers.values() if buffer.is_awaited(now)]
        return self._until(min([self._clock, *awaited]))

    def flush(self) -> Iterator[Block]:
        return self._until(self._clock)

    def skip(self, gap: Gap) -> Iterator[Block]:
        """The wired source has a gap. The microphones are still heard in a short one."""
        if gap.samples <= 10 * SAMPLE_RATE:
            missing = np.full((gap.samples, self._wired.shape[1]), np.nan, np.float32)
            self._wired = np.concatenate([self._wired, missing])
            return
        yield from self.flush()
        self._position += gap.samples
        for buffer in self._buffers.values():
            buffer.skip(gap.samples)
        yield gap

    @property
    def _clock(self) -> int:
        return self._position + len(self._wired)

    def _until(self, stop: int) -> Iterator[Block]:
        while self._changes:
            at, change = self._changes[0]
            if (at := max(at, self._next_change.get(change.channel, at))) > stop:
                break
            self._changes.popleft()
            yield self._block(at)
            self._next_change[change.channel] = self._position + _SHORTEST_STAY
            self._width = max(self._width, change.channel + 1)
            yield change
        yield self._block(stop)

    def _block(self, stop: int) -> Samples:
        count = max(stop - self._position, 0)
        wired, self._wired = self._wired[:count], self._wired[count:]
        self._position += count
        columns = [buffer.take(count) for buffer in self._buffers.values()]
        block = np.column_stack([wired, *columns[: self._width - wired.shape[1]]])
        for channel, skew in self._skew.feed(block).items():
            buffer = self._buffers[channel]
            buffer.correction = np.clip(buffer.correction + skew, -MAX_SKEW, MAX_SKEW)
        return block
