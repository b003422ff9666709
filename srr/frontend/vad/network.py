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


@cache
def shipped() -> Mapping[str, Array]:
    """The weights that come with srr."""
    with WEIGHTS.open("rb") as file, np.load(file) as arrays:
        assert arrays["format"] == FORMAT, "the detector's network does not fit this code"
        return dict(arrays)


class Stage:
    """One half of the network, which keeps the past that its convolutions need."""

    def __init__(self, weights: Mapping[str, Array], name: str) -> None:
        self._entry, self._entry_bias, self._layers, self._biases, self._head, self._head_bias = (
            weights[f"{name}.{part}"]
            for part in ("entry", "entry_bias", "layers", "biases", "head", "head_bias")
        )
        self._pasts = [History(dilation) for dilation in weights[f"{name}.dilations"].tolist()]

    def run(self, inputs: Samples) -> tuple[Samples, Samples]:
        """Take (strides, channels, features); return the last activations, and the log odds."""
        hidden = _rectified(_product(inputs, self._entry) + self._entry_bias)
        for past, (now, before, across), bias in zip(
            self._pasts, self._layers, self._biases, strict=True
        ):
            total = _product(hidden, now)
            total += _product(past.delay(hidden), before)
            total += (hidden.max(axis=1) @ across + bias)[:, None]
            hidden = _rectified(total)
        return hidden, (_product(hidden, self._head) + self._head_bias) / UNIT


def _product(rows: Samples, weights: Samples) -> Samples:
    """As one matrix product, where numpy would make one for each stride."""
    return (rows.reshape(-1, len(weights)) @ weights).reshape(*rows.shape[:2], -1)


def _rectified(total: Samples) -> Samples:
    return np.rint(total, out=total).clip(0, CEILING, out=total)
