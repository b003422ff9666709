"""Finds the steps in which one wearer is plainly the talker, and measures them.

The talker's microphone is the one that stands furthest above its floor and is most periodic:
leakage arrives weaker and smeared by the room. Nothing learned so far enters this choice, so a
wrong observation cannot confirm itself.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from srr.frames import Bools, Floats, Samples
from srr.frontend.hops import decibels
from srr.frontend.noise_floor import mean_level
from srr.frontend.pitch.periodicity import BINS, candidates, correlate

_PERIODICITY_WORTH = 25.0
"""dB."""
_NO_SCORE = -1000.0
_VOICED = 0.7
_LEAST_LEAD, _SURE_LEAD = 7.0, 15.0
_LEAST_RISE = 20.0
"""dB above the noise."""


class Observation(NamedTuple):
    step: int
    talker: int
    sure: bool
    """The talker is far ahead of another microphone that has sound."""
    voice: Floats
    """The peak in dB, the same less the microphone's gain, and the pitch in log2 Hz."""
    leaks: Floats
    """(microphone, band): dB against the talker's own microphone; NaN if not usable."""
    silent: Bools
    """(microphone, 1): digitally."""


def observations(
    bands: Floats,
    ringing: Floats,
    power: Samples,
    usable: Bools,
    live: Bools,
    noise: Floats,
    gain: Floats,
) -> Iterator[Observation]:
    """The first five are shaped (steps, hops, people, ...), and the others have no hops."""
    total = bands.sum(axis=3)
    loudest = total.argmax(axis=1)
    steps, people = np.arange(len(bands)), np.arange(loudest.shape[1])
    correlation = correlate(power[steps[:, None], loudest, people].reshape(-1, BINS))
    periodic = correlation.max(axis=1).clip(max=1).reshape(loudest.shape)
    score = mean_level(bands.max(axis=1)) - gain + _PERIODICITY_WORTH * periodic
    unusable, silent = ~usable.min(axis=1), ~live.max(axis=1)
    score[unusable | silent] = _NO_SCORE
    talker = score.argmax(axis=1)
    score.sort(axis=1)
    lead = score[:, -1] - score[:, :-1].max(axis=1, initial=_NO_SCORE)
    peak = decibels(total.max(axis=1)[steps, talker])
    rise = peak - decibels(noise[steps, talker].sum(axis=1))
    plain = (lead > _LEAST_LEAD) & (periodic[steps, talker] > _VOICED) & (rise > _LEAST_RISE)
    if not plain.any():
        return
    steps, talker = steps[plain], talker[plain]
    pitch = candidates(correlation[steps * len(people) + talker])[0][:, 0]
    heard = bands[steps].sum(axis=1)
    # A floor lies some 5 dB under the mean of its noise.
    leaked = np.maximum(heard - 3 * bands.shape[1] * noise[steps], 0.1 * heard)
    leaks = decibels(leaked / ringing[steps, :, talker].sum(axis=1)[:, None])
    leaks[unusable[steps]] = np.nan
    sure = ((lead > _SURE_LEAD) & (lead < -_NO_SCORE / 2))[plain]
    voices = np.array([peak[plain], peak[plain] - gain[steps, talker], pitch]).T
    columns = steps.tolist(), talker.tolist(), sure.tolist(), voices, leaks, silent[steps, :, None]
    yield from map(Observation, *columns, strict=True)
