"""Each microphone's noise floor: its quietest hop of the last five seconds, band by band."""

import numpy as np

from srr.frames import Floats
from srr.frontend.hops import Array, decibels
from srr.frontend.spectra import BANDS, SILENCE

_STEPS = 25
_GAIN_SHARE = 0.8
"""How much of a difference between two floors is put down to the microphones' gains."""
_UNKNOWN = np.array([SILENCE, 1e-9])[:, None, None]
"""Until it is known, there is no noise and the gain is that of a usual floor."""


class NoiseFloor:
    def __init__(self, people: int) -> None:
        self._quietest = np.full((_STEPS, 2, people, BANDS), np.inf)
        self._floor = self._quietest[0].copy()
        self._count = 0

    def follow(self, bands: Floats, heard: Array, live: Array) -> tuple[Floats, Floats]:
        """The noise power and the gain in dB, before these steps and after each of them.

        Digital silence says that there is no noise, but nothing about the gain. A microphone that
        says nothing keeps its floor.
        """
        telling = np.array([heard, live]).transpose(1, 2, 0, 3)[..., None]
        valleys = np.where(telling, bands[:, :, None], np.inf).min(axis=1)
        floors = [self._floor]
        for valley, told, anyone in zip(
            valleys, valleys < np.inf, heard.max(axis=(1, 2)), strict=True
        ):
            if anyone:
                self._quietest[self._count % _STEPS] = np.where(told, valley, self._floor)
                self._floor = self._quietest.min(axis=0)
                self._count += 1
            floors.append(self._floor)
        return _noise_and_gain(floors)

    def now(self) -> tuple[Floats, Floats]:
        return _noise_and_gain([self._floor])


def _noise_and_gain(floors: list[Floats]) -> tuple[Floats, Floats]:
    both = np.array(floors)
    noise, floor = np.where(both < np.inf, both, _UNKNOWN).swapaxes(0, 1)
    return noise, _GAIN_SHARE * mean_level(floor)


def mean_level(bands: Floats) -> Floats:
    """dB averaged over the bands above the rumble, so that no one band can dominate."""
    level: Floats = decibels(bands)[..., 1:].sum(axis=-1) / (BANDS - 1)
    return level
