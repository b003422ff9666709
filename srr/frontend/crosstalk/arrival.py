"""Arrival time: a voice reaches its own microphone first, whatever the gains."""

import numpy as np

from srr.frames import Bools, Samples
from srr.frontend.hops import HOPS_PER_STRIDE, Array, History
from srr.frontend.spectra import HERTZ

_SIZE = 256
_EDGES = np.array([-9, -4.5, -1.7, -0.4, 0.4, 1.7, 4.5, 9]) / 1000
"""Seconds: the borders of the zones, which reach 24 ms either way."""
_ZONES = np.append(0, np.ceil(_SIZE / 2 + _EDGES * HERTZ[1] * _SIZE)).astype(int)
_CENTRE = (-1) ** np.arange(_SIZE // 2 + 1, dtype=np.float32)


class Arrival:
    """Compares each channel with one other by GCC-PHAT (Knapp and Carter, 1976), over 120 ms."""

    def __init__(self) -> None:
        self._correlations = History(2)

    def update(self, phases: Array, rival: Array, rivalled: Bools) -> Samples:
        """Take spectra of magnitude up to 1, (hops, channels, bins), and each stride's rivals.

        Returns the highest correlation in each zone of delay, shaped (strides, channels, zones).
        The early zones mean that the channel heard the sound before its rival did. A channel
        that is not `rivalled` gives 0.
        """
        count, channels = rival.shape
        bins = phases.shape[2]
        rows = rival.repeat(HOPS_PER_STRIDE, axis=0) + channels * np.arange(len(phases))[:, None]
        cross = phases.reshape(-1, bins).take(rows, axis=0)
        np.conjugate(cross, out=cross)
        cross *= phases
        padded = np.zeros((count, channels, len(_CENTRE)), np.complex64)
        np.add(cross[::2], cross[1::2], out=padded[..., :bins])
        padded *= _CENTRE
        padded[~rivalled] = 0
        each = self._correlations.extend(np.fft.irfft(padded))
        zones: Samples = np.maximum.reduceat(each[2:] + each[1:-1] + each[:-2], _ZONES, axis=2)
        return zones
