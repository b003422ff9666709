"""Chooses one pitch for each voiced hop, from its candidates and those of its neighbours."""

import numpy as np

from srr.frames import Bools, Floats
from srr.frontend.hops import Array

_HORIZON = 3
"""Hops."""
# In units of strength, for each octave:
_JUMP_COST = 1.2
_HIGHER_BONUS = 0.14
"""Whatever repeats at one period also repeats at two."""
_UNUSUAL_COST = 0.5
# Octaves:
_USUAL_RANGE = 0.6
_GLIDE, _JUMP = 0.1, 0.2
"""From one hop to the next."""
# Strengths:
_HALVED_COST = 0.35
_WEAKEST, _RUN, _RUN_END = 0.35, 0.52, 0.6
_NEARLY = 0.93
"""A share of a strength."""


def track(pitch: Floats, strength: Floats, usual: Array, theirs: Bools) -> Floats:
    """Hz or NaN for both frames of one speaker's hops. Seven at either end are not final.

    Takes the candidates shaped (hops, candidates), the speaker's usual pitch in log2 Hz or NaN, and
    the hops in which their own voice stands above the crosstalk.
    """
    pitch, strength = pitch.T.copy(), strength.T.copy()
    unusual = np.fmax(np.abs(pitch - usual) - _USUAL_RANGE, 0)
    strength -= _UNUSUAL_COST * unusual + _HALVED_COST * _halved(pitch, strength)
    merit = np.where(strength > 0, strength + _HIGHER_BONUS * (pitch - np.log2(150)), 0)
    chosen = _best_paths(merit, pitch).argmax(axis=0), np.arange(len(usual))
    best = pitch[chosen]
    return np.exp2(_in_frames(np.where(_in_a_run(best, strength[chosen] * theirs), best, np.nan)))


def _halved(pitch: Floats, strength: Floats) -> Bools:
    """The candidates that have another, nearly as strong, an octave above them."""
    octave = np.abs(pitch[:, None] - pitch - 1) < 0.04
    halved: Bools = (octave & (strength[:, None] > _NEARLY * strength)).max(axis=0)
    return halved


def _in_frames(pitch: Floats) -> Floats:
    """A hop's frames lie a quarter of a hop before and after its middle, along the contour."""
    steps = np.zeros((2, len(pitch)))
    steps[0, 1:] = steps[1, :-1] = pitch[1:] - pitch[:-1]
    joined = np.abs(steps) < _JUMP
    slope = np.where(joined, steps, 0).sum(axis=0) / np.maximum(joined.sum(axis=0), 1)
    frames: Floats = pitch[:, None] + slope[:, None] * (-0.25, 0.25)
    return frames


def _best_paths(merit: Floats, pitch: Floats) -> Floats:
    """The worth of the best path through each candidate. All are shaped (candidates, hops).

    This is Viterbi's search with a fixed horizon on either side, which all hops can run at once.
    """
    cost = np.minimum(_JUMP_COST * np.abs(pitch[:, None, 1:] - pitch[:, :-1]), 1)  # to, from
    past, future = merit.copy(), merit.copy()
    for _ in range(_HORIZON):
        past[:, 1:] = merit[:, 1:] + (past[:, :-1] - cost).max(axis=1)
        future[:, :-1] = merit[:, :-1] + (future[:, None, 1:] - cost).max(axis=0)
    worth: Floats = past + future - merit
    return worth


def _in_a_run(pitch: Floats, strength: Floats) -> Bools:
    """Voicing takes three hops with no jump. A run's ends must also be clear, or on its line."""
    step = np.abs(pitch[1:] - pitch[:-1])
    joined = (step < _JUMP) & (np.minimum(strength[1:], strength[:-1]) > _WEAKEST)
    strong = strength[2:] + strength[1:-1] + strength[:-2] > 3 * _RUN
    inside = np.zeros(len(pitch), bool)
    inside[1:-1] = joined[1:] & joined[:-1] & strong
    voiced, clear, gentle = inside.copy(), strength > _RUN_END, step < _GLIDE
    voiced[1:] |= inside[:-1] & (clear[1:] | gentle)
    voiced[:-1] |= inside[1:] & (clear[:-1] | gentle)
    # Where two runs touch across a jump, one of them is wrong at that point.
    clash = voiced[1:] & voiced[:-1] & (step >= _JUMP)
    voiced[1:] &= ~clash
    return voiced
