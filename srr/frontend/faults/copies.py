"""Finds channels that are copies of others.

Two channels with one waveform are suspected, and the detector then does not compare them. The later
is a copy once they speak, since music or typing can also be alike in two microphones.
"""

from functools import cache

import numpy as np

from srr.frames import Bools, Floats
from srr.frontend.hops import (
    HOPS_PER_STEP,
    LOOK_AHEAD,
    Array,
    Count,
    History,
    Latch,
    Steps,
    different,
    widened,
)
from srr.frontend.spectra import BAND_EDGES, Spectra

_COMPARED = slice(BAND_EDGES[1], BAND_EDGES[5])
"""Above the hum that channels share, and where lossy coding keeps the waveform."""
_SAME, _ALIKE, _UNRELATED = 0.98, 0.9, 0.5
"""Correlations."""
_VOTES = 5
"""So many steps of one sound make a pair suspects; they stop being so when no votes are left."""
_LEAST_VOTES, _MOST_VOTES = -25, 15
_AGAINST = 3
"""The votes that a step of unrelated signals takes away."""
_ROUNDING = 4e-10
"""The power of a few roundings to 16 bits. No fainter channel can be told from a copy."""
_PROOF, _PROOF_WINDOW = 32, 50
"""So many hops of a window in which a suspect repeats speech make it a copy."""


class Copies:
    """Follows the likeness of each pair of channels. `confirm` must follow each `suspect`."""

    def __init__(self) -> None:
        self._steps, self._votes = Steps(HOPS_PER_STEP), np.zeros((0, 0), int)
        self._suspects = np.zeros((0, 0), bool)
        self._late, self._proof = History(LOOK_AHEAD), Count(_PROOF_WINDOW)
        self._pairs, self._copies = np.zeros((0, 0, 0), np.int8), Latch()
        """1 for suspects, and 2 where they are alike."""

    def suspect(self, spectra: Spectra) -> Bools:
        """The hops in which two suspects are alike, shaped (hops, channels, channels)."""
        parts = spectra.spectrum[..., _COMPARED].view(np.float32)
        products = parts @ parts.swapaxes(1, 2)
        step, steps = self._steps.add(products)
        self._votes = widened(self._votes, products.shape[1:])
        states = [widened(self._suspects, products.shape[1:])]
        for against, in_sound in zip(*_votes(steps[0]), strict=True) if steps else ():
            # Quiet does not clear a copy, since each input of a splitter adds its own hiss.
            votes = self._votes + np.where(states[-1], in_sound, against)
            self._votes = np.minimum(np.maximum(votes, _LEAST_VOTES), _MOST_VOTES)
            states.append((self._votes >= _VOTES) | (states[-1] & (self._votes > 0)))
        self._suspects = states[-1]
        suspects = np.array(states).take(step, axis=0)
        repeats = suspects & (_correlation(products) > _ALIKE) if suspects.any() else suspects
        self._pairs = self._late.delay(suspects + repeats.view(np.int8))
        return repeats

    def confirm(self, speech: Bools) -> Bools:
        """Take the detector's speech, `LOOK_AHEAD` hops behind; return the copies in those hops.

        If every later channel is a copy, the source is mono, and the first is marked too.
        """
        pairs = self._pairs * _earlier(speech.shape[1])
        suspects, repeats = pairs.any(axis=2), pairs > 1
        proven = self._proof.update((repeats & speech[:, None]).any(axis=2) & speech) >= _PROOF
        copies: Bools = self._copies.update(proven & suspects, ~suspects)
        if copies.shape[1] > 1:
            copies[:, 0] = copies[:, 1:].all(axis=1)
        return copies


@cache
def _earlier(channels: int) -> Bools:
    return np.tri(channels, k=-1, dtype=bool)


def _correlation(products: Array) -> Floats:
    """From inner products shaped (rows, channels, channels), whatever the polarity."""
    power = products.diagonal(axis1=1, axis2=2).astype(float)
    return np.asarray(np.abs(products) / np.sqrt(power[:, None] * power[..., None] + 1e-60))


def _votes(products: Array) -> tuple[Array, Array]:
    """For each step, each pair's votes for being one signal: counting quiet, and without it.

    Only a sound that varies can speak for a copy: steady tones and silence are alike anywhere.
    """
    total = products.sum(axis=1, dtype=np.float64)
    hops, alike = products.diagonal(axis1=2, axis2=3), _correlation(total)
    varies = hops.max(axis=1) > 4 * hops.min(axis=1)
    audible = total.diagonal(axis1=1, axis2=2) > _ROUNDING
    same = (alike > _SAME) & varies[:, None] & varies[..., None] & different(len(total[0]))
    unrelated = (alike < _UNRELATED) & audible[:, None] & audible[..., None]
    in_sound = unrelated & (varies[:, None] | varies[..., None])
    return same - _AGAINST * unrelated, same - _AGAINST * in_sound
