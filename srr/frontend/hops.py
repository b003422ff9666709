"""The front end's time grids, and the buffers that make blocks of any size fit them.

Spectra are taken every hop (20 ms), the detector runs every stride (40 ms), and what is learnt of
the room changes every step (200 ms). All three count from the first sample.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srr.clock import SAMPLES_PER_FRAME

FRAMES_PER_HOP = 2
HOPS_PER_STRIDE = 2
STRIDES_PER_STEP = 5
HOPS_PER_STEP = HOPS_PER_STRIDE * STRIDES_PER_STEP
SAMPLES_PER_HOP = FRAMES_PER_HOP * SAMPLES_PER_FRAME
LOOK_AHEAD = 7
"""The hops after each hop that are heard before its frames are final."""

type Array = NDArray[Any]


def widened(array: Array, shape: tuple[int, ...], fill: float = 0) -> Array:
    """The array with its last axes padded to this shape, for channels that have joined."""
    kept = array.ndim - len(shape)
    if array.shape[kept:] == shape:
        return array
    wider = np.full(array.shape[:kept] + shape, fill, array.dtype)
    wider[tuple(map(slice, array.shape))] = array
    return wider


class History:
    """Puts the last rows of earlier blocks in front of each block. They start as `fill`."""

    def __init__(self, length: int, fill: float = 0) -> None:
        self._length, self._fill = length, fill
        self._past: Array | None = None

    def extend(self, rows: Array) -> Array:
        """Take (rows, ...), and return (length + rows, ...)."""
        if self._past is None:
            self._past = np.full((self._length, *rows.shape[1:]), self._fill, rows.dtype)
        elif self._past.shape[1:] != rows.shape[1:]:
            self._past = widened(self._past, rows.shape[1:], self._fill)
        both = np.concatenate([self._past, rows])
        self._past = both[len(rows) :].copy()
        return both

    def delay(self, rows: Array) -> Array:
        """Take (rows, ...), and return as many from `length` rows earlier."""
        return self.extend(rows)[: len(rows)]


class Sliding:
    """The minimum, maximum or sum of each row and those before it, over a power of two of rows."""

    def __init__(self, combine: Callable[[Array, Array], Array], length: int, fill: float) -> None:
        self._combine, self._history = combine, History(length - 1, fill)
        self._shifts = [2**power for power in range(length.bit_length() - 1)]

    def update(self, rows: Array) -> Array:
        rows = self._history.extend(rows)
        for shift in self._shifts:
            rows = self._combine(rows[shift:], rows[:-shift])
        return rows


class Count:
    """Counts the true flags among each row and those before it, over a window of rows."""

    def __init__(self, window: int) -> None:
        self._window, self._history = window, History(window, False)

    def update(self, flags: Array) -> Array:
        counts = self._history.extend(flags).cumsum(axis=0)
        return counts[self._window :] - counts[: -self._window]


class Steps:
    """Gathers rows into whole steps of `size` rows."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._waiting: list[Array] = []

    def add(self, *arrays: Array) -> tuple[Array, list[Array]]:
        """For each new row, how many steps these rows completed before it; and those steps.

        Each array of (rows, ...) comes back as (steps, size, ...), unless no step is whole.
        """
        count = len(arrays[0])
        if self._waiting:
            arrays = tuple(
                np.concatenate([widened(old, new.shape[1:]), new])
                for old, new in zip(self._waiting, arrays, strict=True)
            )
        total = len(arrays[0])
        if total < self._size:
            self._waiting = list(arrays)
            return np.zeros(count, int), []
        whole = total - total % self._size
        self._waiting = [array[whole:].copy() for array in arrays] if whole < total else []
        steps = [a[:whole].reshape(-1, self._size, *a.shape[1:]) for a in arrays]
        return np.arange(total - count, total) // self._size, steps


@cache
def different(channels: int) -> Array:
    """True for each pair of channels, but for a channel and itself."""
    return ~np.eye(channels, dtype=bool)


def dilate(flags: Array, *, before: int, after: int) -> Array:
    """True from so many rows before each true row until so many after it."""
    width = before + after + 1
    counts = np.zeros((len(flags) + width, *flags.shape[1:]), np.int32)
    counts[after + 1 : len(counts) - before] = flags
    counts = counts.cumsum(axis=0, dtype=np.int32)
    return counts[width:] > counts[:-width]


def decibels(power: Array) -> Array:
    level: Array = np.log(power + 1e-20) * (10 / math.log(10))  # log10 has no SIMD loop on AVX2
    return level


class Latch:
    """A switch for each channel, which keeps its state until told otherwise. It starts off."""

    def __init__(self) -> None:
        self._state = np.zeros((1, 0), bool)

    def update(self, on: Array, off: Array) -> Array:
        """Take flags shaped (rows, channels), and return the state in each row."""
        states = np.concatenate([widened(self._state, on.shape[1:]), on])
        told = np.maximum.accumulate((on | off) * np.arange(1, len(states))[:, None])
        states = states[told, np.arange(on.shape[1])]
        self._state = states[-1:].copy()
        return states
