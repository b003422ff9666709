"""The detector's inputs for each stride and channel, as whole numbers from -127 to 127.

`Features` measures the sound itself. `calibrated` sets it against what is known of the wearers.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from srr.frames import Bools, Samples
from srr.frontend.crosstalk.arrival import Arrival
from srr.frontend.crosstalk.calibration import Calibration
from srr.frontend.crosstalk.levels import (
    SILENT,
    WHOLE,
    Levels,
    LevelTracker,
    quantised,
    speech_band_mean,
)
from srr.frontend.hops import History, decibels, different
from srr.frontend.noise_floor import NoiseFloor, NoiseSpectrum
from srr.frontend.pitch.periodicity import correlate, flatten, strongest
from srr.frontend.spectra import LOW_BINS, Spectra

_VOICED = 0.55
_STEPS_PER_DB, _MOST = 3, np.float32(127)


class Measured(NamedTuple):
    """The inputs (strides, channels, features), and what calibration needs of the same strides."""

    inputs: Samples
    levels: Levels
    pitch: Samples
    """log2 Hz; NaN if not clearly voiced."""


class Features:
    """Measures each channel against its own noise floor and peak, and against the other channels.

    Every feature is first put on a scale like that of dB, with its usual values around 0.
    """

    def __init__(self) -> None:
        self._levels, self._fine_floor, self._arrival = LevelTracker(), NoiseFloor(), Arrival()
        self._noise, self._harmonics, self._pitches = NoiseSpectrum(), History(2), History(1)

    def measure(self, spectra: Spectra, twins: Bools) -> Measured:
        """`twins`, shaped (hops, channels, channels), are pairs that must not be compared."""
        bands, fine, treble = spectra.bands, spectra.fine, spectra.treble
        whole = bands.sum(axis=2, keepdims=True)
        power = np.concatenate([whole, bands, (treble[..., :1] + treble[..., 1:]) / 2], axis=2)
        live = spectra.live[::2] & spectra.live[1::2]
        apart = different(live.shape[1]) & ~(twins[::2] | twins[1::2])
        levels, delay, likeness = self._levels.update(quantised(_mean(power)), live, apart)
        level, floor, peak = levels.level, levels.floor, levels.peak
        top, gain = peak[..., :1], speech_band_mean(floor)[..., None]
        fine_level = decibels(_mean(fine))

        flat, steady = flatten(spectra.power), self._noise.update(spectra)
        harmonics = np.maximum(flat - 1.4 * steady, 0)
        pitch, strength, voicing = self._voicing(harmonics, steady)
        # Each channel's rival is the other one that stands highest between its floor and peak.
        standing = (decibels(_mean(whole)) - (top + gain) / 2)[:, None, :, 0]
        peers = apart & live[:, None]
        rival, rivalled = np.where(peers, standing, -np.inf).argmax(axis=2), peers.any(axis=2)
        weight = harmonics / (flat * np.sqrt(spectra.power) + 1e-30)
        arrival = self._arrival.update(spectra.spectrum * weight, rival, rivalled)
        rows = np.arange(len(rival))[:, None]
        late = likeness * (delay > 0)
        crest = np.square(np.fmax(spectra.peaks - np.abs(spectra.offset), 0)) / (whole + 1e-20)
        scalars = [
            (30 * strength[rows, rival] - 15) * rivalled,
            (np.minimum(200 * np.abs(pitch[rows, rival] - pitch), 30) - 15) * rivalled,
            60 * likeness.max(axis=1) - 20,
            60 * late.max(axis=1),
            60 * late.max(axis=2),
            20 * live.astype(np.float32),
        ]
        parts = [
            _side_by_side(decibels(fine)) - top + 35,
            _side_by_side(decibels(treble)) - top + 40,
            _side_by_side(decibels(crest)) - 5,
            fine_level - self._fine_floor.update(fine_level, live) - 20,
            level - peak + 25,
            (level - floor)[..., [WHOLE, -1]] - 20,
            top - gain - 45,
            (top + 30) / 2,
            voicing,
            60 * arrival - 10,
            *_contrasts(levels, top, gain, peers.astype(np.float32)),
            _columns(scalars),
        ]
        return Measured(_whole_numbers(parts), levels, np.where(strength > _VOICED, pitch, np.nan))

    def _voicing(self, harmonics: Samples, steady: Samples) -> tuple[Samples, Samples, Samples]:
        """Each stride's pitch and its strength, and the features of voicing.

        A voice's harmonics move from hop to hop, and those of a played note do not.
        """
        damping = 0.3 * steady.sum(axis=2).ravel()
        found = strongest(correlate(harmonics.reshape(-1, LOW_BINS), damping))
        pitch, strength = (array.reshape(harmonics.shape[:2]) for array in found)
        glide = np.abs(pitch - self._pitches.delay(pitch))
        both = self._harmonics.extend(harmonics)
        norm = np.sqrt(np.vecdot(both, both))
        held = np.vecdot(both[2:], both[:-2]) / (norm[2:] * norm[:-2] + 1e-30)
        features = [
            60 * strength - 30,
            15 * pitch - 110,
            np.minimum(150 * glide, 30) - 15,
            -15 * np.log10(1.002 - np.minimum(held, 1)) - 10,
        ]
        first = strength[::2] > strength[1::2]
        return (
            np.where(first, pitch[::2], pitch[1::2]),
            np.maximum(strength[::2], strength[1::2]),
            _side_by_side(_columns(features)),
        )


def _contrasts(levels: Levels, top: Samples, gain: Samples, peers: Samples) -> list[Samples]:
    """Levels against the other channels': as they are, and with floors or peaks made equal."""
    level, sources, live = levels.level, levels.sources, levels.live[..., None]
    gain = np.where(live, np.rint(gain), -SILENT)
    whole, count = level[..., :1], peers.sum(axis=2, keepdims=True)
    own = np.concatenate([whole, whole - gain, top], axis=2) * live
    others = peers @ own / np.maximum(count, 1)
    return [
        level - sources.max(axis=1),
        level - gain - (sources - gain[:, :, None]).max(axis=1),
        whole - top - (sources[..., :1] - np.where(live, top, 0)[:, :, None]).max(axis=1),
        (own - others) * (count > 0),
        10 * np.minimum(count, 3) - 15,
    ]


def calibrated(levels: Levels, pitch: Samples, known: Calibration) -> Samples:
    """The inputs that say how well the calibration explains each stride."""
    level, whole = levels.level, levels.level[..., WHOLE]
    voice, coupling = known.voice[..., WHOLE], known.coupling[..., WHOLE]
    # If the wearer were talking, the other microphones would be at just these levels.
    surplus = speech_band_mean(level[:, None] - (levels.sources + known.coupling))
    surplus = np.where(levels.live[:, None], surplus, np.nan)
    strangers = np.where(np.isnan(voice)[..., None], levels.sources[..., WHOLE], SILENT)
    scalars = [
        2 * np.fmin.reduce(surplus, axis=2),
        2 * np.fmax.reduce(surplus, axis=2),
        2 * np.fmin.reduce(surplus, axis=1) - 10,
        whole - strangers.max(axis=1),
        whole - np.fmax.reduce(voice[..., None] + coupling, axis=1),
        whole - np.fmax.reduce(voice, axis=1, keepdims=True) + 15,
        whole - np.fmin.reduce(voice, axis=1, keepdims=True) + 10,
        np.fmax.reduce(coupling + coupling.swapaxes(1, 2), axis=1) / 2,
        np.fmax.reduce(coupling, axis=1),
        np.fmax.reduce(coupling, axis=2),
        voice - speech_band_mean(levels.floor) - 20,
        40 * np.abs(pitch - known.pitch) - 20,
        40 * np.sqrt(known.evidence),
        40 * np.sqrt(known.evidence.max(axis=1, keepdims=True)) + 0 * whole,
        20 * np.isnan(voice).astype(np.float32),
    ]
    parts = [1.5 * (level - known.crosstalk) - 10, level - known.voice + 15, _columns(scalars)]
    inputs = _whole_numbers(parts)
    inputs[np.isnan(inputs)] = 0
    return inputs


def _columns(arrays: Sequence[Samples]) -> Samples:
    return np.array(arrays).transpose(1, 2, 0)


def _mean(hops: Samples) -> Samples:
    return (hops[::2] + hops[1::2]) / 2


def _side_by_side(hops: Samples) -> Samples:
    return np.concatenate([hops[::2], hops[1::2]], axis=2)


def _whole_numbers(parts: list[Samples]) -> Samples:
    inputs = np.concatenate(parts, axis=2, dtype=np.float32)
    inputs *= _STEPS_PER_DB
    return np.rint(inputs, out=inputs).clip(-_MOST, _MOST, out=inputs)
