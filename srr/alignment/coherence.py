"""Finds copies and mixes among channels that are in step, from their cross-spectra.

A mix is a sum of other channels, each with a positive gain and perhaps a delay, through one filter
for all. A microphone in a room hears each voice through a filter of its own, so is not.
"""

from collections.abc import Sequence

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.frames import Floats, Samples

FRAME = 4096
"""Samples. At 256 ms, a delay of some tens of milliseconds hardly lowers the coherence."""
_BINS = slice(200 * FRAME // SAMPLE_RATE, 3400 * FRAME // SAMPLE_RATE)
_WINDOW = np.hanning(FRAME).astype(np.float32)
_EXPLAINED = 0.6  # of a mix's power: a compressor's changing gain takes much of the rest
_PURE = 0.85
_PART = 0.003  # of a mix's power
_DISTINCT = 0.8  # the coherence under which two parts are not the same sound
_FAINTEST = 0.125  # -18 dB, the mean gain of a mix's parts
_STRONGEST, _EXACT = 8, 0.98  # +18 dB: from there, listeners' crosstalk adds up to the talker
_RIDGE = 1e-5


class CrossSpectra:
    """The cross-spectra of every pair of channels, summed over the blocks that it is given."""

    def __init__(self, channels: int) -> None:
        self._sums = np.zeros((_BINS.stop - _BINS.start, channels, channels), complex)

    def add(self, block: Samples) -> None:
        """Take samples shaped (samples, channels). Those short of a whole frame are dropped."""
        frames = block[: len(block) // FRAME * FRAME].T.reshape(block.shape[1], -1, FRAME)
        heard = ~np.isnan(frames).any(axis=2, keepdims=True)
        frames = np.where(heard & (heard.sum(axis=0) > 1), frames, np.float32(0)) * _WINDOW
        spectra = np.fft.rfft(frames, norm="forward")[..., _BINS].transpose(2, 0, 1).copy()
        self._sums += spectra.conj() @ spectra.transpose(0, 2, 1)

    def coherence(self, a: int, b: int) -> float:
        """The share of either channel that a filter makes from the other, from 0 to 1."""
        both = self._power(a) * self._power(b)
        return _mean(np.abs(self._sums[:, a, b]) ** 2 / both, both**0.25)

    def gain(self, a: int, b: int) -> float:
        """The dB by which `a` is louder than `b`."""
        return float(10 * np.log10(self._power(a).sum() / self._power(b).sum()))

    def delays(self, a: int, b: int) -> tuple[Floats, Floats]:
        """Delays between two channels in seconds, and each one's strength: 1 if it is alone."""
        peaks = np.abs(_impulse(self._sums[:, a, b], (self._power(a) * self._power(b)) ** 0.25))
        return np.fft.fftfreq(len(peaks), SAMPLE_RATE / FRAME), peaks

    def fit_as_mix(self, channel: int, others: Sequence[int]) -> float:
        """The share of a channel that is a mix of two or more others; 0 if it is no mix."""
        others = sorted(others, key=lambda other: self.coherence(channel, other))
        while len(others) > 1:
            filters, explained = self._regress(channel, others)
            if explained < _EXPLAINED:
                break
            parts = self._parts(channel, others, filters)
            if len(parts) > 1 and (fit := self._fit(channel, parts, len(others))):
                return fit
            others.pop()  # beside a second mix, the voices add nothing
        return 0.0

    def _parts(self, channel: int, others: list[int], filters: Floats) -> list[int]:
        """Those whose filter is the strongest part's, but for a positive gain and a delay."""
        weights = np.sqrt(self._power(channel))
        shares = np.abs(filters.T) ** 2 * [self._power(x) / self._power(channel) for x in others]
        order = np.argsort(-shares @ weights)
        parts: list[int] = []
        for index in order:
            relative = filters[:, index] * filters[:, order[0]].conj()
            is_pure = _impulse(relative, weights * np.sqrt(shares[index])).max() > _PURE
            is_new = all(self.coherence(others[index], x) < _DISTINCT for x in parts)
            if is_pure and is_new and _mean(shares[index], weights) > _PART:
                parts.append(others[index])
        return parts

    def _fit(self, channel: int, parts: list[int], among: int) -> float:
        """The share that parts explain, if they are added more strongly than they would leak."""
        filters, explained = self._regress(channel, parts)
        weights = self._power(channel)
        gain = np.exp(np.mean([np.log(_mean(np.abs(x), weights) + 1e-30) for x in filters.T]))
        leakage = np.sqrt(np.median([self.coherence(parts[0], x) for x in parts[1:]]))
        is_strong = gain > min(max(_FAINTEST, leakage), 0.8 / among)
        needed = _EXPLAINED if gain < _STRONGEST else _EXACT
        return explained if is_strong and explained >= needed else 0.0

    def _regress(self, channel: int, others: list[int]) -> tuple[Floats, float]:
        """The Wiener filters from the others, (bins, others), and the share that they explain."""
        among, towards = self._sums[:, others][:, :, others], self._sums[:, others, channel]
        among = among + np.eye(len(others)) * (_RIDGE * among.real + 1e-30)
        filters = np.linalg.solve(among, towards[..., None])[..., 0]
        power = self._power(channel)
        return filters, _mean(np.vecdot(towards, filters).real / power, np.sqrt(power))

    def _power(self, channel: int) -> Floats:
        return np.asarray(self._sums[:, channel, channel].real + 1e-30)


def _mean(values: Floats, weights: Floats) -> float:
    return float(values @ weights / weights.sum())


def _impulse(response: Floats, weights: Floats) -> Floats:
    """The impulse response of a filter's phase alone (GCC-PHAT). A pure delay peaks at 1."""
    spectrum = np.zeros(_BINS.stop, complex)
    spectrum[_BINS] = weights * np.exp(1j * np.angle(response)) / (weights.sum() + 1e-300)
    return np.fft.irfft(spectrum, 2 * FRAME) * FRAME
