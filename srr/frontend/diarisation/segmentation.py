"""Reads the output of pyannote's segmentation model (Plaquet and Bredin, 2023).

In a window of up to 10 s it finds up to three local speakers, two of them at once. Their numbers
mean nothing outside that window.
"""

from collections.abc import Callable

import numpy as np

from srr.clock import FRAME_RATE, SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.frames import Samples

type Segmenter = Callable[[Samples], Samples]
"""The model: from mono samples to log probabilities shaped (steps, 7)."""

WINDOW = 10 * FRAME_RATE
LOCAL_SPEAKERS = 3

_POWERSET = np.array(
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], np.float32
)
"""Who speaks in each of the model's classes."""
_STRIDE, _RECEPTIVE_FIELD = 270, 991
"""In samples."""


def activity(segmenter: Segmenter, audio: Samples) -> Samples:
    """The probability that each local speaker is talking, shaped (frames, 3)."""
    middles = (np.arange(len(audio) // SAMPLES_PER_FRAME) + 0.5) * SAMPLES_PER_FRAME
    steps = np.rint((middles - _RECEPTIVE_FIELD / 2) / _STRIDE).astype(int)
    classes = np.exp(segmenter(np.pad(audio, (0, max(SAMPLE_RATE - len(audio), 0)))))
    talking: Samples = (classes @ _POWERSET).take(steps, axis=0, mode="clip")
    return talking
