"""The front end for close microphones, which runs the stages in `srr.frontend` in order.

samples ─► spectra ─► features ─► detector ◄─► crosstalk calibration
                                     └► faults ─► pitch, energy and syllables
"""

import numpy as np

from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.frames import Bools, Floats, Frames, Mic, Samples
from srr.frontend import prosody
from srr.frontend.crosstalk.levels import BAND_COLUMNS, WHOLE
from srr.frontend.faults.clipping import Clipping
from srr.frontend.faults.copies import Copies
from srr.frontend.faults.silence import DeadChannels
from srr.frontend.hops import (
    FRAMES_PER_HOP,
    HOPS_PER_STEP,
    LOOK_AHEAD,
    SAMPLES_PER_HOP,
    History,
    decibels,
    widened,
)
from srr.frontend.spectra import DIGITAL_SILENCE, Spectra, Stft
from srr.frontend.vad.detector import Decisions, Detector
from srr.frontend.vad.features import Features

_PIECE = 80 * SAMPLE_RATE
"""The samples, of all channels together, that are worked on at once."""
_FORGOTTEN = 15 * SAMPLE_RATE
"""After so many samples in which nobody is heard, further steps of them change nothing."""
_LATE_FRAMES = LOOK_AHEAD * FRAMES_PER_HOP
_METER_HOPS, _METER_FLOOR = 5, -120.0


class Hearing:
    """The front end for one microphone a person. Its frames do not depend on the block sizes.

    A block that is wider than the last adds microphones, and the others keep their calibration.
    """

    delay = prosody.DELAY

    def __init__(self, people: int) -> None:
        self._people = people
        self._stft, self._features, self._detector = Stft(), Features(), Detector()
        self._clipping, self._copies, self._dead = Clipping(), Copies(), DeadChannels()
        # What waits for the detector's look-ahead:
        self._hops = History(2 * LOOK_AHEAD)
        self._mics, self._peaks = History(_LATE_FRAMES, Mic.ABSENT), History(_LATE_FRAMES, np.nan)
        self._before_start = _LATE_FRAMES
        self._waiting = self._gap = 0
        """In samples: those that are in no frame yet, and the latest in which nobody was heard."""
        self._meter, self._level = History(_METER_HOPS), np.zeros(0)
        self._speaking = np.zeros(0, bool)
        # Once glibc has freed a block this large it keeps smaller ones for reuse, and stops asking
        # the kernel for each temporary array. That saves a fifth in `benchmarks.analyse_cpu`.
        np.empty(30 << 20, np.uint8)

    def feed(self, samples: Samples) -> Frames:
        """Take 16 kHz samples, shaped (samples, people), and return the frames now final."""
        people = samples.shape[1]
        if people and not self._people:  # the first microphone starts at a frame's edge
            self._stft.feed(np.zeros((self._waiting, people), np.float32))
        if people != self._people:
            self._people, self._gap = people, 0
        self._waiting += len(samples)
        if people:
            frames = self._hear_in_pieces(samples)
        else:
            frames = Frames.silent(self._waiting // SAMPLES_PER_FRAME, 0)
        self._waiting -= len(frames) * SAMPLES_PER_FRAME
        return frames

    def finish(self) -> Frames:
        """Return the frames that were waiting for later audio, which is taken to be silence."""
        count, self._waiting = self._waiting // SAMPLES_PER_FRAME, 0
        silence = np.zeros(((LOOK_AHEAD + 3) * SAMPLES_PER_HOP, self._people), np.float32)
        return self._hear(silence)[:count] if count else Frames.silent(0, self._people)

    def meters(self) -> tuple[Floats, Bools]:
        """Each microphone's dB over the last 100 ms (NaN if unheard), and who seems to be speaking.

        A clear voice lights up at once, without waiting for its frames to be final.
        """
        shape = (self._people,)
        return widened(self._level, shape, np.nan), widened(self._speaking, shape)

    def _hear_in_pieces(self, samples: Samples) -> Frames:
        skipped = self._skippable(samples)
        samples, piece = samples[skipped:], _PIECE // self._people
        parts = [self._hear(samples[at : at + piece]) for at in range(0, len(samples), piece)]
        if skipped or not parts:
            parts.append(Frames.silent(skipped // SAMPLES_PER_FRAME, self._people, Mic.UNHEARD))
        return parts[0] if len(parts) == 1 else Frames.join(parts)

    def _skippable(self, samples: Samples) -> int:
        """How many of these samples, in whole steps, need no work because nobody is heard."""
        if not (np.isnan(samples[:1]).all() and np.isnan(samples).all()):
            self._gap = 0
            return 0
        self._gap += len(samples)
        spare = min(max(self._gap - _FORGOTTEN, 0), len(samples))
        return spare - spare % (HOPS_PER_STEP * SAMPLES_PER_HOP)

    def _hear(self, samples: Samples) -> Frames:
        spectra = self._stft.feed(samples)
        if spectra is None:
            return Frames.silent(0, self._people)
        measured = self._features.measure(spectra, self._copies.suspect(spectra))
        decisions, known = self._detector.update(measured, spectra.wave)

        levels = measured.levels
        floor, leak = levels.floor[..., BAND_COLUMNS], known.crosstalk[..., BAND_COLUMNS]
        hops = prosody.describe(spectra, floor, levels.peak[..., WHOLE], leak, known.pitch)
        frames = self._frames(spectra, decisions, self._hops.extend(hops))
        self._read_meters(spectra, frames)
        early = min(self._before_start, len(frames))
        self._before_start -= early
        return frames[early:] if early else frames

    def _frames(self, spectra: Spectra, decisions: Decisions, hops: Samples) -> Frames:
        """The frames that the detector has decided on: `LOOK_AHEAD` behind the spectra."""
        by_hop = *decisions, self._copies.confirm(decisions.speech), self._clipping.update(spectra)
        speech, noisy, others, copy, clipping = (a.repeat(FRAMES_PER_HOP, axis=0) for a in by_hop)
        mic, peaks = clipping * np.int8(Mic.CLIPPING), spectra.frame_peaks
        mic[np.isnan(peaks)] = Mic.UNHEARD
        mic, peaks = self._mics.delay(mic), self._peaks.delay(peaks)
        heard = peaks >= 0
        mic[noisy & heard], mic[copy & heard] = Mic.NOISY, Mic.DUPLICATED
        mic[self._dead.update(peaks > DIGITAL_SILENCE, peaks <= DIGITAL_SILENCE, speech)] = Mic.DEAD
        frames = Frames.silent(len(mic), self._people)
        frames.mic[:], frames.others[:] = mic, others & (peaks > 0).any(axis=1)
        prosody.fill_in(frames, hops, speech)
        return frames

    def _read_meters(self, spectra: Spectra, frames: Frames) -> None:
        power = self._meter.extend(spectra.bands[-_METER_HOPS:].sum(axis=2))[-_METER_HOPS:]
        level = np.maximum(decibels(power.max(axis=0)), _METER_FLOOR, dtype=float)
        missing = np.isnan(spectra.peaks[-1, :, -1]) | (frames.mic[-1] == Mic.DEAD)
        self._level = np.where(missing, np.nan, level)
        speaking = self._detector.speaking | frames.speech[-1]
        self._speaking = speaking & frames.heard[-1] & ~missing
