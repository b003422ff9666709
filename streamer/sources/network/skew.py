"""Finds how far each microphone is out of step with the others, from the sound that they share."""

from collections import Counter

import numpy as np

from srr.alignment.lag import IN_STEP, measure_skew
from srr.alignment.levels import levels
from srr.clock import FRAME_RATE, SAMPLES_PER_FRAME
from srr.frames import Samples

MAX_SKEW = 1.0
"""Seconds by which a microphone is moved at most."""
_HISTORY = 30 * FRAME_RATE
_UNSETTLED_PERIOD, _SETTLED_PERIOD = FRAME_RATE, 8 * FRAME_RATE


class SkewMeter:
    """Compares each channel from `first` on with an earlier one, over the last 30 s.

    Where the two share no sound, as with a remote colleague, it tries another the next time.
    """

    def __init__(self, first: int) -> None:
        self._first = max(first, 1)
        self._envelopes = np.zeros((0, 0), np.uint8)
        self._waiting: list[Samples] = []
        self._frames = 0
        self._due: dict[int, int] = {}
        self._failures: Counter[int] = Counter()

    def feed(self, block: Samples) -> dict[int, float]:
        """Take samples shaped (samples, channels); return the seconds to add to channels' times."""
        if block.shape[1] != self._envelopes.shape[1]:
            wider = block.shape[1] - self._envelopes.shape[1]
            self._envelopes, self._waiting = np.pad(self._envelopes, ((0, 0), (0, wider))), []
        self._waiting.append(block)
        if sum(map(len, self._waiting)) < _UNSETTLED_PERIOD * SAMPLES_PER_FRAME:
            return {}
        samples = np.concatenate(self._waiting)
        new = levels(samples)
        self._waiting = [samples[len(new) * SAMPLES_PER_FRAME :]]
        self._envelopes = np.concatenate([self._envelopes, new])[-_HISTORY:]
        self._frames += len(new)
        channels = range(self._first, block.shape[1])
        return {channel: skew for channel in channels if (skew := self._measure(channel))}

    def _measure(self, channel: int) -> float:
        if self._frames < self._due.get(channel, 0):
            return 0.0
        track = self._envelopes[:, channel]
        reference = self._envelopes[:, self._failures[channel] % channel]
        if (skew := measure_skew(reference, track, MAX_SKEW)) is None:
            self._failures[channel] += 1
            return 0.0
        if abs(skew) < IN_STEP:
            self._due[channel] = self._frames + _SETTLED_PERIOD
            return 0.0
        track[:] = np.roll(track, round(skew * FRAME_RATE))  # its past, as it would be placed now
        self._due.clear()
        return skew
