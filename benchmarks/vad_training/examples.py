"""Turns simulated meetings into the network's inputs and targets, with the code that srr runs.

python -m benchmarks.vad_training.examples simulate FOLDER FIRST_SEED LAST_SEED
python -m benchmarks.vad_training.examples calibrate FOLDER WEIGHTS

The calibration depends on the network's first stage, so `calibrate` is run between rounds of `fit`.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.vad_training.meetings import meeting
from srr.frontend.crosstalk.calibration import LATENESS
from srr.frontend.crosstalk.levels import Levels
from srr.frontend.faults.copies import Copies
from srr.frontend.hops import FRAMES_PER_HOP, LOOK_AHEAD, dilate
from srr.frontend.spectra import Stft
from srr.frontend.vad.detector import FirstStage
from srr.frontend.vad.features import Features, Measured
from tests.support.spoken import bridged

NOISY, CLEAR = -1, 5
"""dB of signal to noise. Between the two, a channel may be called either."""


def targets(made, strides):
    """Targets and weights, (strides, channels, outputs): `alone`, then the second stage's."""
    speech, others = made.speech, made.others[:, None]
    turns, other_turns = bridged(speech), bridged(others)
    # A short pause is bridged whatever is said of it, so it matters little.
    weight = np.where(turns & ~speech, 0.25, 1) * np.where(made.snr < NOISY, 0.3, 1)
    alone = speech & (speech.sum(axis=1, keepdims=True) == 1) & ~others
    wearers = dilate(turns.any(axis=1, keepdims=True), before=5, after=10)
    other_weight = np.where(other_turns & (wearers | ~others), 0.05, 0.6)
    outputs = [  # each with its weight, and its hop counted from the stride's first
        (alone, 0.5, 0.5 - 2 * LATENESS),
        (turns, weight, -LOOK_AHEAD),
        (turns, weight, 1 - LOOK_AHEAD),
        (turns, 0.2 * weight, -1),
        (other_turns, other_weight, 0.5 - LOOK_AHEAD),
        (made.snr < NOISY, 0.15 * ((made.snr < NOISY) | (made.snr > CLEAR)), -LOOK_AHEAD),
    ]
    result = np.zeros((2, strides, speech.shape[1], len(outputs)), np.float16)
    for index, (*pair, hop) in enumerate(outputs):
        frames = ((2 * np.arange(strides) + hop) * FRAMES_PER_HOP).astype(int)
        for half, values in zip(result, pair, strict=True):
            values = np.broadcast_to(values, speech.shape).astype(float)
            half[..., index] = (values[frames] + values[frames + 1]) / 2 * (frames >= 0)[:, None]
    return result


def simulate(folder, first, last):
    for seed in range(int(first), int(last)):
        made = meeting(seed)
        spectra = Stft().feed(made.samples)
        inputs, levels, pitch = Features().measure(spectra, Copies().suspect(spectra))
        arrays = {name: array.astype(np.float16) for name, array in levels._asdict().items()}
        np.savez(
            Path(folder) / f"{seed}.npz",
            inputs=inputs.astype(np.int8),
            targets=targets(made, len(inputs)),
            pitch=pitch,
            **arrays,
        )


def calibrate(folder, weights):
    weights = dict(np.load(weights))
    for path in Path(folder).glob("*.npz"):
        with np.load(path) as arrays:
            *levels, live = (arrays[name].astype(np.float32) for name in Levels._fields)
            inputs = arrays["inputs"].astype(np.float32)
            measured = Measured(inputs, Levels(*levels, live > 0), arrays["pitch"])
        np.save(path.with_suffix(".npy"), FirstStage(weights).run(measured)[1].astype(np.int8))


if __name__ == "__main__":
    {"simulate": simulate, "calibrate": calibrate}[sys.argv[1]](*sys.argv[2:])
