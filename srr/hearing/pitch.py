"""Chooses one pitch for each voiced tick, from its candidates and those of its neighbours."""

import numpy as np

from srr.frames import Bools, Floats
from srr.hearing.ticks import Array, widen

REACH = 6
"""The ticks of context that it needs on either side."""
_LOOK = 3
_UNVOICED = 0.4
"""The strength at which a candidate is as good as none."""
_JUMP_COST, _BREAK_COST = 1.0, 0.3
_OCTAVE_BONUS = 0.04
_USUAL_RANGE, _UNUSUAL_COST = 0.5, 0.4
_MOST_STEP = 0.2
"""Octaves from one tick to the next."""
_CLEAR, _RUN_CLEAR = 0.45, 0.65
_FAINTEST = -25.0


def track(cues: Array) -> Floats:
    """log2 Hz for each tick, and NaN where unvoiced. The `REACH` at either end is not final."""
    pitch, strength = cues["pitch"].T.copy(), cues["strength"].T.copy()  # candidate, person, tick
    unusual = np.fmax(np.abs(pitch - cues["usual_pitch"].T) - _USUAL_RANGE, 0)
    merit = strength - _UNUSUAL_COST * unusual
    best = _best_paths(merit + _OCTAVE_BONUS * (pitch - 7.3), pitch).argmax(axis=0)[None]
    pitch, merit = (np.take_along_axis(array, best, 0)[0].T for array in (pitch, merit))
    merit[cues["level"] < cues["voice"] + _FAINTEST] = 0
    return np.where(_in_a_run(pitch, merit), pitch, np.nan)


def _best_paths(merit: Floats, pitch: Floats) -> Floats:
    """The worth of the best path through each candidate, over `_LOOK` ticks on either side.

    It is Viterbi's search with a fixed horizon, which all ticks can run at once.
    """
    cost = np.minimum(_JUMP_COST * np.abs(pitch[:, None, :, 1:] - pitch[:, :, :-1]), 1)
    merit = np.maximum(merit, 0)
    past, future = merit.copy(), merit.copy()
    for _ in range(_LOOK):
        past[..., 1:] = merit[..., 1:] + _onward(past[..., :-1], cost, 1)
        future[..., :-1] = merit[..., :-1] + _onward(future[..., 1:], cost.swapaxes(0, 1), 1)
    worth: Floats = past + future - merit
    return worth


def _onward(worth: Floats, cost: Floats, axis: int) -> Floats:
    return (worth - cost).max(axis=axis)


def _in_a_run(pitch: Floats, merit: Floats) -> Bools:
    """Voiced ticks come at least three together, with no jump between them."""
    clear = merit > _CLEAR
    joined = clear[1:] & clear[:-1] & (np.abs(pitch[1:] - pitch[:-1]) < _MOST_STEP)
    middle = np.zeros(clear.shape, bool)
    middle[1:-1] = (
        joined[1:] & joined[:-1] & (merit[2:] + merit[1:-1] + merit[:-2] > 3 * _RUN_CLEAR)
    )
    return widen(middle, before=1, after=1)
