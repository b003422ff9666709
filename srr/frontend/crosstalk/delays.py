"""Finds crosstalk that arrives late, as through a loudspeaker or a Bluetooth link."""

import numpy as np

from srr.frames import Samples
from srr.frontend.hops import STRIDES_PER_STEP, Array, History, Steps, widened

LAGS = 9
"""The delays that are tried, in strides: up to 320 ms."""
_FORGETTING = np.float32(0.99)
"""For each step that has sound."""
_PRIOR = 1500.0
"""The energy of a few syllables' onsets. With less, every correlation is scaled down."""
_LEAST = 0.12
"""The correlation by which a delay must beat having none."""


class Delays:
    """Tracks, for each pair of channels, the delay at which their onsets correlate best."""

    def __init__(self) -> None:
        self._onsets, self._steps = History(LAGS - 1), Steps(STRIDES_PER_STEP)
        self._sums = np.zeros((LAGS, 0, 0), np.float32)

    def update(self, onsets: Samples) -> tuple[Array, Samples]:
        """Take changes of level in whole dB, shaped (strides, channels, bands).

        Returns the delay in strides and the correlation there, as known before each stride. Both
        are shaped (strides, source, microphone).
        """
        count, channels, bands = onsets.shape
        rows = np.arange(count)[:, None] + np.arange(LAGS - 1, -1, -1)
        step, steps = self._steps.add(self._onsets.extend(onsets).take(rows, axis=0))
        sums = [widened(self._sums, (channels, channels))]
        if steps:
            lagged = steps[0].transpose(0, 2, 3, 1, 4)
            lagged = lagged.reshape(-1, LAGS, channels, STRIDES_PER_STEP * bands)
            products = lagged @ lagged[:, :1].swapaxes(2, 3)
            for product, sound in zip(products, products.any(axis=(1, 2, 3)), strict=True):
                sums.append(sums[-1] * _FORGETTING + product if sound else sums[-1])
        self._sums = sums[-1]
        correlation = np.array(sums)
        norm = np.sqrt(correlation[:, 0].diagonal(axis1=1, axis2=2) + _PRIOR)
        correlation /= (norm[:, :, None] * norm[:, None])[:, None]
        correlation[:, 0] = np.maximum(correlation[:, 0], 0) + _LEAST
        return correlation.argmax(axis=1).take(step, 0), correlation.max(axis=1).take(step, 0)
