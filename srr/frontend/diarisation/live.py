"""The front end for one shared microphone, as the meeting goes on."""

import numpy as np

from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME, to_seconds
from srr.frames import Bools, Floats, Frames, Mic, Samples
from srr.frontend.diarisation.diariser import LIVE, Diariser
from srr.frontend.diarisation.segmentation import Segmenter
from srr.frontend.faults.silence import DeadChannels
from srr.frontend.overlap import drop_overlapped_prosody
from srr.frontend.prosody import Prosody
from srr.frontend.spectra import DIGITAL_SILENCE
from srr.settings import MAX_PEOPLE

_LEARNT_SECONDS = 5.0
"""Of words that nobody overlaps. Ten seconds of talk hold about this much by the time they end."""
_METER_SAMPLES = SAMPLE_RATE // 10


class DiarisingFrontEnd:
    """A front end that tells the voices on one channel apart.

    The first `people` voices take the columns that are there from the start, in the order in which
    they are found. Each further voice adds a column.
    """

    delay = to_seconds(LIVE.step + LIVE.ahead + 2)

    def __init__(self, segmenter: Segmenter, people: int) -> None:
        self._diariser = Diariser(segmenter, LIVE, people=people, most=MAX_PEOPLE)
        self._prosody = Prosody(1)
        self._present = np.ones(people, bool)
        self._speaking = np.zeros(people, bool)
        self._dead = DeadChannels()
        self._waiting = np.zeros(0, np.float32)  # the samples that are in no frame yet

    def feed(self, samples: Samples) -> Frames:
        self._waiting = np.concatenate([self._waiting, samples[:, 0]])
        return self._measured(samples, self._diariser.feed(samples[:, 0]))

    def finish(self) -> Frames:
        frames = self._measured(np.zeros((0, 1), np.float32), self._diariser.finish())
        return Frames.join([frames, self._completed(self._prosody.finish())])

    def meters(self) -> tuple[Floats, Bools]:
        latest = self._waiting[-_METER_SAMPLES:]
        level = 10 * np.log10(np.square(latest).mean()) if latest.any() else np.nan
        return np.full(len(self._speaking), level), self._speaking

    def learnt(self) -> Floats:
        """How far each speaker's voice is learnt, from 0 to 1."""
        seconds = self._diariser.voices.seconds
        return np.pad(seconds / _LEARNT_SECONDS, (0, len(self._present) - len(seconds))).clip(0, 1)

    def _measured(self, samples: Samples, speech: Bools) -> Frames:
        if (joined := speech.shape[1] - len(self._present)) > 0:
            self._present = np.pad(self._present, (0, joined))
        speech = np.pad(speech, [(0, 0), (0, len(self._present) - speech.shape[1])])
        return self._completed(self._prosody.feed(samples, speech))

    def _completed(self, frames: Frames) -> Frames:
        if not len(frames):
            return frames
        drop_overlapped_prosody(frames, range(frames.people))
        audio, self._waiting = np.split(self._waiting, [len(frames) * SAMPLES_PER_FRAME])
        peaks = np.abs(audio).reshape(len(frames), -1).max(axis=1, keepdims=True)
        anyone = frames.speech.any(axis=1, keepdims=True)
        dead = self._dead.update(peaks > DIGITAL_SILENCE, peaks <= DIGITAL_SILENCE, anyone)
        frames = frames.without(dead, Mic.DEAD)
        present = np.logical_or.accumulate(frames.speech) | self._present
        self._present, self._speaking = present[-1], frames.speech[-1].copy()
        return frames.without(~present, Mic.ABSENT)
