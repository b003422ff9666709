"""webrtcvad, as a veto: nothing is speech unless it has agreed nearby."""

import numpy as np
import webrtcvad

from srr.frames import Bools, Samples
from srr.frontend.spectra import RATE

_MODE = 1
_LEVEL = -20.0
"""dB. Its thresholds are absolute, so every voice is brought to this level."""


class WebRtc:
    """One webrtcvad for each channel."""

    def __init__(self) -> None:
        self._vads: list[webrtcvad.Vad] = []

    def check(self, waves: Samples, level: Samples, asked: Bools) -> Bools:
        """Which of the `asked` hops it calls speech.

        Takes their samples shaped (hops, channels, samples), and the voices' levels in dB.
        """
        self._vads += [webrtcvad.Vad(_MODE) for _ in range(len(self._vads), asked.shape[1])]
        speech, at = np.zeros(asked.shape, bool), asked.nonzero()
        if len(at[0]):
            scale = 2**15 * 10 ** ((_LEVEL - level[at][:, None]) / 20)
            waves = waves[at]
            waves -= waves.mean(axis=1, keepdims=True)
            pcm = (waves * scale).clip(-32767.0, 32767.0).astype(np.int16).tobytes()
            size = len(pcm) // len(at[0])
            speech[at] = [
                self._vads[channel].is_speech(pcm[start : start + size], RATE)
                for channel, start in zip(at[1].tolist(), range(0, len(pcm), size), strict=True)
            ]
        return speech
