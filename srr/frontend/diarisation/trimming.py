"""Trims pauses, breaths and reverberation from the segmentation model's loose boundaries.

A network with one hidden layer judges each frame of a local speaker, from the 600 ms before it and
the 350 ms after it. Levels are relative, so the microphone's gain does not matter.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from srr.frames import Bools, Samples
from srr.frontend.hops import Array

NETWORK = files("srr.frontend.diarisation") / "trimming.npz"

_SPANS = np.array([-60, -35, -20, -12, -7, -3, -1, 2, 4, 8, 13, 21, 36])
"""The edges of the spans, in frames around a frame, over which each cue is averaged."""
_POSSIBLE = 0.15


def trim(activity: Samples, features: Array) -> Samples:
    """The probability that each local speaker is saying a word, shaped like `activity`."""
    speech, weights = np.zeros_like(activity), _network()
    for local in range(activity.shape[1]):
        possible, rows = inputs(activity, features, local)
        if len(rows):
            hidden = np.maximum(rows @ weights["hidden"] + weights["hidden_bias"], 0)
            odds = hidden @ weights["output"] + weights["output_bias"]
            speech[possible, local] = (1 + np.tanh(odds / 2)) / 2
    return speech


def inputs(activity: Samples, features: Array, local: int) -> tuple[Bools, Samples]:
    """The frames in which a local speaker may be talking, and the network's input for each."""
    own = activity[:, local]
    possible = own > _POSSIBLE
    if not possible.any():
        return possible, np.zeros((0, 0), np.float32)
    others, bands = activity.sum(axis=1) - own, features["bands"]
    alone = own * (1.05 - np.minimum(others, 1))
    peaks = _quantile(bands[alone > alone.max() / 2], 0.9)
    noise = max(_quantile(bands[:, 0], 0.03), peaks[0] - 40)
    cues = np.column_stack(
        [
            (bands - peaks).clip(-40, 10) / 15 + 1,
            (bands[:, 0] - noise).clip(0, 20) / 10 - 1,
            4 * features["voicing"] - 2,
            2 * own - 1,
            2 * others,
        ]
    )
    edges = np.flatnonzero(possible)[:, None] + _SPANS - _SPANS[0]
    padded = cues.take(np.arange(_SPANS[0] - 1, len(cues) + _SPANS[-1]), axis=0, mode="clip")
    sums = np.diff(padded.cumsum(axis=0).take(edges, axis=0), axis=1)
    return possible, (sums / np.diff(_SPANS).astype(np.float32)[:, None]).reshape(len(edges), -1)


def _quantile(values: Samples, share: float) -> Samples:
    return np.asarray(np.sort(values, axis=0)[int(share * len(values))])


@cache
def _network() -> Mapping[str, Samples]:
    with NETWORK.open("rb") as file, np.load(file) as arrays:
        return dict(arrays)
