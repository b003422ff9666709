"""Puts devices with their own rates and clocks on the meeting's clock. It does no I/O.

A packet can arrive late, but never before it was recorded. So the packets that are least late show
where a device's count of samples stands against the clock:

    lateness │  ·   ·               ·  ·   ·
             │ · · · ·  ·        ····················   a step: samples were lost, leave a hole
             │··················                        a slope: drift, add or drop single samples
             └──────────────────────────────────────── time
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np
import soxr

from srr.clock import SAMPLE_RATE
from srr.frames import Samples
from streamer.blocks import Gap

_STEP = 0.02
"""Seconds of lateness that are too many to be drift."""
_CONFIRM_SECONDS, _CONFIRM_DELIVERIES = 0.4, 5
"""For how long packets must stay that late before it is a loss, and not a busy machine."""
_STALE = 0.1
_DRIFT_PERIOD = 2.0
_DRIFT_IGNORED = 0.001
_SLEW = 0.002
"""The largest share of samples that is added or dropped: too small to move a pitch."""
_WAIT_FOR_ONE = round(0.6 * SAMPLE_RATE)
_WAIT_FOR_ALL = round(1.5 * SAMPLE_RATE)
_LONGEST_BLOCK = SAMPLE_RATE


class JitterBuffer:
    """One device's audio at 16 kHz. `columns` says where its channels stand in a block."""

    def __init__(self, rate: int, columns: Sequence[int]) -> None:
        self.columns = list(columns)
        self.expected = True
        """Whether the others wait for it."""
        self.lost = 0.0
        """Seconds missing while it was expected, counted once audio has followed them."""
        self.ready = 0
        """The sample of the meeting up to which its audio is placed."""
        self._pieces: deque[tuple[int, Samples]] = deque()
        self._given: int | None = 0  # where the audio that was last taken ended
        self._begin(rate)

    def _begin(self, rate: int) -> None:
        self._rate = rate
        self._resampler = soxr.ResampleStream(rate, SAMPLE_RATE, len(self.columns))
        self._waiting: deque[tuple[float, Samples]] = deque()
        self._end = -math.inf  # seconds; the resampler keeps `ready` a little behind it
        self._owed = 0  # samples to add, or if negative to drop
        self._least_late, self._review = math.inf, 0.0

    def leave(self) -> None:
        """The device has gone: nobody waits for it."""
        self.expected = False

    def rejoin(self, rate: int) -> None:
        """The next packets come from a new stream."""
        self._begin(rate)
        self._given = None

    def add(self, stamp: float, samples: Samples) -> None:
        """Take a packet that arrived `stamp` seconds into the meeting."""
        self._waiting.append((stamp, samples))
        while self._waiting:
            starts = self._latest_starts()
            start = min(starts)
            late = start - self._end
            if late > _STEP:
                if not self._stays_late():
                    return
                start += self._drop_backlog([each - start for each in starts])
            if abs(late) > _STEP:
                self._jump(start)
            if self._waiting:
                self._place(self._waiting.popleft()[1], start - self._end)

    @property
    def next_audio(self) -> float:
        return self._pieces[0][0] if self._pieces else math.inf

    def fill(self, block: Samples, start: int) -> None:
        """Write its audio into a block that begins at sample `start`, and forget that audio."""
        stop = start + len(block)
        while self.next_audio < stop:
            at, piece = self._pieces.popleft()
            if at + len(piece) > stop:
                self._pieces.appendleft((stop, piece[stop - at :]))
            low, high = max(at, start), min(at + len(piece), stop)
            if low < high:
                block[low - start : high - start, self.columns] = piece[low - at : high - at]
                if self._given is not None and low > self._given:
                    self.lost += (low - self._given) / SAMPLE_RATE
                self._given = high

    def _latest_starts(self) -> list[float]:
        """By each waiting packet's arrival, the latest time at which the first can have begun."""
        ends = accumulate(len(samples) / self._rate for _, samples in self._waiting)
        return [stamp - end for (stamp, _), end in zip(self._waiting, ends, strict=True)]

    def _drop_backlog(self, lateness: Sequence[float]) -> float:
        """A backlog that comes with a loss may be from before it or after. Returns its seconds."""
        stale = [s for (s, _), late in zip(self._waiting, lateness, strict=True) if late > _STALE]
        dropped = 0
        while stale and self._waiting and self._waiting[0][0] < stale[-1] + _STEP:
            dropped += len(self._waiting.popleft()[1])
        return dropped / self._rate

    def _stays_late(self) -> bool:
        """A backlog that arrives all at once is one delivery, and no proof."""
        stamps = [stamp for stamp, _ in self._waiting]
        deliveries = 1 + sum(later - earlier > _STEP for earlier, later in pairwise(stamps))
        return stamps[-1] - stamps[0] >= _CONFIRM_SECONDS and deliveries >= _CONFIRM_DELIVERIES

    def _jump(self, to: float) -> None:
        nothing = np.zeros((0, len(self.columns)), np.float32)
        self._keep(self._resampler.resample_chunk(nothing, last=True))
        self._resampler.clear()
        self._end, self.ready = to, round(to * SAMPLE_RATE)
        self._owed, self._least_late, self._review = 0, math.inf, to + _DRIFT_PERIOD
        self.expected = True

    def _place(self, samples: Samples, late: float) -> None:
        self._least_late = min(self._least_late, late - self._owed / self._rate)
        if self._end > self._review:
            if abs(self._least_late) > _DRIFT_IGNORED:
                self._owed += round(self._least_late * self._rate)
            self._least_late, self._review = math.inf, self._end + _DRIFT_PERIOD
        if self._owed:
            most = math.ceil(len(samples) * _SLEW)
            slip = max(-most, min(most, self._owed))
            self._owed -= slip
            samples = samples[
                np.linspace(0, len(samples) - 1, len(samples) + slip).round().astype(int)
            ]
        self._end += len(samples) / self._rate
        self._keep(self._resampler.resample_chunk(samples))

    def _keep(self, piece: Samples) -> None:
        if len(piece):
            self._pieces.append((self.ready, piece))
            self.ready += len(piece)


class Aligner:
    """Joins buffers into blocks. What a buffer does not bring in time is NaN."""

    def __init__(self, buffers: Sequence[JitterBuffer]) -> None:
        self._buffers = buffers
        self._width = sum(len(buffer.columns) for buffer in buffers)
        self._position = 0

    def take(self, now: float) -> Iterator[Samples | Gap]:
        """All that is settled `now` seconds into the meeting: at least one block, perhaps empty."""
        clock = round(now * SAMPLE_RATE)
        ready = [buffer.ready for buffer in self._buffers if buffer.expected] or [clock]
        stop = max(min(ready), max(ready) - _WAIT_FOR_ONE, clock - _WAIT_FOR_ALL, self._position)
        while True:
            start = self._position
            unheard = int(min(stop, *(buffer.next_audio for buffer in self._buffers))) - start
            if unheard > _LONGEST_BLOCK:
                self._position += unheard
                yield Gap(unheard)
            else:
                self._position = min(stop, start + _LONGEST_BLOCK)
                block = np.full((self._position - start, self._width), np.nan, np.float32)
                for buffer in self._buffers:
                    buffer.fill(block, start)
                yield block
            if self._position == stop:
                return
