"""The detector's network: causal dilated convolutions, with a maximum across the channels.

All channels share its weights, so it takes any number of them in any order. Its activations are
whole numbers and its weights multiples of 1/512, so every sum is exact in float32, in whatever
order a BLAS adds it up for a block of whatever size.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from srr.frames import Samples
from srr.frontend.hops import Array, History

FORMAT = 2
WEIGHTS = files("srr.frontend.vad") / "network.npz"
UNIT, CEILING = 64, 511
"""The whole number that stands for an activation of 1, and the largest."""
_PARTS = "entry", "entry_bias", "layers", "biases", "head", "head_bias", "dilations"
_ZERO, _CEILING = np.float32(0), np.float32(CEILING)


@cache
def shipped() -> Mapping[str, Array]:
    """The weights that come with srr."""
    with WEIGHTS.open("rb") as file, np.load(file) as arrays:
        assert arrays["format"] == FORMAT, "the detector's network does not fit this code"
        return dict(arrays)


class Stage:
    """One half of the network, which keeps the past that its convolutions need."""

    def __init__(self, weights: Mapping[str, Array], name: str) -> None:
        self._entry, self._entry_bias, layers, biases, self._head, self._head_bias, dilations = (
            weights[f"{name}.{part}"] for part in _PARTS
        )
        self._layers = [
            (now, before, across, bias, History(dilation))
            for (now, before, across), bias, dilation in zip(
                layers, biases, dilations.tolist(), strict=True
            )
        ]

    def run(self, inputs: Samples) -> tuple[Samples, Samples]:
        """Take (strides, channels, features); return the last activations, and the log odds."""
        # Products are taken of flat rows, or numpy would make one for each stride.
        shape, width = (*inputs.shape[:2], -1), len(self._head)
        rows = _rectified(inputs.reshape(-1, len(self._entry)).dot(self._entry) + self._entry_bias)
        hidden = rows.reshape(shape)
        for now, before, across, bias, past in self._layers:
            rows = rows.dot(now)
            rows += past.delay(hidden).reshape(-1, width).dot(before)
            shared = np.maximum.reduce(hidden, axis=1).dot(across) + bias
            hidden = rows.reshape(shape)
            hidden += shared[:, None]
            _rectified(rows)
        return hidden, (rows.dot(self._head) + self._head_bias).reshape(shape) / UNIT


def _rectified(total: Samples) -> Samples:
    return np.rint(total, out=total).clip(_ZERO, _CEILING, out=total)
