"""Speech whose pitch is known, and how far per-turn statistics are from the truth."""

import numpy as np
import soundfile
import soxr

from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.simulation.room import VOICE_LEVEL
from tests.support.needs import DATA

STATISTICS = {"mean": np.mean, "sd": np.std, "min": np.min, "max": np.max, "median": np.median}
_REFERENCE_LAG = 2
"""Frames: a row of PTDB-TUG describes the 32 ms that start at its time."""


def laryngograph_turns():
    """PTDB-TUG's utterances, each as its samples and its F0 in every frame (NaN if unvoiced)."""
    for path in sorted(DATA.glob("pitch/mic_*.wav")):
        samples, rate = soundfile.read(path, dtype="float32")
        f0 = np.loadtxt(path.with_name(path.stem.replace("mic", "ref") + ".f0"))[:, 0]
        yield turn(soxr.resample(samples, rate, SAMPLE_RATE), np.pad(f0, (_REFERENCE_LAG, 0)))


def turn(samples, f0):
    """Cut to the voiced part and 300 ms on either side, at the level of a dry voice."""
    voiced = np.flatnonzero(f0)
    end = min(voiced[-1] + 30, len(f0), len(samples) // SAMPLES_PER_FRAME)
    start = max(voiced[0] - 30, 0)
    samples = samples[start * SAMPLES_PER_FRAME : end * SAMPLES_PER_FRAME]
    f0 = f0[start:end]
    return samples * 10 ** (VOICE_LEVEL / 20) / samples.std(), np.where(f0 > 0, f0, np.nan)


def in_turn(turns, people, overlap=0):
    """People take these turns in rotation, each cutting in `overlap` frames before the last ends.

    Returns the dry voices, the true F0, and each turn's person and frames.
    """
    starts = np.cumsum([50, *(len(f0) - min(overlap, len(f0) // 2) for _, f0 in turns)])
    length = starts[-1] + overlap + 50
    dry = np.zeros((length * SAMPLES_PER_FRAME, people), np.float32)
    truth, places = np.full((length, people), np.nan), []
    for index, (start, (samples, f0)) in enumerate(zip(starts, turns, strict=False)):
        places.append((slice(start, start + len(f0)), index % people))
        truth[places[-1]] = f0
        dry[start * SAMPLES_PER_FRAME :][: len(samples), index % people] = samples
    return dry, truth, places


def turn_errors(f0, truth, places):
    """For each turn and statistic, the error as a share of the turn's true median."""
    errors = []
    for place in places:
        found, true = (track[place][~np.isnan(track[place])] for track in (f0, truth))
        found = found if len(found) else np.zeros(1)
        errors.append([abs(of(found) - of(true)) / np.median(true) for of in STATISTICS.values()])
    return np.array(errors)


def gross_errors(f0, truth):
    """Of the frames that are voiced in both, the share that are over 20% out."""
    ratio = f0 / truth
    return np.mean(np.abs(ratio[~np.isnan(ratio)] - 1) > 0.2)
