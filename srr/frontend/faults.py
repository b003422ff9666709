"""Finds microphones that clip, and channels that are copies of others."""

import numpy as np
from numpy.typing import NDArray

from srr.frames import Bools, Floats, Mic
from srr.frontend.hops import Array, Steps
from srr.frontend.spectra import BAND_EDGES, Spectra

_FULL_SCALE = 0.985
_CLIPPED_FRAMES, _CLIP_MEMORY = 8, 0.97
"""So many clipped frames start the state, each counting for this much less a step later."""
_CLEAN_STEPS = 100
"""So many with no clipped frame end it."""

_COMPARED = slice(BAND_EDGES[1], BAND_EDGES[5])
"""Above the hum that channels share, and where lossy coding keeps the waveform."""
_SAME, _UNRELATED = 0.98, 0.5
"""Correlations."""
_VOTES = 5
"""So many steps of one sound make a pair copies; they stop being so when no votes are left."""
_LEAST_VOTES, _MOST_VOTES = -25, 15
_AGAINST = 3
"""The votes that a step of unrelated signals takes away."""
_ROUNDING = 4e-10
"""The power of a few roundings to 16 bits. No fainter channel can be told from a copy."""


class Faults:
    def __init__(self, people: int) -> None:
        self._steps = Steps()
        self._clipped = np.zeros(people)
        self._clean = np.full(people, _CLEAN_STEPS)
        self._votes = np.zeros((people, people), int)
        self._copies = np.zeros((people, people), bool)
        self._state = np.full(people, Mic.HEARD, np.int8)

    def follow(self, sound: Spectra) -> NDArray[np.int8]:
        """The `Mic` state of each hop and person, but for `UNHEARD`."""
        parts = sound.spectrum[..., _COMPARED].view(np.float32)
        step, steps = self._steps.add(parts @ parts.swapaxes(1, 2), sound.peaks, sound.heard)
        states = [self._state]
        if steps:
            products, peaks, heard = steps
            clipped = (peaks >= _FULL_SCALE).sum(axis=(1, 3))
            for frames, listened, votes in zip(
                clipped, heard.max(axis=1), _votes(products), strict=True
            ):
                self._note_clipping(frames, listened)
                self._note_votes(votes)
                states.append(self._judge())
            self._state = states[-1]
        return np.array(states).take(step, axis=0)

    def _note_clipping(self, frames: Array, heard: Bools) -> None:
        if self._clipped.any() or frames.any():
            lately = np.minimum(self._clipped * _CLIP_MEMORY + frames, _CLIPPED_FRAMES)
            self._clipped = np.where(heard, lately, self._clipped)
            again = (frames > 0) & (self._clean < _CLEAN_STEPS)
            self._clean = np.where(
                again | (self._clipped >= _CLIPPED_FRAMES), 0, self._clean + heard
            )
            self._clipped[(self._clipped < 0.1) & (self._clean >= _CLEAN_STEPS)] = 0

    def _note_votes(self, votes: Array) -> None:
        """Quiet does not clear a copy, since each input of a splitter adds its own hiss."""
        votes = self._votes + np.where(self._copies, votes[1], votes[0])
        self._votes = np.minimum(np.maximum(votes, _LEAST_VOTES), _MOST_VOTES)
        self._copies = self._votes >= np.where(self._copies, 1, _VOTES)

    def _judge(self) -> NDArray[np.int8]:
        state = (self._clean < _CLEAN_STEPS) * np.int8(Mic.CLIPPING)
        if self._copies.any():
            later = np.tril(self._copies).sum(axis=1) > 0
            state[later | later[1:].all()] = Mic.DUPLICATED
        return state


def _votes(products: Array) -> Array:
    """For each step, each pair's votes for being one signal: counting quiet, and without it.

    Only a sound that varies can speak for a copy: steady tones and silence are alike anywhere.
    """
    total: Floats = products.sum(axis=1, dtype=np.float64)
    hops = products.diagonal(axis1=2, axis2=3)
    power = total.diagonal(axis1=1, axis2=2)
    alike = np.abs(total) / np.sqrt(power[:, None] * power[..., None] + 1e-60)
    varies = hops.max(axis=1) > 4 * hops.min(axis=1)
    audible = power > _ROUNDING
    same = (alike > _SAME) & varies[:, None] & varies[..., None]
    np.einsum("spp->sp", same)[:] = False
    unrelated = (alike < _UNRELATED) & audible[:, None] & audible[..., None]
    in_sound = unrelated & (varies[:, None] | varies[..., None])
    votes: Array = same[:, None] - _AGAINST * np.array([unrelated, in_sound]).swapaxes(0, 1)
    return votes
