"""Learns as the meeting goes how loud and high each wearer is, and how their voice leaks."""

from typing import NamedTuple

import numpy as np

from srr.frames import Samples
from srr.frontend.crosstalk.levels import SILENT, WHOLE, Levels
from srr.frontend.hops import STRIDES_PER_STEP, Array, History, Steps, widened

LATENESS = 3
"""The strides by which the probabilities of talking alone are behind the levels."""
_MEMORY = 80.0
"""The strides of loud speech that a mean remembers."""
_ENOUGH = 0.7
"""The strides of loud speech from which a mean counts as known."""
_FAINT, _DOUBT = 12.0, 0.15
"""Speech so many dB under the wearer's usual level may be a neighbour's, and has this weight."""


class Calibration(NamedTuple):
    """What was known before each stride, shaped (strides, talker, ...). NaN is not known yet."""

    coupling: Samples
    """(microphone, column): a voice's dB in another microphone against that in its own."""
    voice: Samples
    """(column): the dB of the wearer's louder speech."""
    pitch: Samples
    """The wearer's usual pitch, in log2 Hz."""
    evidence: Samples
    """How much speech this rests on, from 0 to 1."""
    crosstalk: Samples
    """(column): the dB in the talker's microphone that the loudest other channel accounts for."""


class Calibrator:
    """Keeps running means over the strides in which one wearer talks alone.

    The detector picks those strides without the calibration, so a mistake cannot confirm itself.
    """

    def __init__(self) -> None:
        self._late_values, self._late_weights = History(LATENESS), History(LATENESS)
        self._steps = Steps(STRIDES_PER_STEP)
        self._means = self._weights = np.zeros((0, 0, 0), np.float32)
        self._known: list[Array] = []

    def update(self, levels: Levels, pitch: Samples, alone: Samples) -> Calibration:
        """Take each stride's pitch (NaN if unvoiced) and probability, both (strides, channels)."""
        values, weights = _observations(levels, pitch)
        weights = self._late_weights.delay(weights) * np.square(np.square(alone))[..., None, None]
        step, steps = self._steps.add(self._late_values.delay(values) * weights, weights)
        if steps or self._means.shape != values.shape[1:]:
            self._known = self._learn(values.shape[1:], *(array.sum(axis=1) for array in steps))
        coupling, voice, usual, evidence = (part.take(step, axis=0) for part in self._known)
        if steps:
            self._known = [part[-1:] for part in self._known]
        crosstalk = np.fmax.reduce(levels.sources + coupling, axis=1, initial=SILENT)
        return Calibration(coupling, voice, usual, evidence, crosstalk)

    def _learn(self, shape: tuple[int, ...], *steps: Array) -> list[Array]:
        """Take the steps' weighted sums and weights; return what is known before and after each."""
        means, totals = [widened(self._means, shape)], [widened(self._weights, shape)]
        for summed, weight in zip(*steps, strict=True):
            mean, total = means[-1], totals[-1]
            change = summed / (weight + 1e-9) - mean
            faint = (change[:, :1, :1] < -_FAINT) & (total[:, :1, :1] > 5 * _ENOUGH)
            weight = np.where(faint, weight * _DOUBT, weight)
            totals.append(np.minimum(total + weight, _MEMORY))
            means.append(mean + change * (weight / (totals[-1] + 1e-9)))
        self._means, self._weights = means[-1], totals[-1]
        total = np.array(totals)
        known = np.where(total > _ENOUGH, np.array(means), np.nan)
        return [known[:, :, 2:], known[:, :, 0], known[:, :, 1, 0], total[:, :, 0, WHOLE] / _MEMORY]


def _observations(levels: Levels, pitch: Samples) -> tuple[Array, Array]:
    """What each stride would show of each talker, and its weight: more for the louder bands.

    Both are (strides, talker, row, column). The rows are the voice, the pitch, and each microphone.
    """
    count, channels, columns = levels.level.shape
    values, weights = np.empty((2, count, channels, channels + 2, columns), np.float32)
    loud = ((levels.level - levels.peak + 22) / 12).clip(0.0, 1.0) * levels.live[..., None]
    voiced = pitch > 0
    values[:, :, 0], values[:, :, 1] = levels.level, np.where(voiced, pitch, 0)[..., None]
    np.subtract(levels.level[:, None], levels.sources, out=values[:, :, 2:])
    weights[:] = loud[:, :, None]
    weights[:, :, 1] *= voiced[..., None]
    # A silent channel may be muted, and leak as before once it is back.
    weights[:, :, 2:] *= levels.live[:, None, :, None] & (levels.sources[..., :1] > SILENT)
    return values, weights
