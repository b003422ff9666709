"""The front end's one class, which runs its stages in order.

samples ─► spectra ─► faults ─► cues (calibration, periodicity, webrtcvad) ─┬► speech
                                                                            ├► pitch
                                                                            └► syllables
"""

import numpy as np

from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.frames import Bools, Floats, Frames, Mic, Samples
from srr.hearing import pitch, speech, syllables
from srr.hearing.cues import Cues
from srr.hearing.faults import Faults
from srr.hearing.spectra import Spectra
from srr.hearing.speech import AHEAD, PAST
from srr.hearing.ticks import FRAMES_PER_TICK, SAMPLES_PER_TICK, TICKS_PER_STEP, Array, widen

_PIECE = 40 * SAMPLE_RATE
"""The samples, of all channels together, that are worked on at once."""
_FORGOTTEN = 2 * SAMPLE_RATE
"""After so many samples in which nobody is heard, further steps of them change nothing."""
_METER_TICKS = 5
_METER_FLOOR = -120.0


class Hearing:
    """Samples in, frames out: at most 170 ms behind, and the same however they are cut up."""

    def __init__(self, people: int) -> None:
        self._people = people
        self._spectra, self._faults, self._cues = Spectra(people), Faults(people), Cues(people)
        self._recent = speech.silence(people)  # the past, then the ticks that are not yet final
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
        silence = np.zeros(((AHEAD + 2) * SAMPLES_PER_TICK, self._people), np.float32)
        return self._hear(silence)[:waiting]

    def meters(self) -> tuple[Floats, Bools]:
        """Each microphone's dB over the last 100 ms (NaN if unheard), and who seems to be speaking.

        A clear voice lights up at once, without waiting for its frames to be final.
        """
        if not len(self._mics):
            return np.full(self._people, np.nan), self._speaking.copy()
        latest, mic = self._recent[-_METER_TICKS:], self._mics[-1]
        level = latest["level"].max(axis=0, initial=_METER_FLOOR)
        speaking = (self._speaking | speech.unmistakable(latest)) & (mic <= Mic.CLIPPING.value)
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
        ticks = max(len(cues) - PAST - AHEAD, 0)
        count = ticks * FRAMES_PER_TICK
        self._recent, self._mics = cues[ticks:], mics[count:]
        frames = Frames.silent(count, self._people)
        frames.mic[:] = mics[:count]
        if ticks:
            _fill_in(frames, cues)
            self._speaking = frames.speech[-1].copy()
        return frames


def _fill_in(frames: Frames, cues: Array) -> None:
    """The speech and prosody of the ticks between these cues' past and what is ahead."""
    heard = frames.heard
    frames.syllables[heard] = 0
    talking = speech.speech(cues)
    if not talking.any():
        return
    np.logical_and(talking.repeat(FRAMES_PER_TICK, axis=0), heard, out=frames.speech)
    f0, nuclei = _prosody(cues[PAST - AHEAD :], talking)
    energy = cues["level"][PAST:-AHEAD].repeat(FRAMES_PER_TICK, axis=0)
    np.copyto(frames.f0, f0.reshape(energy.shape), where=frames.speech)
    np.copyto(frames.energy, energy, where=frames.speech)
    frames.syllables[::FRAMES_PER_TICK][nuclei & frames.speech[::FRAMES_PER_TICK]] = 1


def _prosody(cues: Array, talking: Bools) -> tuple[Floats, Bools]:
    """Pitch and nuclei where people talk, from cues that go `AHEAD` ticks further either way.

    Every stretch of talk is laid end to end with its context, so silence costs nothing.
    """
    wanted = np.zeros(cues.shape, bool)
    wanted[AHEAD:-AHEAD] = talking
    people, ticks = widen(wanted, before=AHEAD, after=AHEAD).T.nonzero()
    talk = cues.take(ticks * cues.shape[1] + people)
    f0, nuclei = np.zeros((len(cues), FRAMES_PER_TICK, cues.shape[1])), np.zeros(cues.shape, bool)
    f0[ticks, :, people], nuclei[ticks, people] = pitch.track(talk), syllables.nuclei(talk)
    return f0[AHEAD:-AHEAD], nuclei[AHEAD:-AHEAD]


def _skippable(samples: Samples) -> int:
    """How many samples, in whole steps, need no work because nobody at all is heard."""
    spare = len(samples) - _FORGOTTEN
    if spare > 0 and np.isnan(samples[0, 0]) and np.isnan(samples).all():
        return spare - spare % (TICKS_PER_STEP * SAMPLES_PER_TICK)
    return 0
