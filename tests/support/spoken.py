"""Real AMI timing, spoken by LibriSpeech voices, and the score of a detector against it."""

import io
from functools import cache

import av
import numpy as np
import soundfile
import soxr

from srr.clock import FRAME_RATE, SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.corpus.rttm import read_rttm
from srr.corpus.syllables import count_syllables
from srr.frames import Frames
from srr.hearing import Hearing
from srr.simulation.room import VOICE_LEVEL, Room, mix
from srr.turns.turn import MAX_PAUSE
from tests.support.needs import DATA

# Three women and three men in each. Thresholds are set on the first, and figures use the second.
TUNING_VOICES = ("19", "118", "226", "460", "1898", "3242")
HELD_OUT_VOICES = ("32", "163", "1088", "1867", "5789", "6848")

HEADSETS = Room(gain=(-7.5, 7.5), breath=(0, 30), hum=(35, 70), knocks_a_minute=2)
LAPELS = Room(leakage=(12, 18), gain=(-7.5, 7.5), noise=(32, 42), hum=(35, 70), knocks_a_minute=2)
PHONES = Room(layout="phones", noise=(30, 30))
_REMARK = 6 * SAMPLE_RATE // 10


def real_minute():
    """Four real headsets, and who speaks in each frame."""
    path = DATA / "ami/headsets/ES2004a_750-810.flac"
    return soundfile.read(path, dtype="float32")[0], speech_in(path.with_suffix(".rttm"))


def real_pairs():
    """Four clips of 9 s from two real headsets, each with who speaks in each frame."""
    for path in sorted(DATA.glob("ami/headset_pairs/*.flac")):
        samples = soundfile.read(path, dtype="float32")[0]
        truth = np.zeros((len(samples) // SAMPLES_PER_FRAME, 2), bool)
        for line in path.with_suffix(".rttm").read_text().splitlines():
            fields = line.split()
            start, end = np.rint(np.cumsum(np.float64(fields[3:5])) * FRAME_RATE).astype(int)
            truth[start:end, path.stem[-2:].index(fields[7][-1])] = True
        yield samples, truth


def timing(meeting, start=0, seconds=None):
    """Who speaks in each frame of a stretch of an AMI meeting."""
    speech = speech_in(DATA / f"ami/forced_aligned/{meeting}.rttm")[start * FRAME_RATE :]
    return speech[: seconds and seconds * FRAME_RATE].copy()


def utterances(voice):
    """Each of a reader's recordings, with its words."""
    for line in (DATA / f"voices/{voice}/{voice}.trans.txt").read_text().splitlines():
        name, *words = line.split()
        yield soundfile.read(DATA / f"voices/{voice}/{name}.flac", dtype="float32")[0], words


def sounding(samples):
    """The frames of a clean recording that hold speech: audible, and within 150 ms of a vowel.

    That leaves out the reader's breaths, which are weak below 1 kHz.
    """
    frames = samples[: len(samples) // SAMPLES_PER_FRAME * SAMPLES_PER_FRAME]
    power = np.abs(np.fft.rfft(frames.reshape(-1, SAMPLES_PER_FRAME) * np.hanning(160))) ** 2
    whole, low = power[:, 1:].sum(axis=1), power[:, 1:10].sum(axis=1)
    loud = np.quantile(low, 0.95)
    vowels = np.convolve((low > loud / 50) & (low > whole / 2), np.ones(31), "same") > 2
    return vowels & (whole > loud / 1000)


def speak(speech, voices, seed=0):
    """Dry voices that speak in just these frames. Short remarks are often murmured."""
    rng = np.random.default_rng(seed)
    dry = np.zeros((len(speech) * SAMPLES_PER_FRAME, speech.shape[1]), np.float32)
    for person, column in enumerate(speech.T):
        for start, end in spans(column) * SAMPLES_PER_FRAME:
            murmur = rng.uniform(0, 8) if end - start < _REMARK else 0
            gain = 10 ** ((rng.normal(0, 2.5) - murmur) / 20)
            dry[start:end, person] = gain * _say(voices[person % len(voices)], end - start, rng)
    return dry


def into_microphones(speech, room):
    """The speech, but for that of people whose microphone is muted or taken off."""
    speech, seconds = speech.copy(), np.arange(len(speech)) / FRAME_RATE
    for mishap in room.mishaps:
        if mishap.kind != "gain":
            speech[(seconds >= mishap.start) & (seconds < mishap.end), mishap.person] = False
    return speech


def call_with_echo(dry, late, below=3, seed=0):
    """Two voices as a call's tracks. The second leaks from a loudspeaker, so many seconds late."""
    room = Room(leakage=(below, below), gain=(0, 0), reverberation=0.3, noise=(45, 45))
    played = np.pad(dry[:, 1], (round(late * SAMPLE_RATE), 0))[: len(dry)]
    local = mix(np.column_stack([0 * played, played]), room, seed)[:, 0] + dry[:, 0]
    return np.column_stack([local, dry[:, 1]])


def hear(samples, block=10 * SAMPLE_RATE):
    hearing = Hearing(samples.shape[1])
    parts = [hearing.feed(samples[at : at + block]) for at in range(0, len(samples), block)]
    return Frames.join([*parts, hearing.finish()])


def coded(channel, codec, container, bit_rate=32_000):
    """One channel, after a round trip through a lossy codec."""
    file = io.BytesIO()
    with av.open(file, "w", container) as out:
        stream = out.add_stream(codec, SAMPLE_RATE, layout="mono", bit_rate=bit_rate)
        frame = av.AudioFrame.from_ndarray(channel[None].copy(), "flt", "mono")
        frame.sample_rate, frame.pts = SAMPLE_RATE, 0
        out.mux([*stream.encode(frame), *stream.encode(None)])
    file.seek(0)
    with av.open(file) as coded:
        frames = list(coded.decode())
    decoded = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    return soxr.resample(decoded, frames[0].sample_rate, SAMPLE_RATE)[: len(channel)]


def speech_rates(voices, room):
    """For each utterance, syllables a second of speech: as heard, and by its transcript."""
    rates = []
    for seed, voice in enumerate(voices):
        recordings, transcripts = zip(*utterances(voice), strict=True)
        dry = np.concatenate(recordings)
        dry *= 10 ** (VOICE_LEVEL / 20) / dry.std()
        frames = hear(mix(np.column_stack([dry, 0 * dry]), room, seed))
        edges = np.cumsum([0, *map(len, recordings)]) // SAMPLES_PER_FRAME
        for index, (recording, words) in enumerate(zip(recordings, transcripts, strict=True)):
            part = frames[edges[index] : edges[index + 1]]
            heard = part.syllables[:, 0].sum() / bridged(part.speech[:, 0]).sum()
            said = sum(map(count_syllables, words)) / bridged(sounding(recording)).sum()
            rates.append((heard * FRAME_RATE, said * FRAME_RATE))
    return np.transpose(rates)


def spans(column):
    """The start and end of each run of true frames."""
    return np.flatnonzero(np.diff(column, prepend=False, append=False)).reshape(-1, 2)


def bridged(speech, pause=MAX_PAUSE):
    speech = speech.copy()
    for column in speech.reshape(len(speech), -1).T:
        gaps = spans(column).ravel()[1:-1].reshape(-1, 2)
        for start, end in gaps[gaps[:, 1] - gaps[:, 0] <= pause]:
            column[start:end] = True
    return speech


def detection_error(found, truth):
    """Missed plus false speech over true speech, with pauses bridged in both and no collar."""
    truth = bridged(truth)
    return (bridged(found) != truth).sum() / truth.sum()


@cache
def speech_in(rttm):
    (timeline,) = read_rttm(rttm).values()
    return Frames.join(list(timeline.frames())).speech


def _say(voice, length, rng):
    """So many samples that start as a phrase does and, but for a short remark, end as one does."""
    reading, onsets = _reading(voice)
    first, last = rng.choice(onsets, 2)
    ending = 0 if length < _REMARK else _REMARK // 2
    pieces = (np.arange(first, first + length - ending), np.arange(last - ending, last))
    return np.concatenate([_faded(reading.take(piece, mode="wrap")) for piece in pieces])


def _faded(sound):
    position = np.arange(len(sound))
    return sound * np.minimum(position / 80, position[::-1] / 320).clip(max=1)


@cache
def _reading(voice):
    """A reader's speech with the pauses cut out, and the samples at which phrases start."""
    phrases = [
        samples[start:end]
        for samples, _ in utterances(voice)
        for start, end in spans(bridged(sounding(samples), pause=12)) * SAMPLES_PER_FRAME
        if end - start > 0.3 * SAMPLE_RATE
    ]
    reading = np.concatenate(phrases)
    onsets = np.cumsum([0, *map(len, phrases[:-1])])
    return reading * 10 ** (VOICE_LEVEL / 20) / reading.std(), onsets
