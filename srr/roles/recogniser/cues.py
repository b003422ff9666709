"""What the recogniser measures of each person."""

import numpy as np

from srr.clock import FRAME_RATE, to_frames
from srr.frames import Floats
from srr.turns.window import Window

SCALES = (10, 20, 30, 60, 300)


def cues(window: Window) -> Floats:
    """Shaped (people, cues)."""
    spoken = [window.recent.speech[-to_frames(scale) :].sum(axis=0) for scale in SCALES]
    seconds = np.array([*spoken, window.frames.speech.sum(axis=0), window.history.spoken]).T
    seconds = seconds / FRAME_RATE
    share = seconds / np.maximum(seconds.sum(axis=0), 1)
    return np.hstack([np.log1p(seconds[:, :-1]), share, np.sqrt(share)])
