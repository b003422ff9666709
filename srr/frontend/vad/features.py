"""Puts each hop through the cross-channel test, the voicing test and webrtcvad."""

import numpy as np
import webrtcvad

from srr.frames import Bools, Floats, Samples
from srr.frontend.crosstalk.calibration import Calibration, Calibrator
from srr.frontend.hops import Array, Context, decibels
from srr.frontend.pitch.periodicity import BINS, CANDIDATES, candidates, correlate
from srr.frontend.spectra import BAND_EDGES, BANDS, RATE, SILENCE, Spectra

FEATURES = np.dtype(
    [
        ("level", "f8"),  # dB
        ("voice", "f8"),  # dB: the wearer's usual peaks
        ("own", "f8", BANDS),  # the power that neither noise nor leakage explains
        ("over_leak", "f8"),  # dB
        ("over_noise", "f8"),  # dB
        ("lead", "f8"),  # dB over the quietest microphone, gains apart
        ("echoed", "f8"),  # 0, or more the louder another microphone has the same pitch
        ("usual_pitch", "f8"),  # log2 Hz; NaN until the wearer has spoken
        ("pitch", "f8", CANDIDATES),  # log2 Hz
        ("strength", "f8", CANDIDATES),  # 0 where the cross-channel test failed
        ("vad", "?"),
    ],
    align=True,
)
EVEN_ECHO = 15.0
"""`echoed` when the other microphone is just as loud. Each dB more adds 1."""

_RING_DOWN = 10**-0.25
"""Of power, in a hop: a room with a reverberation time of half a second."""
_LEAK_MARGIN, _NOISE_MARGIN = 5.0, 10.0
_LEAST_SHARE = 0.05
_FAINTEST = -32.0
"""dB against the wearer's voice."""
_VAD_MODE, _VAD_LEVEL = 2, -20.0
_BAND_OF_BIN = (np.searchsorted(BAND_EDGES, np.arange(BINS), "right") - 1).clip(0)


class VadFeatures:
    def __init__(self, people: int) -> None:
        self._calibration = Calibrator(people)
        self._bands = Context(np.full((15, people, BANDS), SILENCE))
        self._vads = [webrtcvad.Vad(_VAD_MODE) for _ in range(people)]

    def measure(self, sound: Spectra, usable: Bools) -> Array:
        """`FEATURES` shaped (hops, people). A microphone that is not usable explains no other's."""
        ringing = self._ringing(sound.bands)
        known = self._calibration.follow(sound, ringing, usable)
        leak = (known.coupling * (ringing * usable[..., None])[:, :, None]).max(axis=1)
        own = np.maximum(sound.bands - _LEAK_MARGIN * leak - _NOISE_MARGIN * known.noise, 0)
        powers = np.array([sound.bands, own, leak, known.noise]).sum(axis=3)
        level, own_level, leak_level, noise_level = decibels(powers)

        cues = np.zeros(usable.shape, FEATURES)
        cues["level"], cues["own"], cues["usual_pitch"] = level, own, known.pitch
        cues["voice"] = voice = np.maximum(known.voice, level - 10)
        cues["over_leak"], cues["over_noise"] = level - leak_level, level - noise_level
        levelled = level - known.gain
        cues["lead"] = _lead(levelled, sound.live & usable)

        # The two costly tests are spent only on sound that may be the wearer's.
        mine = usable & (powers[1] > _LEAST_SHARE * powers[0]) & (own_level > voice + _FAINTEST)
        at = mine.nonzero()
        if len(at[0]):
            power = _without_others(sound, at, leak, known)
            cues["pitch"][at], cues["strength"][at] = candidates(correlate(power))
            cues["vad"][at] = self._vad(sound.wave[at], at[1], np.maximum(voice, level)[at])
            cues["echoed"] = _echoed(cues, levelled)
        return cues

    def _ringing(self, bands: Floats) -> Floats:
        """Each band's power or what is left in the room of its last 300 ms, if that is more."""
        ringing = self._bands.extend(bands)
        for hops in (1, 2, 4, 8):
            ringing = np.maximum(ringing[hops:], ringing[:-hops] * _RING_DOWN**hops)
        return ringing

    def _vad(self, waves: Samples, people: Array, level: Floats) -> list[bool]:
        """webrtcvad's thresholds are absolute, so it hears every voice at one level."""
        scale = 2**15 * 10 ** ((_VAD_LEVEL - level[:, None]) / 20)
        pcm = (waves * scale.astype(np.float32)).clip(-32767.0, 32767.0).astype(np.int16).tobytes()
        size = len(pcm) // len(people)
        return [
            self._vads[person].is_speech(pcm[start : start + size], RATE)
            for person, start in zip(people.tolist(), range(0, len(pcm), size), strict=True)
        ]


def _lead(level: Floats, live: Bools) -> Floats:
    """A voice from across the room reaches every microphone alike; a wearer's does not."""
    quietest = np.where(live, level, np.inf).min(axis=1, keepdims=True)
    return np.where(live.sum(axis=1, keepdims=True) > 1, level - quietest, np.inf)


def _echoed(cues: Array, level: Floats) -> Floats:
    """Two people seldom hit one pitch, so a voice that passes in two microphones is one voice."""
    pitch = np.where(cues["strength"][..., 0] > 0.5, cues["pitch"][..., 0], np.nan)
    same = np.abs(pitch[..., None] - pitch[:, None]) < 0.03
    np.einsum("tpp->tp", same)[:] = False
    echoed: Floats = ((level[:, None] - level[..., None] + EVEN_ECHO) * same).max(axis=2)
    return echoed


def _without_others(
    sound: Spectra, at: tuple[Array, ...], leak: Floats, known: Calibration
) -> Samples:
    """These hops' spectra, with the bands that are mostly leakage or noise turned down."""
    keep = np.maximum(1 - (2 * leak[at] + 4 * known.noise[at]) / sound.bands[at], 0.1)
    power: Samples = sound.power[..., :BINS][at] * keep.astype(np.float32).take(_BAND_OF_BIN, 1)
    return power
