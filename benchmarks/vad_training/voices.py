"""The dry voices that the detector learns from, with the frames in which each speaks."""

from functools import cache

import numpy as np
import soundfile
import soxr

from srr.clock import FRAME_RATE, SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.frontend.hops import dilate
from srr.simulation import voice
from srr.simulation.room import VOICE_LEVEL
from tests.support.needs import DATA
from tests.support.spoken import TUNING_VOICES, bridged, spans, speak, speech_in

_SPONTANEOUS = DATA / "ami/mono/ES2002a_120-720.flac"
_HELD_OUT = [(400, 416), (551, 577)]
"""Seconds of that recording which are also in `ami/headset_pairs`."""
_MARGIN = 12
"""The frames kept on either side of a phrase."""


def talker(wanted, rng, kind):
    """A voice of some kind that speaks in about the wanted frames, made higher or lower."""
    speed = 2 ** rng.uniform(-0.35, 0.4) if rng.random() < 0.8 else 1.0
    stretched = wanted[(np.arange(int(len(wanted) * speed)) / speed).astype(int)]
    sound, speech = kind(np.pad(stretched, (0, 2)), rng)
    sound = soxr.resample(sound, speed * SAMPLE_RATE, SAMPLE_RATE, "LQ")
    frames = ((np.arange(len(wanted)) + 0.5) * speed).astype(int)
    return sound[: len(wanted) * SAMPLES_PER_FRAME], speech[frames]


def read(wanted, rng):
    """A LibriSpeech reader. Some short remarks are hummed."""
    sound = speak(wanted[:, None], [rng.choice(TUNING_VOICES)], rng)[:, 0]
    for start, end in spans(wanted) * SAMPLES_PER_FRAME:
        if 0.2 < (end - start) / SAMPLE_RATE < 0.7 and rng.random() < 0.3:
            sound[start:end] = _hummed(end - start, rng)
    return sound, wanted


def spontaneous(wanted, rng):
    """Whole phrases from a real meeting, each with its own forced alignment."""
    phrases = _phrases()[rng.choice(len(_phrases()), p=_shares())]
    lengths = np.array([len(speech) for _, speech in phrases]) - 2 * _MARGIN
    sound = np.zeros((len(wanted) + 2000, SAMPLES_PER_FRAME), np.float32)
    speech, at = np.zeros(len(sound), bool), 0
    for start, end in spans(bridged(wanted)):
        at = max(at, start)
        while end - at > 10:
            misfit = np.abs(np.log(lengths / min(end - at, rng.uniform(100, 500))))
            index = (misfit + rng.uniform(0, 1, len(lengths))).argmin()
            samples, frames = phrases[index]
            sound[at : at + len(frames)] += samples * 10 ** (rng.normal(0, 2) / 20)
            speech[at : at + len(frames)] |= frames
            at += lengths[index] + rng.integers(5, 60)
    return sound[: len(wanted)].ravel(), speech[: len(wanted)]


def synthetic(wanted, rng):
    """The demo's formant synthesiser."""
    utterances = [voice.Utterance(0, *span) for span in spans(bridged(wanted)) / FRAME_RATE]
    voices = [voice.Voice(rng.uniform(80, 280), rng.uniform(1, 1.2), rng.uniform(3, 6))]
    length = len(wanted) * SAMPLES_PER_FRAME
    sound = voice.stretch(utterances, voices, 0, length, seed=rng.integers(1000))
    return sound[:, 0], bridged(wanted)


def _hummed(length, rng):
    """A held "mm" or "um", which read speech lacks: a few harmonics on a gliding pitch."""
    position = np.linspace(0, 1, length)
    f0 = rng.uniform(80, 240) * 2 ** np.interp(position, [0, 0.5, 1], rng.normal(0, 0.15, 3))
    f0 *= 1 + np.interp(position, np.linspace(0, 1, 40), rng.normal(0, 0.008, 40))
    order = np.arange(1, 16)[:, None]
    heights = 10 ** (rng.normal(0, 0.2, order.shape)) / order ** rng.uniform(1, 3)
    phase = (2 * np.pi * order * np.cumsum(f0) / SAMPLE_RATE).astype(np.float32)
    sound = (heights * np.sin(phase)).sum(axis=0)
    sound *= np.interp(position, np.linspace(0, 1, 8), [0, *rng.uniform(0.4, 1, 6), 0])
    return sound / sound.std() * rng.uniform(0.015, 0.06)


def _shares():
    frames = np.sqrt([sum(len(speech) for _, speech in phrases) for phrases in _phrases()])
    return frames / frames.sum()


@cache
def _phrases():
    """For each speaker, the phrases that nobody overlaps: (frames, samples), and their speech."""
    samples = soundfile.read(_SPONTANEOUS, dtype="float32")[0].reshape(-1, SAMPLES_PER_FRAME)
    speech = speech_in(_SPONTANEOUS.with_suffix(".rttm"))[: len(samples)]
    samples = samples[: len(speech)]
    barred = speech.any(axis=1) & ~samples.any(axis=1)
    for start, end in _HELD_OUT:
        barred[start * FRAME_RATE : end * FRAME_RATE] = True
    speakers = []
    for own in speech.T:
        taken = dilate(barred | (speech.sum(axis=1) > own), before=5, after=5)
        gain = 10 ** (VOICE_LEVEL / 20) / samples[own & ~taken].std()
        phrases = []
        for start, end in spans(bridged(own, pause=2 * _MARGIN)):
            span = slice(max(start - _MARGIN, 0), end + _MARGIN)
            if not taken[span].any() and end - start < 1500:
                position = np.arange(samples[span].size, dtype=np.float32)
                fade = (np.minimum(position, position[::-1]) / 800).clip(max=1)
                phrases.append((gain * samples[span] * fade.reshape(-1, 160), own[span]))
        speakers.append(phrases)
    return [phrases for phrases in speakers if len(phrases) >= 8]
