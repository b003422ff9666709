"""Rebuilds the speech detector's network from simulated meetings. No real meeting is used.

python -m benchmarks.train_detector [MEETINGS]
"""

import sys

import numpy as np
from sklearn.neural_network import MLPClassifier

from benchmarks.training_rooms import meeting
from srr.frontend.hops import FRAMES_PER_HOP
from srr.frontend.spectra import Stft
from srr.frontend.vad import detector as speech
from srr.frontend.vad.features import VadFeatures
from tests.support.spoken import TUNING_VOICES, bridged

MEETINGS = 900
EPOCHS = [3e-3] * 5 + [1e-3] * 3 + [2e-4] * 2
"""The learning rate of each."""
CAUTION = 0.6
"""Log odds. One false hop can bridge a whole pause, while one missed hop is bridged over."""


def examples(samples, truth):
    """The network's inputs, and the right answers, for every other hop that it is asked about."""
    people = samples.shape[1]
    sound = Stft(people).feed(samples)
    cues = VadFeatures(people).measure(sound, sound.heard)
    cues = np.concatenate([speech.silence(people), cues])
    wanted = speech.near_voice(cues)
    wanted[::2] = False
    # A short pause is bridged whatever is said of it, so it is best called speech.
    answers = bridged(truth)[::FRAMES_PER_HOP][: len(wanted)][wanted]
    return speech.inputs(cues, wanted).astype(np.int16), answers


def fit(rows, answers):
    """The layers' weights and biases, for inputs that are not standardised."""
    rows = rows.astype(np.float32)
    mean, spread = rows.mean(axis=0, dtype=float), rows[::10].std(axis=0) + 1
    rows -= mean
    rows /= spread
    model = MLPClassifier((48, 16), alpha=0.02, batch_size=512, random_state=0)
    for rate in EPOCHS:
        model.partial_fit(rows, answers, classes=[False, True])
        model._optimizer.learning_rate_init = rate
    weights, biases = list(model.coefs_), list(model.intercepts_)
    weights[0] = weights[0] / spread[:, None]
    biases[0] = biases[0] - mean @ weights[0]
    biases[-1] = biases[-1] - CAUTION
    return weights, biases


def in_whole_numbers(weights, biases):
    """Rectified layers can be scaled at will: the first as far as float32 keeps its sums exact."""
    most = 50 * np.repeat(np.diff(speech.SPANS), len(weights[0]) // (len(speech.SPANS) - 1))
    scales = [2**23 / (most @ np.abs(weights[0]) + np.abs(biases[0])).max()]
    scales += [2**9 / np.abs(layer).max() for layer in weights[1:]]
    arrays = {}
    for index, (scale, so_far) in enumerate(zip(scales, np.cumprod(scales), strict=True)):
        kind = np.float64 if index else np.float32
        arrays[f"weights{index}"] = np.rint(weights[index] * scale).astype(kind)
        arrays[f"biases{index}"] = np.rint(biases[index] * so_far).astype(kind)
    return arrays


def save(arrays, meetings):
    note = (
        f"{meetings} simulated meetings: AMI timing (IS and TS series), spoken by LibriSpeech "
        f"readers {', '.join(TUNING_VOICES)} and by synthetic voices. No recorded meeting."
    )
    np.savez_compressed(speech.NETWORK, format=speech.FORMAT, trained_on=note, **arrays)


def main(meetings=MEETINGS):
    parts = [examples(*meeting(seed)) for seed in range(meetings)]
    rows, answers = map(np.concatenate, zip(*parts, strict=True))
    save(in_whole_numbers(*fit(rows, answers)), meetings)
    print(f"Learned from {len(rows):,} hops, and wrote {speech.NETWORK}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
