"""The front end's two absolute grids, and the tools that make blocks of any size fit them.

A hop (20 ms) is the unit of measurement, and a step (200 ms) the unit of learning.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from srr.clock import SAMPLES_PER_FRAME

FRAMES_PER_HOP = 2
SAMPLES_PER_HOP = FRAMES_PER_HOP * SAMPLES_PER_FRAME
HOPS_PER_STEP = 10

Array = NDArray[Any]


class Steps:
    """Gathers hops into whole steps."""

    def __init__(self) -> None:
        self._waiting: list[Array] = []

    def add(self, *arrays: Array) -> tuple[Array, list[Array]]:
        """For each new hop, how many steps these hops completed before it; and those steps.

        Each array of (hops, ...) comes back as (steps, hops, ...), unless no step is whole.
        """
        count = len(arrays[0])
        if self._waiting:
            arrays = tuple(map(np.concatenate, zip(self._waiting, arrays, strict=True)))
        total = len(arrays[0])
        if total < HOPS_PER_STEP:
            self._waiting = list(arrays)
            return np.zeros(count, int), []
        whole = total - total % HOPS_PER_STEP
        self._waiting = [array[whole:].copy() for array in arrays] if whole < total else []
        steps = [array[:whole].reshape(-1, HOPS_PER_STEP, *array.shape[1:]) for array in arrays]
        return np.arange(total - count, total) // HOPS_PER_STEP, steps


class Context:
    """Puts the last few hops of earlier blocks in front of each block."""

    def __init__(self, past: Array) -> None:
        self.past = past

    def extend(self, hops: Array) -> Array:
        both = np.concatenate([self.past, hops])
        self.past = both[len(hops) :].copy()
        return both


def widen(flags: Array, *, before: int, after: int) -> Array:
    """True from so many hops before each true hop until so many after it."""
    width = before + after + 1
    counts = np.zeros((len(flags) + width, *flags.shape[1:]), np.int32)
    counts[after + 1 : len(counts) - before] = flags
    counts = counts.cumsum(axis=0, dtype=np.int32)
    return counts[width:] > counts[:-width]


def decibels(power: Array) -> Array:
    level: Array = 10 * np.log10(power + 1e-20)
    return level
