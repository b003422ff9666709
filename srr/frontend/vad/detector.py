"""Decides who speaks: features ─► first stage ─► calibration ─► second stage ─► webrtcvad.

The first stage finds where one wearer talks alone, which calibrates the crosstalk. The second sees
what the first saw, and how well the calibration explains it.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from srr.frames import Bools, Samples
from srr.frontend.crosstalk.calibration import Calibration, Calibrator
from srr.frontend.crosstalk.levels import WHOLE, speech_band_mean
from srr.frontend.hops import HOPS_PER_STRIDE, Array, Count, Latch, Sliding
from srr.frontend.vad.features import Measured, calibrated
from srr.frontend.vad.network import Stage, shipped
from srr.frontend.vad.webrtc import WebRtc

_FIRST_HOP, _SECOND_HOP, _NOW, _OTHERS, _NOISY = range(5)
"""The network's outputs. All but `_NOW` are `LOOK_AHEAD` hops behind its inputs."""
# Log odds:
_SPEECH, _WORTH_ASKING, _LIGHT, _SURELY_OTHERS = -0.6, -2.0, 0.5, 1.5
_TOO_NOISY, _DESPITE_CROSSTALK = -1.0, 2.4
_OVER_OTHERS = 4.0
"""The margin that a wearer's speech needs over recent other voices, up to `_DESPITE_CROSSTALK`."""
_EXPLAINED = 3.0
"""dB over the expected crosstalk, within which a sound must be surer to count as speech."""
_DROWNED = 19.0
"""dB of a voice over the mean floor of a band, at about 0 dB of signal to noise."""
# Strides:
_SURPLUS_WINDOW = 8
_CONSENT = 16
"""How long webrtcvad's word holds."""
_OTHERS_EVIDENCE, _OTHERS_WINDOW, _OTHERS_MEMORY = 20, 125, 1500
"""Other voices count once so many strides of a window are surely theirs, and then for so long."""
_NOISY_WINDOW, _NOISY_FROM = 75, 60
_CLEAR_WINDOW, _CLEAR_FROM = 250, 200
"""Longer, since a few loud words stand out of any noise."""


class Decisions(NamedTuple):
    """For as many hops as were measured, but `LOOK_AHEAD` hops earlier."""

    speech: Bools
    """(hops, channels)."""
    noisy: Bools
    """(hops, channels): the noise is about as loud as the wearer would be."""
    others: Bools
    """(hops,): a voice that has no microphone speaks."""


class FirstStage:
    """The first half of the network, and the calibration that it steers."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._network, self._calibrator = Stage(weights, "first"), Calibrator()

    def run(self, measured: Measured) -> tuple[Samples, Samples, Calibration]:
        """The second stage's inputs (activations and calibrated features), and the calibration."""
        inputs, levels, pitch = measured
        hidden, odds = self._network.run(inputs)
        known = self._calibrator.update(levels, pitch, (1 + np.tanh(odds[..., 0] / 2)) / 2)
        return hidden, calibrated(levels, pitch, known), known


class Detector:
    """The voice activity detector for close microphones."""

    def __init__(self) -> None:
        self._first, self._second = FirstStage(shipped()), Stage(shipped(), "second")
        self._webrtc, self._consent = WebRtc(), Sliding(np.maximum, _CONSENT, False)
        self._noisy_count, self._clear_count = Count(_NOISY_WINDOW), Count(_CLEAR_WINDOW)
        self._noisy, self._surplus = Latch(), Sliding(np.add, _SURPLUS_WINDOW, 0)
        self._others_count, self._others_left = Count(_OTHERS_WINDOW), 0
        self.speaking = np.zeros(0, bool)
        """Who seems to be speaking in the latest stride, which is not final yet."""

    def update(self, measured: Measured, wave: Samples) -> tuple[Decisions, Calibration]:
        """Take the features of some strides, and the samples of their hops."""
        hidden, inputs, known = self._first.run(measured)
        odds = self._second.run(np.concatenate([hidden, inputs], axis=2))[1]
        level, live = measured.levels.level[..., WHOLE], measured.levels.live
        asked = live & (odds[..., _NOW] > _WORTH_ASKING)
        loudness = np.fmax(known.voice[..., WHOLE], level)
        consent = self._consent.update(self._webrtc.check(wave[::HOPS_PER_STRIDE], loudness, asked))
        self.speaking = consent[-1] & (odds[-1, :, _NOW] > _LIGHT)
        surplus = speech_band_mean((measured.levels.level - known.crosstalk).clip(-3.0, 15.0))
        is_explained = self._surplus.update(surplus) < _EXPLAINED * _SURPLUS_WINDOW
        others_odds = odds[..., _OTHERS].max(axis=1)
        others_present = self._others_present(others_odds, live.any(axis=1))
        raised = (others_odds + _OVER_OTHERS).clip(_SPEECH, _DESPITE_CROSSTALK)
        threshold = np.where(others_present, raised, _SPEECH)[:, None]
        needed = np.where(is_explained, _DESPITE_CROSSTALK, threshold)[..., None]
        speech = (odds[..., [_FIRST_HOP, _SECOND_HOP]] > needed) & consent[..., None]
        height = known.voice[..., WHOLE] - speech_band_mean(measured.levels.floor)
        noisy = self._too_noisy(odds[..., _NOISY], height, live)
        others = others_present & (others_odds > 0)
        by_hop = (flags.repeat(HOPS_PER_STRIDE, axis=0) for flags in (noisy, others))
        return Decisions(speech.swapaxes(1, 2).reshape(wave.shape[:2]), *by_hop), known

    def _too_noisy(self, odds: Samples, height: Samples, live: Bools) -> Bools:
        """Once a wearer's level is known, its `height` over the floor weighs in too."""
        lean = np.where(np.isnan(height), 0, ((_DROWNED - height) / 2).clip(-3.0, 2.0))
        drowned = live & (odds + lean > _TOO_NOISY)
        return self._noisy.update(
            self._noisy_count.update(drowned) >= _NOISY_FROM,
            self._clear_count.update(~drowned) >= _CLEAR_FROM,
        )

    def _others_present(self, odds: Samples, live: Bools) -> Bools:
        """Whether other voices were surely heard in the last minute, and not just once."""
        proven = self._others_count.update(odds > _SURELY_OTHERS) >= _OTHERS_EVIDENCE
        clock = live.cumsum()
        until = np.maximum.accumulate(np.where(proven, clock + _OTHERS_MEMORY, self._others_left))
        self._others_left = max(int(until[-1] - clock[-1]), 0)
        present: Bools = until > clock
        return present
