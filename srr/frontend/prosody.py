"""Measures F0, energy and syllables in the frames that are known to be speech."""

from itertools import pairwise

import numpy as np

from srr.clock import SAMPLES_PER_FRAME
from srr.frames import Bools, Floats, Frames, Mic, Samples
from srr.frontend import syllables
from srr.frontend.crosstalk.levels import SILENT
from srr.frontend.hops import (
    FRAMES_PER_HOP,
    HOPS_PER_STRIDE,
    LOOK_AHEAD,
    SAMPLES_PER_HOP,
    Array,
    Sliding,
    decibels,
    dilate,
    widened,
)
from srr.frontend.noise_floor import NoiseFloor
from srr.frontend.pitch import tracking
from srr.frontend.pitch.periodicity import candidates, correlate, flatten
from srr.frontend.spectra import BAND_EDGES, BANDS, LOW_BINS, Spectra, Stft

DELAY = 0.19
"""Seconds: the look-ahead, a stride, and the frame that ends a window."""
# The columns of a description: power in bins and bands, floor, crosstalk, peak, pitch.
_COLUMNS = np.cumsum([LOW_BINS, BANDS, BANDS, BANDS, 1, 1])
_PARTS = [slice(*edges) for edges in pairwise([0, *_COLUMNS])]
_BAND_OF_BIN = (np.searchsorted(BAND_EDGES, np.arange(LOW_BINS), "right") - 1).clip(0)
_LEAK_MARGIN, _FLOOR_MARGIN, _LEAST_SHARE = 4.0, 3.0, 0.05
# In dB:
_FAINTEST, _OVER_LEAK = -36.0, 8.0


def describe(
    spectra: Spectra, floor: Samples, peak: Samples, leak: Samples, pitch: Samples
) -> Samples:
    """All that `fill_in` needs of some hops, as one array shaped (hops, channels, columns).

    The rest are given for each stride: in dB, the bands' floor, the peak and the bands' crosstalk;
    and the speaker's usual pitch in log2 Hz, or NaN.
    """
    known = np.concatenate([floor, leak, peak[..., None], pitch[..., None]], axis=2)
    known = known.repeat(HOPS_PER_STRIDE, axis=0)
    return np.concatenate([spectra.power, spectra.bands, known], axis=2)


def fill_in(frames: Frames, hops: Samples, speech: Bools) -> None:
    """Give frames their speech and its prosody, from hops that go `LOOK_AHEAD` further each way."""
    heard = frames.heard
    frames.syllables[heard] = 0
    np.logical_and(speech, heard, out=frames.speech)
    if not frames.speech.any():
        return
    # Every stretch of talk is laid end to end with its context, so silence costs nothing.
    wanted = np.zeros(hops.shape[:2], bool)
    wanted[LOOK_AHEAD:-LOOK_AHEAD] = frames.speech[::2] | frames.speech[1::2]
    people, times = dilate(wanted, before=LOOK_AHEAD, after=LOOK_AHEAD).T.nonzero()
    measures = np.zeros((len(hops), FRAMES_PER_HOP, hops.shape[1], 3), np.float32)
    measures[times, :, people] = _measure(hops[times, people])
    measures = measures[LOOK_AHEAD:-LOOK_AHEAD].reshape(*speech.shape, 3)
    for index, array in enumerate((frames.f0, frames.energy, frames.syllables)):
        np.copyto(array, measures[..., index], where=frames.speech)


def _measure(hops: Samples) -> Floats:
    """F0, energy and syllables of consecutive hops, shaped (hops, frames, 3)."""
    power, bands, floor, leak, peak, usual_pitch = (hops[:, part] for part in _PARTS)
    bands = bands + 1e-20
    noise, measured = _FLOOR_MARGIN * 10 ** (floor / 10), 10 ** (leak / 10)
    leak = np.maximum(measured - noise, measured / 3)  # it was measured together with the noise
    own = np.maximum(bands - _LEAK_MARGIN * leak - noise, 0)
    level, own_level, leak_level = decibels(np.array([bands, own, leak]).sum(axis=2))
    kept = np.maximum(1 - (2 * leak + noise) / bands, 0.1).take(_BAND_OF_BIN, axis=1)
    pitch, strength = candidates(correlate(flatten(power * kept)))
    audible = own_level > np.maximum(level + 10 * np.log10(_LEAST_SHARE), peak[:, 0] + _FAINTEST)
    strength *= audible[:, None]

    measures = np.zeros((len(hops), FRAMES_PER_HOP, 3))
    theirs = level > leak_level + _OVER_LEAK
    measures[..., 0] = tracking.track(pitch, strength, usual_pitch[:, 0], theirs)
    measures[..., 1] = level[:, None]
    measures[:, 0, 2] = syllables.nuclei(own, peak[:, 0], strength[:, 0])
    return measures


class Prosody:
    """Measures prosody for a front end that knows who speaks when by other means.

    Samples and speech both count from the start, and either may be fed ahead of the other.
    """

    delay = DELAY
    """The most seconds by which the frames are behind the samples, once their speech is given."""

    def __init__(self, channels: int) -> None:
        self._stft, self._floor = Stft(), NoiseFloor()
        self._peak = Sliding(np.maximum, 256, SILENT)
        self._hops = np.zeros((LOOK_AHEAD, channels, _COLUMNS[-1]), np.float32)
        self._unheard = np.zeros((0, channels), bool)
        self._speech = np.zeros((0, 0), bool)

    def feed(self, samples: Samples, speech: Bools) -> Frames:
        """Take samples (samples, channels) and speech (frames, speakers); return the final frames.

        Each speaker is measured on the channel of their column, or all on the only channel, where
        `speech` may get wider. A frame that holds NaN is not heard.
        """
        speakers = speech.shape[1]
        self._speech = np.concatenate([widened(self._speech, (speakers,)), speech])
        if spectra := self._stft.feed(samples):
            self._hops = np.concatenate([self._hops, self._describe(spectra)])
            self._unheard = np.concatenate([self._unheard, np.isnan(spectra.frame_peaks)])
        hops = max(min(len(self._hops) - 2 * LOOK_AHEAD, len(self._speech) // FRAMES_PER_HOP), 0)
        count = hops * FRAMES_PER_HOP
        channel = np.arange(speakers) % samples.shape[1]
        frames = Frames.silent(count, speakers)
        frames.mic[self._unheard[:count, channel]] = Mic.UNHEARD
        fill_in(frames, self._hops[: hops + 2 * LOOK_AHEAD, channel], self._speech[:count])
        self._hops = self._hops[hops:]
        self._unheard, self._speech = self._unheard[count:], self._speech[count:]
        return frames

    def finish(self) -> Frames:
        """Return the frames of all the speech given so far, taking later audio to be silence."""
        waiting, speakers = self._speech.shape
        length = waiting * SAMPLES_PER_FRAME + (LOOK_AHEAD + 4) * SAMPLES_PER_HOP
        samples = np.zeros((length, self._unheard.shape[1]), np.float32)
        return self.feed(samples, np.zeros((1, speakers), bool))[:waiting]

    def _describe(self, spectra: Spectra) -> Array:
        power = (spectra.bands[::2] + spectra.bands[1::2]) / 2
        floor = self._floor.update(decibels(power), spectra.live[::2] & spectra.live[1::2])
        peak = self._peak.update(decibels(power.sum(axis=2)))
        no_leak, no_pitch = np.full_like(floor, SILENT), np.full_like(peak, np.nan)
        return describe(spectra, floor, peak, no_leak, no_pitch)
