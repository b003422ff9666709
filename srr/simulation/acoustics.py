"""Room acoustics: impulse responses by the image method, and convolution with them."""

from collections.abc import Sequence

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.frames import Floats, Samples

TAPS = 8192
SPEED_OF_SOUND = 343.0
"""Metres a second."""
_FFT = 4 * TAPS
PIECE = _FFT - TAPS
"""The most samples that are convolved at once."""


def distances(microphones: Floats, sources: Floats) -> Floats:
    """Metres, shaped (microphones, sources), from positions shaped (count, 3)."""
    return np.asarray(np.linalg.norm(microphones[:, None] - sources, axis=2))


def impulse_responses(
    size: Sequence[float], reverberation: float, microphones: Floats, sources: Floats
) -> Floats:
    """Responses of a shoebox room shaped (microphones, sources, `TAPS`), by pyroomacoustics.

    Lengths are in metres, and `reverberation` is RT60 in seconds. The direct sound from 1 m away
    has a gain of 1. With no reverberation there is only that, and the slow import is spared.
    """
    responses = np.zeros((len(microphones), len(sources), TAPS))
    if not reverberation:
        metres = distances(microphones, sources)[..., None]
        arrival = np.rint(metres / SPEED_OF_SOUND * SAMPLE_RATE).astype(int)
        np.put_along_axis(responses, arrival, 1 / metres, axis=2)
        return responses

    import pyroomacoustics as pra

    absorption, order = pra.inverse_sabine(reverberation, size)
    # Half of the order covers the first 30 dB of the decay, at an eighth of the cost.
    room = pra.ShoeBox(
        size, fs=SAMPLE_RATE, materials=pra.Material(absorption), max_order=order // 2
    )
    for source in sources:
        room.add_source(source)
    room.add_microphone_array(microphones.T)
    room.compute_rir()
    latency = pra.constants.get("frac_delay_length") // 2
    for microphone, source in np.ndindex(responses.shape[:2]):
        response = room.rir[microphone][source][latency : latency + TAPS]
        responses[microphone, source, : len(response)] = response
    return responses


def own_path(response: Floats, metres: float) -> Floats:
    """A response over so many metres, with its direct sound made a unit impulse at time 0."""
    path = np.zeros(TAPS)
    arrival = round(metres / SPEED_OF_SOUND * SAMPLE_RATE)
    path[0], path[24 : TAPS - arrival] = 1, metres * response[arrival + 24 :]
    return path


class Convolver:
    """Convolves sources with paths shaped (microphones, sources, `TAPS`), block by block."""

    def __init__(self, paths: Floats) -> None:
        self._paths = np.fft.rfft(paths.astype(np.float32), _FFT, norm="forward") * _FFT**2
        self._tail = np.zeros((len(paths), TAPS), np.float32)

    def feed(self, sources: Samples) -> Samples:
        """Take (sources, samples), and return (microphones, samples)."""
        count = sources.shape[1]
        wet = np.zeros((len(self._tail), count + _FFT), np.float32)
        wet[:, :TAPS] = self._tail
        for start in range(0, count, PIECE):
            # With the default scaling, numpy would work in float64.
            spectra = np.fft.rfft(sources[:, start : start + PIECE], _FFT, norm="forward")
            wet[:, start : start + _FFT] += np.fft.irfft((self._paths * spectra).sum(axis=1))
        self._tail = wet[:, count : count + TAPS].copy()
        return wet[:, :count]
