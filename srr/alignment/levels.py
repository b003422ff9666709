"""Level envelopes: a channel's loudness in each 10 ms, at one byte a frame."""

import numpy as np
from numpy.typing import NDArray

from srr.clock import FRAME_RATE, SAMPLES_PER_FRAME
from srr.frames import Bools, Floats, Samples

type Levels = NDArray[np.uint8]
"""Half decibels above -120 dB of full scale, frames first. Digital silence and NaN are 0."""

SPAN = FRAME_RATE // 5
"""The frames over which speech is judged: 200 ms, which hides the delays within a room."""
_ABOVE_NOISE = 10  # dB, from where a sound may be speech
_RANGE = 50  # dB under the loudest speech, from where all is silence
_LEAD = 12  # dB
_DITHER = 70  # as a level, -85 dB: above the last bit of 16


def levels(samples: Samples) -> Levels:
    """The envelope of 16 kHz samples, (samples, channels), shaped (frames, channels).

    Samples short of a whole frame are dropped. Pre-emphasis keeps hum and rumble out of it.
    """
    frames = len(samples) // SAMPLES_PER_FRAME
    shape = samples.shape[1], frames, SAMPLES_PER_FRAME
    slopes = np.diff(np.ascontiguousarray(samples[: frames * SAMPLES_PER_FRAME].T).reshape(shape))
    power = np.vecdot(slopes, slopes).T / slopes.shape[2]
    return np.asarray(20 * np.log10(np.fmax(power, 1e-12)) + 240.5).clip(0, 255).astype(np.uint8)


def sounding(peaks: Levels) -> Bools:
    """Which channels hold more than digital silence or dither, given each one's highest level."""
    return np.asarray(peaks > np.clip(int(peaks.max()) - 60, 0, _DITHER))


def smoothed(envelope: Levels) -> Floats:
    """The mean power in each `SPAN` of frames, in dB above -120."""
    power = (10 ** (np.arange(256, dtype=np.float32) / 20))[
        envelope[: len(envelope) // SPAN * SPAN]
    ]
    return np.asarray(10 * np.log10(power.reshape(-1, SPAN, *envelope.shape[1:]).mean(axis=1)))


def speaking(decibels: Floats, within: float = _RANGE, above: float = _ABOVE_NOISE) -> Bools:
    """The spans that are `above` the noise, and lie `within` so many dB of the loudest."""
    if not (audible := decibels[decibels > 0]).size:
        return decibels > 0
    noise, loudest = np.quantile(decibels, 0.05), np.quantile(audible, 0.99)
    return np.asarray(decibels > max(noise + above, loudest - within))


def own_share(decibels: Floats, others: Floats) -> float:
    """The share of a channel's speech energy that no other channel accounts for, at any gains.

    Both are `smoothed` and in step, and `others` is shaped (channels, spans). A person's own
    microphone is far louder against every other while they speak than while its wearer does. A
    room microphone, a mix or one side of a stereo microphone never is.
    """
    own = speech = speaking(decibels)
    for other in others:
        if (heard := speaking(other) & (decibels > 0)).any():
            lead = decibels - other
            weights = 10 ** (other[heard] / 10)
            usual = np.quantile(lead[heard], 0.05, weights=weights, method="inverted_cdf")
            own = own & (lead > usual + _LEAD)
    energy = 10 ** (decibels / 10)
    return float(energy[own].sum() / energy[speech].sum()) if speech.any() else 0.0
