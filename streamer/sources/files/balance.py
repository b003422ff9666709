"""Tells one place's microphones from several people's, by how speech falls on them.

Worn microphones take turns at being the loud one, whatever their gains, and hear each other late.
The sides of a stereo microphone hear everything at once, and about equally.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from srr.clock import SAMPLE_RATE
from srr.frames import Bools, Floats, Samples

_RATE = 5  # frames a second
_FRAME = SAMPLE_RATE // _RATE
_WINDOW = np.sqrt(np.hanning(_FRAME)).astype(np.float32)
_RECENT = 4 * _RATE  # frames, of which the quietest is taken for the noise
_ENOUGH = 4 * _RATE  # frames of speech to judge by
_NEAR = SAMPLE_RATE // 1000  # samples that sound takes to cross a recorder: 34 cm
_COHERENT = 0.06  # ten times what unrelated sounds reach
# In dB:
_SPEECH = 8  # over the noise
_DEPTH = 50  # under the loudest frame, from where all is silence
_APART = 18  # between two wearers' balances: leakage of 12 dB gives 24
_EVEN = 10


class Balance:
    """Each column against the first. It is fed blocks of any size."""

    def __init__(self, width: int) -> None:
        self._rest: Samples = np.zeros((0, width), np.float32)
        self._recent: Floats = np.full((_RECENT - 1, width), np.inf)
        self._peak = -100.0
        self._phases = np.zeros((width - 1, _FRAME // 2 + 1), complex)
        self._frames = 0
        # For each pair and each of its sides: its frames of speech, by their dB over the other.
        self._leads = np.zeros((width - 1, 2, 2 * _DEPTH + 1), int)

    def add(self, block: Samples) -> None:
        samples = np.concatenate([self._rest, block])
        whole, self._rest = np.split(samples, [len(samples) // _FRAME * _FRAME])
        if not len(whole):
            return
        frames = whole.reshape(-1, _FRAME, whole.shape[1]).transpose(0, 2, 1).copy()
        frames[np.isnan(frames)] = 0
        frames = (frames - frames.mean(axis=2, keepdims=True)) * _WINDOW
        levels, speaks = self._levels(frames)
        for pair, other in enumerate(range(1, frames.shape[1])):
            lead = np.rint(levels[:, 0] - levels[:, other]).astype(int)
            np.add.at(self._leads[pair, 0], _DEPTH + lead[speaks[:, 0]], 1)
            np.add.at(self._leads[pair, 1], _DEPTH - lead[speaks[:, other]], 1)
        spectra = np.fft.rfft(frames[speaks.any(axis=1)], norm="forward")
        crossed = spectra[:, 1:] * spectra[:, :1].conj()
        self._phases += (crossed / (np.abs(crossed) + 1e-30)).sum(axis=0)
        self._frames += len(spectra)

    @property
    def has_heard_enough(self) -> bool:
        return self._frames >= _ENOUGH

    @property
    def all_hear_speech(self) -> bool:
        return bool((self._leads.sum(axis=2) >= _ENOUGH).all())

    @property
    def is_in_step(self) -> bool:
        """Whether speech reaches all the columns within a millisecond."""
        by_lag = np.abs(np.fft.irfft(self._phases))
        near = np.roll(by_lag, _NEAR, axis=1)[:, : 2 * _NEAR + 1].max(axis=1)
        return bool(((near == by_lag.max(axis=1)) & (near > _COHERENT * self._frames)).all())

    @property
    def is_one_place(self) -> bool:
        """Whether these are the sides of one microphone. A word into a worn one says no."""
        frames = self._leads.sum(axis=2, keepdims=True)
        usual, rare = self._lead(frames / 10), self._lead(np.maximum(frames / 1000, 2))
        if not self.has_heard_enough or np.abs(usual).max() >= _EVEN:
            return False
        swing, widest = usual.sum(axis=1), rare.sum(axis=1)
        return bool((swing < _EVEN).all() and (widest - swing < _EVEN).all() and self.is_in_step)

    @property
    def has_two_speakers(self) -> bool:
        """Whether two columns have each had a speaker of their own, for longer than a knock."""
        return bool((self._lead(np.array(_RATE)).sum(axis=1) >= _APART).any())

    def _lead(self, frames: Floats) -> Floats:
        """For each pair and side, the dB by which it was the louder in at least so many frames."""
        reached = self._leads[..., ::-1].cumsum(axis=2) >= np.maximum(frames, 1)
        return np.where(reached.any(axis=2), _DEPTH - reached.argmax(axis=2), -np.inf)

    def _levels(self, frames: Samples) -> tuple[Floats, Bools]:
        """The dB of each frame and column, and whether that stands out as speech does."""
        levels = 10 * np.log10(frames.var(axis=2).astype(float) + 1e-30)
        peaks = np.maximum(np.maximum.accumulate(levels.max(axis=1)), self._peak)
        levels = np.maximum(levels, peaks[:, None] - _DEPTH)
        recent = np.concatenate([self._recent, levels])
        self._peak, self._recent = peaks[-1], recent[1 - _RECENT :]
        noise = sliding_window_view(recent, _RECENT, axis=0).min(axis=2)
        return levels, levels > np.maximum(noise, peaks[:, None] - _DEPTH) + _SPEECH
