"""The front end for close microphones, which runs the stages in `srr.frontend` in order.

samples ─► spectra ─► faults ─► cues (calibration, periodicity, webrtcvad) ─┬► speech
                                                                            ├► pitch
                                                                            └► syllables
"""

import numpy as np

from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.frames import Bools, Floats, Frames, Mic, Samples
from srr.frontend import prosody
from srr.frontend.faults import Faults
from srr.frontend.hops import FRAMES_PER_HOP, HOPS_PER_STEP, SAMPLES_PER_HOP
from srr.frontend.spectra import Stft
from srr.frontend.vad import detector
from srr.frontend.vad.detector import AHEAD, PAST
from srr.frontend.vad.features import VadFeatures

_PIECE = 40 * SAMPLE_RATE
"""The samples, of all channels together, that are worked on at once."""
_FORGOTTEN = 2 * SAMPLE_RATE
"""After so many samples in which nobody is heard, further steps of them change nothing."""
_METER_HOPS = 5
_METER_FLOOR = -120.0


class Hearing:
    """The front end for one microphone a person. Its frames do not depend on the block sizes."""

    delay = 0.17

    def __init__(self, people: int) -> None:
        self._people = people
        self._spectra, self._faults, self._cues = Stft(people), Faults(people), VadFeatures(people)
        self._recent = detector.silence(people)  # the past, then the hops that are not yet final
        self._mics = np.zeros((0, people), np.int8)  # of the frames that are not yet final
        self._speaking = np.zeros(people, bool)
        self._samples = self._frames = 0

    def feed(self, samples: Samples) -> Frames:
        """Take 16 kHz samples, shaped (samples, people), and return the frames now final."""
        self._samples += len(samples)
        skipped = _skippable(samples)
        samples, piece = samples[skipped:], _PIECE // self._people
        parts = [self._hear(samples[at : at + piece]) for at in range(0, len(samples), piece)]
        if skipped or not parts:
            parts.append(Frames.silent(skipped // SAMPLES_PER_FRAME, self._people, Mic.UNHEARD))
        frames = parts[0] if len(parts) == 1 else Frames.join(parts)
        self._frames += len(frames)
        return frames

    def finish(self) -> Frames:
        """The frames that were waiting for what comes next, which is taken to be silence."""
        waiting = self._samples // SAMPLES_PER_FRAME - self._frames
        self._frames += waiting
        silence = np.zeros(((AHEAD + 2) * SAMPLES_PER_HOP, self._people), np.float32)
        return self._hear(silence)[:waiting]

    def meters(self) -> tuple[Floats, Bools]:
        """Each microphone's dB over the last 100 ms (NaN if unheard), and who seems to be speaking.

        A clear voice lights up at once, without waiting for its frames to be final.
        """
        if not len(self._mics):
            return np.full(self._people, np.nan), self._speaking.copy()
        latest, mic = self._recent[-_METER_HOPS:], self._mics[-1]
        level = latest["level"].max(axis=0, initial=_METER_FLOOR)
        speaking = (self._speaking | detector.unmistakable(latest)) & (mic <= Mic.CLIPPING.value)
        return np.where(mic == Mic.UNHEARD.value, np.nan, level), speaking

    def _hear(self, samples: Samples) -> Frames:
        sound = self._spectra.feed(samples)
        if sound is None:
            return Frames.silent(0, self._people)
        state = self._faults.follow(sound)
        cues = self._cues.measure(sound, usable=sound.heard & (state != Mic.DUPLICATED.value))
        unheard = np.isnan(sound.peaks).swapaxes(1, 2)
        mics = np.where(unheard, np.int8(Mic.UNHEARD), state[:, None]).reshape(-1, self._people)

        # As plain bytes: numpy would join the records field by field, and far more slowly.
        cues = np.concatenate([self._recent.view(np.uint8), cues.view(np.uint8)]).view(cues.dtype)
        mics = np.concatenate([self._mics, mics])
        hops = max(len(cues) - PAST - AHEAD, 0)
        count = hops * FRAMES_PER_HOP
        self._recent, self._mics = cues[hops:], mics[count:]
        frames = Frames.silent(count, self._people)
        frames.mic[:] = mics[:count]
        if hops:
            prosody.fill_in(
                frames, cues[PAST - AHEAD :], detector.speech(cues).repeat(FRAMES_PER_HOP, axis=0)
            )
            self._speaking = frames.speech[-1].copy()
        return frames


def _skippable(samples: Samples) -> int:
    """How many samples, in whole steps, need no work because nobody at all is heard."""
    spare = len(samples) - _FORGOTTEN
    if spare > 0 and np.isnan(samples[0, 0]) and np.isnan(samples).all():
        return spare - spare % (HOPS_PER_STEP * SAMPLES_PER_HOP)
    return 0
