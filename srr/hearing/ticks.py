"""The front end's two absolute grids, and the tools that make blocks of any size fit them.

A tick (20 ms) is the unit of measurement, and a step (200 ms) the unit of learning.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from srr.clock import SAMPLES_PER_FRAME

FRAMES_PER_TICK = 2
SAMPLES_PER_TICK = FRAMES_PER_TICK * SAMPLES_PER_FRAME
TICKS_PER_STEP = 10

Array = NDArray[Any]


class Steps:
    """Gathers ticks into whole steps."""

    def __init__(self) -> None:
        self._waiting: list[Array] = []

    def add(self, *arrays: Array) -> tuple[Array, list[Array]]:
        """For each new tick, how many steps these ticks completed before it; and those steps.

        Each array of (ticks, ...) comes back as (steps, ticks, ...), unless no step is whole.
        """
        count = len(arrays[0])
        if self._waiting:
            arrays = tuple(map(np.concatenate, zip(self._waiting, arrays, strict=True)))
        total = len(arrays[0])
        if total < TICKS_PER_STEP:
            self._waiting = list(arrays)
            return np.zeros(count, int), []
        whole = total - total % TICKS_PER_STEP
        self._waiting = [array[whole:].copy() for array in arrays] if whole < total else []
        steps = [array[:whole].reshape(-1, TICKS_PER_STEP, *array.shape[1:]) for array in arrays]
        return np.arange(total - count, total) // TICKS_PER_STEP, steps


class Context:
    """Puts the last few ticks of earlier blocks in front of each block."""

    def __init__(self, past: Array) -> None:
        self.past = past

    def extend(self, ticks: Array) -> Array:
        both = np.concatenate([self.past, ticks])
        self.past = both[len(ticks) :].copy()
        return both


def widen(flags: Array, *, before: int, after: int) -> Array:
    """True from so many ticks before each true tick until so many after it."""
    width = before + after + 1
    counts = np.zeros((len(flags) + width, *flags.shape[1:]), np.int32)
    counts[after + 1 : len(counts) - before] = flags
    counts = counts.cumsum(axis=0, dtype=np.int32)
    return counts[width:] > counts[:-width]


def decibels(power: Array) -> Array:
    level: Array = 10 * np.log10(power + 1e-20)
    return level
