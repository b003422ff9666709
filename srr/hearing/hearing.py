"""Tells each wearer's speech from silence and from their neighbours' voices."""

import numpy as np

from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.frames import Bools, Floats, Frames, Mic, Samples

_WINDOW = 4 * SAMPLES_PER_FRAME


class Hearing:
    def __init__(self, people: int) -> None:
        self._people = people
        self._pending = np.zeros((_WINDOW - SAMPLES_PER_FRAME, people), np.float32)
        self._level = np.full(people, np.nan)
        self._speaking = np.zeros(people, bool)

    def feed(self, samples: Samples) -> Frames:
        audio = np.concatenate([self._pending, samples])
        count = len(audio) // SAMPLES_PER_FRAME - 3
        self._pending = audio[count * SAMPLES_PER_FRAME :]
        frames = Frames.silent(count, self._people)
        if not count:
            return frames
        windows = np.lib.stride_tricks.sliding_window_view(audio.T.copy(), _WINDOW, axis=1)
        windows = windows[:, ::SAMPLES_PER_FRAME].transpose(1, 0, 2)
        level = 10 * np.log10(np.einsum("fps,fps->fp", windows, windows) / _WINDOW + 1e-12)
        loudest = np.nan_to_num(level, nan=-120).max(axis=1, keepdims=True)
        loud = (level > -55) & (level > loudest - 10)
        lags = np.fft.irfft(np.abs(np.fft.rfft(np.diff(windows[loud]), 1024)) ** 2)
        frames.speech[loud] = lags[:, 40:250].max(axis=1) > 0.35 * lags[:, 0]
        frames.f0[loud] = SAMPLE_RATE / (40 + lags[:, 40:250].argmax(axis=1))
        frames.f0[~frames.speech] = np.nan
        frames.energy[frames.speech] = level[frames.speech]
        frames.mic[np.isnan(level)] = Mic.UNHEARD
        self._level, self._speaking = level[-1].astype(np.float64), frames.speech[-1].copy()
        return frames

    def finish(self) -> Frames:
        return Frames.silent(0, self._people)

    def meters(self) -> tuple[Floats, Bools]:
        return self._level, self._speaking
