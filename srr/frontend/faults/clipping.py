"""Finds microphones that clip."""

import numpy as np

from srr.frames import Bools
from srr.frontend.hops import HOPS_PER_STEP, Steps, widened
from srr.frontend.spectra import Spectra

_FULL_SCALE = 0.985
_CLIPPED_FRAMES, _MEMORY = 8, 0.97
"""So many clipped frames start the state, each counting for this much less a step later."""
_CLEAN_STEPS = 100
"""So many with no clipped frame end it."""


class Clipping:
    """Follows how often each channel has reached full scale of late."""

    def __init__(self) -> None:
        self._steps = Steps(HOPS_PER_STEP)
        self._clipped, self._clean = np.zeros(0), np.zeros(0, int)

    def update(self, spectra: Spectra) -> Bools:
        """Whether each channel counts as clipping, shaped (hops, channels)."""
        channels = spectra.heard.shape[1:]
        self._clipped = widened(self._clipped, channels)
        self._clean = widened(self._clean, channels, _CLEAN_STEPS)
        full = spectra.peaks >= _FULL_SCALE
        step, steps = self._steps.add(full, spectra.heard)
        if not (steps and (steps[0].any() or self._clipped.any())):
            return (self._clean < _CLEAN_STEPS)[None].repeat(len(step), axis=0)
        states = [self._clean]
        for frames, heard in zip(steps[0].sum(axis=(1, 3)), steps[1].any(axis=1), strict=True):
            lately = np.minimum(self._clipped * _MEMORY + frames, _CLIPPED_FRAMES)
            self._clipped = np.where(heard, lately, self._clipped)
            again = (frames > 0) & (self._clean < _CLEAN_STEPS)
            restart = again | (self._clipped >= _CLIPPED_FRAMES)
            self._clean = np.where(restart, 0, self._clean + heard)
            self._clipped[(self._clipped < 0.1) & (self._clean >= _CLEAN_STEPS)] = 0
            states.append(self._clean)
        return (np.array(states) < _CLEAN_STEPS).take(step, axis=0)
