"""Each channel's background noise, by minimum statistics."""

import numpy as np

from srr.frames import Bools, Samples
from srr.frontend.hops import HOPS_PER_STEP, Sliding, Steps, widened
from srr.frontend.pitch.periodicity import flatten
from srr.frontend.spectra import Spectra


class NoiseFloor:
    """Tracks each channel's background level, as the minimum in each band over the last 5 s."""

    def __init__(self) -> None:
        self._quietest = Sliding(np.minimum, 128, np.inf)

    def update(self, level: Samples, live: Bools) -> Samples:
        """Take dB shaped (strides, channels, bands), and return the floor, shaped alike.

        Digital silence says nothing of the noise, so only the strides that are `live` count.
        """
        floor = self._quietest.update(np.where(live[..., None], level, np.inf))
        return np.where(floor < np.inf, floor, level)


class NoiseSpectrum:
    """Tracks steady noise bin by bin, as the quietest 200 ms of the last 3 s.

    That resolves the lines of mains hum, which would otherwise pass for a voice's harmonics.
    """

    def __init__(self) -> None:
        self._steps, self._quietest = Steps(HOPS_PER_STEP), Sliding(np.minimum, 16, np.inf)
        self._latest = np.zeros((1, 0, 0), np.float32)

    def update(self, spectra: Spectra) -> Samples:
        """The noise known before each hop, flattened as for `correlate`: (hops, channels, bins)."""
        step, steps = self._steps.add(spectra.power, spectra.heard)
        noise = widened(self._latest, spectra.power.shape[1:])
        if steps:
            power, heard = steps
            mean = np.where(heard.all(axis=1)[..., None], power.sum(axis=1) / HOPS_PER_STEP, np.inf)
            quietest = self._quietest.update(mean)
            noise = np.concatenate([noise, flatten(np.where(quietest < np.inf, quietest, 0))])
        self._latest = noise[-1:].copy()
        return noise.take(step, axis=0)
