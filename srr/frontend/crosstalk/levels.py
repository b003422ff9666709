"""Each channel's band levels, beside those of the sounds that could be leaking into it."""

from typing import NamedTuple

import numpy as np

from srr.frames import Bools, Samples
from srr.frontend.crosstalk.delays import LAGS, Delays
from srr.frontend.hops import Array, History, Sliding, decibels
from srr.frontend.noise_floor import NoiseFloor
from srr.frontend.spectra import BANDS

SILENT = -160.0
"""dB."""
WHOLE, BAND_COLUMNS = 0, slice(1, BANDS + 1)
"""The columns of a level are the whole, the bands, and the treble."""
_RING_DOWN = 5.0
"""dB in a stride: a room with a reverberation time of half a second."""


class Levels(NamedTuple):
    """Levels in dB, shaped (strides, channels, columns) unless noted."""

    level: Samples
    floor: Samples
    peak: Samples
    """The highest of the last 10 s."""
    sources: Samples
    """(strides, source, microphone, columns): each other channel, with its delay and ring-down."""
    live: Bools
    """(strides, channels): the channel is heard, and not digitally silent."""


def quantised(power: Array) -> Samples:
    """Power in dB, to a quarter. Sums of these are exact, so the channels' order cannot matter."""
    level: Samples = np.maximum(np.rint(4 * decibels(power)) / 4, SILENT)
    return level


def speech_band_mean(level: Samples) -> Samples:
    """The mean over the last axis of the bands from 250 to 2,800 Hz."""
    return np.asarray(level[..., 2:BANDS].sum(axis=-1) / (BANDS - 2))


class LevelTracker:
    """Follows the floor and peak of each channel, and lines the others up with it in time."""

    def __init__(self) -> None:
        self._floor, self._peak = NoiseFloor(), Sliding(np.maximum, 256, SILENT)
        self._levels, self._delays = History(LAGS - 1 + 7, SILENT), Delays()

    def update(self, level: Samples, live: Bools, apart: Bools) -> tuple[Levels, Samples, Samples]:
        """Take dB shaped (strides, channels, columns), and the pairs that are `apart`.

        Also returns the delays in strides, and how well each pair's onsets correlate at them. All
        three are shaped (strides, source, microphone). No channel is apart from itself.
        """
        count, channels, columns = level.shape
        floor, peak = self._floor.update(level, live), self._peak.update(level)
        ringing = self._levels.extend(level)
        audible = np.maximum(floor + 6, peak - 45)
        onsets = np.maximum(level, audible) - np.maximum(ringing[-count - 1 : -1], audible)
        delay, likeness = self._delays.update(np.rint(onsets[..., 1:]).clip(-4.0, 10.0))

        for shift in (1, 2, 4):
            ringing = np.maximum(ringing[shift:], ringing[:-shift] - _RING_DOWN * shift)
        each = np.arange(channels)
        rows = (np.arange(LAGS - 1, LAGS - 1 + count)[:, None, None] - delay) * channels
        sources = ringing.reshape(-1, columns).take(rows + each[:, None], axis=0)
        sources[~apart] = SILENT
        likeness *= apart
        return Levels(level, floor, peak, sources, live), delay.astype(np.float32), likeness
