"""Learns the room as the meeting goes: how each voice leaks, and how loud and high it is."""

from typing import NamedTuple

import numpy as np

from srr.frames import Bools, Floats
from srr.frontend.crosstalk.observations import Observation, observations
from srr.frontend.hops import Array, Steps
from srr.frontend.noise_floor import NoiseFloor
from srr.frontend.pitch.periodicity import BINS
from srr.frontend.spectra import BANDS, Spectra

_LEAK_OBSERVATIONS, _VOICE_OBSERVATIONS = 12, 24
_LEAK_QUANTILE = 0.35
"""Low, since an overlap or a breath can only add to what a microphone hears."""
_FORGETTING = 0.995
# In dB:
_UNKNOWN_LEAK = -14.0
_ROUND_TRIP = -22.0
_SILENT_LEAK = -30.0
_MOST_DROP = 15.0
_UNKNOWN_VOICE = 20.0

_State = tuple[Floats, Floats, Floats]


class Calibration(NamedTuple):
    """What had been learned before each hop. Arrays are shaped (hops, people, ...)."""

    noise: Floats
    """The floor's power in each band."""
    gain: Floats
    """dB: what to take from a level to compare it with another microphone's."""
    coupling: Floats
    """(hops, talker, microphone, band): the share of the talker's power that leaks."""
    voice: Floats
    """dB: the usual peaks of the wearer's speech, or a guess if they have not spoken."""
    pitch: Floats
    """log2 Hz: the wearer's usual pitch; NaN if they have not spoken."""


class Calibrator:
    def __init__(self, people: int) -> None:
        self._steps, self._floor = Steps(), NoiseFloor(people)
        self._count = [0] * people
        self._leak_observations = np.zeros((people, _LEAK_OBSERVATIONS, people, BANDS))
        self._voice_observations = np.zeros((people, _VOICE_OBSERVATIONS, 3))
        self._leaks = np.full((people, people, BANDS), np.nan)
        self._voices = np.full((people, 3), np.nan)  # as in an observation
        self._trust = np.zeros(people)
        self._known = self._sum_up([self._state()], np.zeros(1, int), *self._floor.now())

    def follow(self, sound: Spectra, ringing: Floats, usable: Bools) -> Calibration:
        """Learn from these hops. What a step teaches applies from the next step on."""
        step, steps = self._steps.add(
            sound.bands, ringing, sound.power[..., :BINS], usable, sound.heard, sound.live
        )
        known = self._known
        if steps:
            known = self._learn(*steps)
            self._known = Calibration(*(array[-1:] for array in known))
        return Calibration(*(array.take(step, axis=0) for array in known))

    def _learn(self, *steps: Array) -> Calibration:
        """What is known before these steps, and after each."""
        bands, ringing, power, usable, heard, live = steps
        noise, gain = self._floor.follow(bands, heard, live)
        states = [self._state()]
        taught = np.zeros(len(noise), int)
        for observation in observations(bands, ringing, power, usable, live, noise[1:], gain[1:]):
            # Far under the wearer's usual level, with no clear lead, it is a voice from the room.
            # A gain that was turned down has taken the floor with it.
            drop = self._voices[observation.talker] - observation.voice
            if observation.sure or not (drop[0] > _MOST_DROP and drop[1] > _MOST_DROP):
                self._take(observation)
                states.append(self._state())
                taught[observation.step + 1] = 1
        return self._sum_up(states, taught.cumsum(), noise, gain)

    @staticmethod
    def _sum_up(states: list[_State], latest: Array, noise: Floats, gain: Floats) -> Calibration:
        leaks, voices, trust = (np.array(arrays)[latest] for arrays in zip(*states, strict=True))
        coupling = _coupling(leaks, trust, gain)
        return Calibration(noise, gain, coupling, _voice(voices[..., 0], gain), voices[..., 2])

    def _state(self) -> _State:
        return self._leaks.copy(), self._voices.copy(), self._trust.copy()

    def _take(self, observation: Observation) -> None:
        talker = observation.talker
        count = self._count[talker]
        self._count[talker] += 1
        self._trust *= _FORGETTING
        self._trust[talker] += 1
        # A silent channel may be muted, and leak as before once it is back.
        leaks = np.where(np.isnan(observation.leaks), self._leaks[talker], observation.leaks)
        leaks = np.where(observation.silent, np.fmin(self._leaks[talker], _SILENT_LEAK), leaks)
        self._leaks[talker] = _remember(
            self._leak_observations[talker], count, leaks, _LEAK_QUANTILE
        )
        self._voices[talker] = _remember(
            self._voice_observations[talker], count, observation.voice, 0.5
        )


def _remember(ring: Floats, count: int, latest: Floats, quantile: float) -> Floats:
    """Add to a ring that has been given `count` values, and return a quantile of those it holds."""
    ring[count % len(ring)] = latest
    held = np.sort(ring[: count + 1], axis=0)
    value: Floats = held[int(len(held) * quantile)]
    return value


def _coupling(leaks: Floats, trust: Floats, gain: Floats) -> Floats:
    """The leaks as shares of power, guessed where unknown and held to what a room can do.

    From A's mouth to B's microphone and from B's to A's, the two gains cancel, so that round trip
    must lose a good deal. Where it does not, the talker with fewer recent observations gives way.
    """
    guess = gain[:, None] - gain[..., None] + _UNKNOWN_LEAK
    leaks = np.where(np.isnan(leaks), guess[..., None], leaks)
    excess = np.maximum(leaks + leaks.swapaxes(1, 2) - _ROUND_TRIP, 0)
    trust = trust + 0.3
    leaks -= excess * (trust[:, None] / (trust[:, None] + trust[..., None]))[..., None]
    coupling: Floats = np.exp(leaks * (np.log(10) / 10))
    people = np.arange(gain.shape[1])
    coupling[:, people, people] = 0
    return coupling


def _voice(peaks: Floats, gain: Floats) -> Floats:
    """Whoever has not spoken is taken to be a little quieter than the quietest who has."""
    quietest = np.fmin.reduce(peaks - gain, axis=1, keepdims=True)
    guess = gain + np.where(np.isnan(quietest), _UNKNOWN_VOICE, quietest - 5)
    return np.where(np.isnan(peaks), guess, peaks)
