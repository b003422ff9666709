"""A turn's prosodic measures."""

import math

import numpy as np

from srr.clock import FRAME_RATE
from srr.frames import Floats, Frames

# The 2011 paper counts nine measures but names eight. The range of F0 is our ninth.
MEASURES = (
    "f0_mean",
    "f0_sd",
    "f0_min",
    "f0_max",
    "f0_median",
    "f0_range",
    "energy_mean",
    "energy_sd",
    "speech_rate",
)
CUES = {"f0": "pitch", "energy": "loudness", "speech": "speech rate"}
"""In plain words, what the measures with each first word are about."""


def measure(frames: Frames, person: int) -> Floats:
    """The `MEASURES` of one person's turn, in Hz, dB and syllables a second; NaN where unknown."""
    values = np.full(len(MEASURES), np.nan)
    f0, energy = frames.f0[:, person], frames.energy[:, person]
    f0, energy = np.sort(f0[~np.isnan(f0)]), energy[~np.isnan(energy)]
    if count := len(f0):
        low, high = float(f0[0]), float(f0[-1])
        median = float(f0[count // 2] + f0[(count - 1) // 2]) / 2
        values[:6] = *_mean_and_sd(f0.astype(np.float64)), low, high, median, high - low
    if len(energy):
        values[6:8] = _mean_and_sd(energy.astype(np.float64))
    syllables = frames.syllables[:, person]
    if len(syllables := syllables[~np.isnan(syllables)]):
        values[8] = syllables.sum(dtype=np.float64) * FRAME_RATE / len(syllables)
    return values


def _mean_and_sd(values: Floats) -> tuple[float, float]:
    """As `mean` and `std` give them, at a fifth of the cost on a turn's few values."""
    mean = float(values.sum()) / len(values)
    deviation = values - mean
    return mean, math.sqrt(deviation @ deviation / len(values))
