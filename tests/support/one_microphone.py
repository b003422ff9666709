"""Meetings on one microphone, real and simulated, and the score of a diariser on them."""

from dataclasses import dataclass, replace

import numpy as np
import soundfile
from scipy.optimize import linear_sum_assignment

from srr.clock import FRAME_RATE, SAMPLE_RATE, SAMPLES_PER_FRAME, to_frames
from srr.corpus.rttm import read_rttm
from srr.events import Turn
from srr.frames import Frames, Mic
from srr.frontend.diarisation.recorded import FirstPass
from srr.settings import MAX_PEOPLE
from srr.simulation.room import Room, mix
from streamer.record.reading import read_record
from tests.support.needs import DATA
from tests.support.spoken import HELD_OUT_VOICES, bridged, real_minute, spans, speak, timing

LAPTOP = Room(layout="laptop", noise=(20, 30), knocks_a_minute=2)


@dataclass
class Meeting:
    audio: np.ndarray
    """Mono."""
    speech: np.ndarray
    """The reference, shaped (frames, people)."""
    scored: np.ndarray | None = None
    """The frames that count, if not all do."""

    def __getitem__(self, seconds):
        frames = slice(seconds.start * FRAME_RATE, seconds.stop * FRAME_RATE)
        audio = self.audio[seconds.start * SAMPLE_RATE : seconds.stop * SAMPLE_RATE]
        return Meeting(
            audio, self.speech[frames], None if self.scored is None else self.scored[frames]
        )


@dataclass
class Score:
    """All but `voices` are shares of the reference's speech."""

    missed: float
    false: float
    confused: float
    share_error: float
    """The most by which anyone's share of talk is wrong."""
    voices: int

    @property
    def error(self):
        return self.missed + self.false + self.confused


def ten_real_minutes():
    """AMI's mix of four headsets. The first half has been used for training."""
    path = DATA / "ami/mono/ES2002a_120-720.flac"
    audio = soundfile.read(path, dtype="float32")[0]
    (timeline,) = read_rttm(path.with_suffix(".rttm")).values()
    scored = np.zeros(len(audio) // SAMPLES_PER_FRAME, bool)
    for line in path.with_suffix(".uem").read_text().splitlines():
        start, end = (to_frames(float(time)) for time in line.split()[2:])
        scored[start:end] = True
    return Meeting(
        audio, _as_long(Frames.join(list(timeline.frames())).speech, len(scored)), scored
    )


def real_minute_summed():
    headsets, speech = real_minute()
    return Meeting(headsets.sum(axis=1), _as_long(speech, len(headsets) // SAMPLES_PER_FRAME))


def group(meeting, people, start, seconds, seed=0):
    """AMI timing for any group: its most talkative people, or each one's turns dealt to two."""
    speech = timing(meeting, start, seconds)
    speech = speech[:, np.argsort(-speech.sum(axis=0))]
    dealt, rng = np.pad(speech, [(0, 0), (0, 4)]), np.random.default_rng(seed)
    for person in range(people - 4):
        for first, last in spans(bridged(speech[:, person], pause=2 * FRAME_RATE)):
            if rng.random() < 0.5:
                dealt[first:last, [person, person + 4]] = dealt[first:last, [person + 4, person]]
    return dealt[:, :people]


def simulated(speech, voices, seed=0, room=LAPTOP):
    """This timing, spoken by LibriSpeech readers around a laptop."""
    return Meeting(mix(speak(speech, voices, seed), room, seed)[:, 0], speech)


def taking_turns(turns):
    """A laptop's recording of these (person, start, end), in voices that nothing was tuned on."""
    people, _, ends = np.transpose(turns)
    speech = np.zeros((to_frames(ends.max() + 1), int(people.max()) + 1), bool)
    for person, start, end in turns:
        speech[to_frames(start) : to_frames(end), person] = True
    return simulated(speech, HELD_OUT_VOICES, room=replace(LAPTOP, reverberation=0.25))


def with_sound_check(meeting, seconds=10):
    """Each person's first `seconds` of speech that nobody overlaps, one after another."""
    frames = meeting.audio[: len(meeting.speech) * SAMPLES_PER_FRAME].reshape(-1, SAMPLES_PER_FRAME)
    speech = bridged(meeting.speech)
    alone = speech & (speech.sum(axis=1, keepdims=True) == 1)
    return np.concatenate([frames[own][: seconds * FRAME_RATE].ravel() for own in alone.T])


def heard(front_end, audio, block=10 * SAMPLE_RATE):
    """All of a front end's frames of mono audio, at their final width."""
    parts = [front_end.feed(audio[at : at + block, None]) for at in range(0, len(audio), block)]
    parts.append(front_end.finish())
    return Frames.join([part.widened(parts[-1].people, Mic.ABSENT) for part in parts])


def first_pass(segmenter, audio, people=None):
    """Who speaks in each frame, as it is found in a recording."""
    listener = FirstPass(segmenter, people, people or MAX_PEOPLE)
    for at in range(0, len(audio), 10 * SAMPLE_RATE):
        listener.feed(audio[at : at + 10 * SAMPLE_RATE])
    voices = listener.finish()
    speech = np.zeros((len(audio) // SAMPLES_PER_FRAME, len(voices)), bool)
    for column, voice in zip(speech.T, voices, strict=True):
        for start, end in voice:
            column[start:end] = True
    return speech


def recorded_speech(folder):
    """The turns in a meeting's folder, as frames with a column for each participant."""
    record = read_record(folder)
    ids, events = [person.id for person in record.participants], list(record.events())
    speech = np.zeros((to_frames(events[-1].t), len(ids)), bool)
    for turn in (event for event in events if isinstance(event, Turn)):
        speech[to_frames(turn.start) : to_frames(turn.end), ids.index(turn.participant)] = True
    return speech


def score(found, meeting):
    """Diarisation error of the turns in `found`: overlaps count, and there is no collar."""
    found, truth = bridged(_as_long(found, len(meeting.speech))), meeting.speech
    if meeting.scored is not None:
        found, truth = found[meeting.scored], truth[meeting.scored]
    both = truth.T.astype(np.float32) @ found
    people, voices = linear_sum_assignment(both, maximize=True)
    said, heard, total = truth.sum(axis=1), found.sum(axis=1), truth.sum()
    shares = np.zeros(truth.shape[1])
    shares[people] = found.sum(axis=0)[voices] / max(found.sum(), 1)
    return Score(
        missed=np.maximum(said - heard, 0).sum() / total,
        false=np.maximum(heard - said, 0).sum() / total,
        confused=(np.minimum(said, heard).sum() - both[people, voices].sum()) / total,
        share_error=np.abs(shares - truth.sum(axis=0) / total).max(),
        voices=int(found.any(axis=0).sum()),
    )


def _as_long(speech, frames):
    return np.pad(speech[:frames], [(0, max(frames - len(speech), 0)), (0, 0)])
