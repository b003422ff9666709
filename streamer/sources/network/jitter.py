"""Puts one microphone's packets on the meeting's clock. It does no I/O.

A packet's place comes from the index of its first sample. Its time of arrival only says how the
sender's clock stands against ours: a packet can be late, but never early.
"""

from collections import deque

import numpy as np
import soxr

from srr.clock import SAMPLE_RATE
from srr.frames import Samples

HOLD = 1.8
"""Seconds that a late stream is waited for: a stall of 1.5 s, a packet's length, and jitter."""
_WINDOW = 5.0
_LONGEST_INTERVAL = 0.5
_STEP_EARLIER, _STEP_LATER = 0.02, 1.0
"""Seconds of change in an offset that are not drift. Congestion only ever makes packets later."""
_DRIFT_IGNORED = 0.003
_SLEW = 0.002


class ClockOffset:
    """Our time at which a sender's sample count was zero, from its least late recent packets."""

    def __init__(self) -> None:
        self.seconds = np.inf
        self._recent: deque[tuple[float, float]] = deque()  # (flowing, offset), offsets rising
        self._flowing = 0.0  # time without the stalls, so that a stall does not empty the window
        self._last_arrival = np.inf

    def update(self, arrival: float, sent: float) -> None:
        """By our time `arrival`, the sender had recorded `sent` seconds."""
        interval = min(max(arrival - self._last_arrival, 0.0), _LONGEST_INTERVAL)
        self._flowing, self._last_arrival = self._flowing + interval, arrival
        while self._recent and self._recent[-1][1] >= arrival - sent:
            self._recent.pop()
        self._recent.append((self._flowing, arrival - sent))
        while self._recent[0][0] < self._flowing - _WINDOW:
            self._recent.popleft()
        least = self._recent[0][1]
        change = least - self.seconds
        if not -_STEP_EARLIER < change < _STEP_LATER:
            self.seconds = least
        elif abs(change) > _DRIFT_IGNORED:
            self.seconds += np.sign(change) * _SLEW * interval


class JitterBuffer:
    """One microphone's audio at 16 kHz, through all its connections, until it is taken."""

    def __init__(self, position: int) -> None:
        self.correction = 0.0
        """Seconds added to its place, for the latency that only its sound shows."""
        self.ready = position
        """The sample of the meeting up to which its audio is placed."""
        self._position = position
        self._audio = np.zeros(0, np.float32)  # from `_position` on
        self._heard_until = -np.inf  # our time at which its latest sample was recorded
        self._next_index = self._resampled = 0
        self._begin(SAMPLE_RATE)

    def connect(self, now: float, rate: int) -> None:
        """The next packets are a new stream's, whose index starts from zero."""
        self._begin(rate)
        self._heard_until, self.ready = now, self._position

    def suspend(self) -> None:
        """Do not wait for it until it sends again."""
        self._heard_until = -np.inf

    def is_awaited(self, now: float) -> bool:
        return now - self._heard_until < HOLD

    def add(self, arrival: float, index: int, samples: Samples, origin: float) -> None:
        """Take a packet, shaped (samples,). `origin` is our time at the meeting's sample zero."""
        sent = (index + len(samples)) / self._rate
        self._offset.update(arrival, sent)
        self._heard_until = self._offset.seconds + sent
        if index != self._next_index:
            self._resampler.clear()
            self._resampled = round(index * SAMPLE_RATE / self._rate)
        self._next_index = index + len(samples)
        piece = self._resampler.resample_chunk(samples)
        start = round((self._offset.seconds + self.correction - origin) * SAMPLE_RATE)
        at, self._resampled = start + self._resampled, self._resampled + len(piece)
        if len(piece):
            self._place(at, piece)

    def take(self, count: int) -> Samples:
        """The next samples, with NaN where none came."""
        taken, self._audio = _padded(self._audio[:count], count), self._audio[count:]
        self._position += count
        return taken

    def skip(self, count: int) -> None:
        self._audio, self._position = self._audio[count:], self._position + count

    def _begin(self, rate: int) -> None:
        self._rate, self._offset = rate, ClockOffset()
        self._resampler = soxr.ResampleStream(rate, SAMPLE_RATE, 1)
        self._next_index = self._resampled = 0

    def _place(self, at: int, piece: Samples) -> None:
        """A small slip is taken up by repeating or dropping samples. A large one leaves a hole."""
        slip = at - self.ready
        if slip and abs(slip) <= len(piece) // 2:
            picks = np.linspace(0, len(piece) - 1, len(piece) + slip).round().astype(int)
            at, piece = self.ready, piece[picks]
        self.ready = at + len(piece)
        first, stop = max(at - self._position, 0), self.ready - self._position
        if stop > first:
            self._audio = _padded(self._audio, stop)
            self._audio[first:stop] = piece[first - stop :]


def _padded(audio: Samples, length: int) -> Samples:
    return np.concatenate([audio, np.full(max(length - len(audio), 0), np.nan, np.float32)])
