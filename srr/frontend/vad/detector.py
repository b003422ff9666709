"""Decides from the cues around a hop whether the wearer is speaking in it.

A hop can be speech only near one that has passed all three tests. There a small network weighs
the cues of the last 620 ms and the next 140 ms. Its inputs and weights are whole numbers, so every
sum is exact, in whatever order a BLAS adds it up for a block of whatever size.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from srr.frames import Bools, Samples
from srr.frontend.hops import Array, decibels, widen
from srr.frontend.vad.features import EVEN_ECHO, FEATURES

PAST, AHEAD = 32, 7
"""The hops of context on either side."""
SPANS = np.array([1 - PAST, -18, -10, -6, -3, -1, 0, 1, 2, 4, 6, AHEAD + 1])
"""The edges of the spans, around a hop, over which each feature is summed."""
FORMAT = 1
NETWORK = files("srr.frontend.vad") / "network.npz"

_MERGED_BANDS = [0, 1, 2, 4, 6]
_VOICED = 0.5
_REACH = 20
"""How many hops an unvoiced ending may last."""


def speech(cues: Array) -> Bools:
    """For all but the first `PAST` and the last `AHEAD` of these hops."""
    possible = near_voice(cues)
    if possible.any():
        possible[possible] = _run(_network(), inputs(cues, possible)) > 0
    return possible


def silence(people: int) -> Array:
    """The past of a meeting's first hop."""
    cues = np.zeros((PAST, people), FEATURES)
    cues["level"], cues["usual_pitch"] = -200, np.nan
    return cues


def voiced(cues: Array) -> Bools:
    """The hops that have passed the cross-channel test, the voicing test and webrtcvad."""
    passed: Bools = cues["vad"] & (cues["strength"][..., 0] > _VOICED)
    return passed


def unmistakable(cues: Array) -> Bools:
    """For each person, whether two of these hops in a row hold a clear voice of their own."""
    level, pitch = cues["level"], cues["pitch"][..., 0]
    clear = cues["vad"] & (cues["strength"][..., 0] > 0.65) & (cues["over_leak"] > 9)
    clear &= (level > cues["voice"] - 18) & (cues["echoed"] < EVEN_ECHO / 2)
    held = (level[1:] > level[:-1] - 2) & (np.abs(pitch[1:] - pitch[:-1]) < 0.15)
    sure: Bools = (clear[1:] & clear[:-1] & held).max(axis=0)
    return sure


def near_voice(cues: Array) -> Bools:
    return widen(voiced(cues), before=AHEAD, after=_REACH)[PAST:-AHEAD]


def inputs(cues: Array, wanted: Bools) -> Samples:
    """A row for each wanted hop. `wanted` leaves out the context, as `speech` does."""
    running = _features(cues).cumsum(axis=0, dtype=np.int32)
    people = wanted.shape[1]
    rows = wanted.ravel().nonzero()[0][:, None] + (PAST - 1 + SPANS) * people
    edges = running.reshape(-1, running.shape[2]).take(rows, axis=0)
    sums: Samples = (edges[:, 1:] - edges[:, :-1]).astype(np.float32)
    return sums.reshape(len(rows), sums.shape[1] * sums.shape[2])


def _features(cues: Array) -> Array:
    """Whole numbers from 0 to 50 for each hop. None depends on the microphone's gain."""
    own = decibels(np.add.reduceat(cues["own"], _MERGED_BANDS, axis=2))
    own += 42 - cues["voice"][..., None]
    strength, pitch = cues["strength"][..., 0], cues["pitch"][..., 0]
    clear = (strength - 0.5).clip(0.0, 0.5)
    steady = np.zeros(strength.shape)
    steady[1:] = np.minimum(clear[1:], clear[:-1]) * (np.abs(pitch[1:] - pitch[:-1]) < 0.15)
    others = [
        45 * strength,
        100 * steady,
        2 * clear * own[..., 1:].max(axis=2),
        cues["level"] - cues["voice"] + 40,
        2 * cues["over_leak"] + 10,
        2 * cues["over_noise"],
        2 * cues["lead"],
        2 * cues["echoed"],
        30.0 * cues["vad"],
        30.0 * np.isnan(cues["usual_pitch"]),
    ]
    features = np.concatenate([own, np.array(others).transpose(1, 2, 0)], axis=2)
    whole: Array = features.clip(0.0, 50.0).astype(np.int32)
    return whole


def _run(network: Mapping[str, Array], rows: Samples) -> Array:
    """The first layer's sums stay under 2**24, and the others' under 2**53."""
    hidden = np.maximum(rows @ network["weights0"] + network["biases0"], 0).astype(np.float64)
    hidden = np.maximum(hidden @ network["weights1"] + network["biases1"], 0)
    score: Array = (hidden @ network["weights2"] + network["biases2"])[:, 0]
    return score


@cache
def _network() -> Mapping[str, Array]:
    with NETWORK.open("rb") as file, np.load(file) as arrays:
        assert arrays["format"] == FORMAT, "the detector's network does not fit this code"
        return dict(arrays)
