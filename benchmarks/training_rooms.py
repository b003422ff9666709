"""The simulated meetings that the speech detector learns from: as unlike each other as may be."""

import numpy as np
import soxr

from srr.clock import FRAME_RATE, SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.frontend.hops import widen
from srr.simulation import voice
from srr.simulation.room import Mishap, Room, mix
from tests.support.needs import DATA
from tests.support.spoken import TUNING_VOICES, into_microphones, spans, speak, timing

SECONDS = 30
# No figure is reported on the IS and TS series.
MEETINGS = sorted(path.stem for path in DATA.glob("ami/forced_aligned/[IT]S*.rttm"))


def meeting(seed):
    """Samples, and who speaks into their own microphone in each frame."""
    rng = np.random.default_rng(seed)
    whole = timing(rng.choice(MEETINGS))
    people = rng.choice([2, 3, 4, 4, 4, 4])
    start = rng.integers(len(whole) - SECONDS * FRAME_RATE)
    speech = whole[start : start + SECONDS * FRAME_RATE]
    speech = speech[:, np.argsort(-speech.sum(axis=0))[:people]]
    dry = _babble(speech, rng) if rng.random() < 0.08 else _read(speech, rng)
    if rng.random() < 0.06:  # a call's tracks: no leakage, and digital silence between turns
        return dry * np.float32(10 ** rng.uniform(-1, 0.3, people)), speech

    room = _room(rng)
    samples = mix(dry, room, seed)
    samples = np.stack([_coloured(channel, rng) for channel in samples.T], axis=1)
    if rng.random() < 0.08:
        samples = _gated(samples, rng)
    if rng.random() < 0.08:  # recorded so quietly that few bits are in use
        bit = np.float32(np.abs(samples).max() / rng.uniform(100, 1000))
        samples = np.rint(samples / bit) * bit
    return samples, into_microphones(speech, room)


def _read(speech, rng):
    """The readers, made higher and quicker or lower and slower. Some remarks are hummed."""
    dry = np.zeros((len(speech) * SAMPLES_PER_FRAME, speech.shape[1]), np.float32)
    for person, reader in enumerate(rng.permutation(TUNING_VOICES)[: speech.shape[1]]):
        speed = rng.uniform(0.75, 1.25)
        stretched = speech[(np.arange(len(speech) * speed) / speed).astype(int), person, None]
        sound = speak(stretched, [reader], rng)[:, 0]
        dry[:, person] = soxr.resample(sound, speed * SAMPLE_RATE, SAMPLE_RATE, "LQ")[: len(dry)]
        for start, end in spans(speech[:, person]) * SAMPLES_PER_FRAME:
            if 0.2 < (end - start) / SAMPLE_RATE < 0.7 and rng.random() < 0.3:
                dry[start:end, person] = _hummed(end - start, rng)
    return dry


def _hummed(length, rng):
    """A held "mm" or "um", which read speech lacks: a few harmonics on a gliding pitch."""
    position = np.linspace(0, 1, length)
    f0 = rng.uniform(80, 240) * 2 ** np.interp(position, [0, 0.5, 1], rng.normal(0, 0.15, 3))
    order = np.arange(1, 16)[:, None]
    heights = 10 ** (rng.normal(0, 0.2, order.shape)) / order ** rng.uniform(1, 3)
    sound = (heights * np.sin(2 * np.pi * order * np.cumsum(f0) / SAMPLE_RATE)).sum(axis=0)
    sound *= np.interp(position, np.linspace(0, 1, 8), [0, *rng.uniform(0.4, 1, 6), 0])
    return sound / sound.std() * rng.uniform(0.015, 0.06)


def _babble(speech, rng):
    utterances = [
        voice.Utterance(person, start, end)
        for person, column in enumerate(speech.T)
        for start, end in spans(column) / FRAME_RATE
    ]
    voices = [voice.Voice(rng.uniform(80, 280), rng.uniform(1, 1.2)) for _ in speech.T]
    return voice.stretch(utterances, voices, 0, SECONDS * SAMPLE_RATE, seed=rng.integers(1000))


def _room(rng):
    def spread(low, high, width):
        least = rng.uniform(low, high)
        return least, least + width

    start = int(rng.integers(SECONDS))
    mishap = Mishap(
        rng.choice(["gain", "muted", "taken off"]),
        int(rng.integers(2)),  # the two who talk most
        start,
        start + int(rng.integers(3, SECONDS)),
        gain=rng.uniform(-18, 22),
    )
    gain = rng.uniform(0, 15)
    return Room(
        leakage=spread(10, 14, 6) if rng.random() < 0.4 else spread(14, 34, 8),
        reverberation=rng.uniform(0.02, 0.75),
        gain=(-gain - 3, gain - 3),
        noise=spread(24, 55, rng.uniform(2, 14)),
        hum=spread(25, 60, 20),
        breath=spread(-8, 15, 20),
        knocks=(-8, 25),
        knocks_a_minute=rng.uniform(0, 16),
        hiss=rng.uniform(-100, -65),
        mishaps=[mishap] if rng.random() < 0.4 else [],
    )


def _gated(samples, rng):
    """Digital silence wherever a channel has been quiet for a moment."""
    level = samples.reshape(-1, SAMPLES_PER_FRAME, samples.shape[1]).std(axis=1)
    loud = level > np.quantile(level, 0.98) * 10 ** rng.uniform(-2.2, -1.4)
    return samples * widen(loud, before=0, after=rng.integers(5, 30)).repeat(SAMPLES_PER_FRAME, 0)


def _coloured(channel, rng):
    """Through a microphone with an uneven response, and now and then a telephone's bandwidth."""
    hertz = np.fft.rfftfreq(64, 1 / SAMPLE_RATE)
    response = np.interp(hertz, [0, 300, 1000, 2500, 4000, 8000], rng.normal(0, 4, 6))
    response[hertz > 3600] -= 60 * (rng.random() < 0.15)
    taps = np.fft.fftshift(np.fft.irfft(10 ** (response / 20))) * np.hanning(65)[:-1]
    return np.convolve(channel, taps.astype(np.float32), "same")
