"""Overlapped speech on a shared microphone, whose prosody is nobody's in particular."""

from collections.abc import Sequence

import numpy as np

from srr.frames import Frames


def drop_overlapped_prosody(frames: Frames, speakers: Sequence[int]) -> None:
    """Make these speakers' prosody unknown, in place, wherever someone else speaks."""
    overlapped = np.zeros_like(frames.speech)
    another = frames.speech.sum(axis=1, keepdims=True) > frames.speech
    overlapped[:, speakers] = another[:, speakers]
    for measure in (frames.f0, frames.energy, frames.syllables):
        measure[overlapped] = np.nan
