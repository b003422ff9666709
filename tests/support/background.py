"""Background noises for tests and benchmarks. The detector's training uses other generators."""

import numpy as np
from scipy.signal import butter, lfilter, sawtooth, sosfilt

from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME


def fan(length, rng):
    return sosfilt(butter(2, 800, fs=SAMPLE_RATE, output="sos"), rng.standard_normal(length))


def pink(length, rng):
    spectrum = np.fft.rfft(rng.standard_normal(length))
    return np.fft.irfft(spectrum / np.sqrt(np.fft.rfftfreq(length, 1 / SAMPLE_RATE) + 10), length)


def buzz(length, rng, mains=60):
    wave = sawtooth(2 * np.pi * (mains * np.arange(length) / SAMPLE_RATE + rng.random()))
    return sosfilt(butter(2, 2000, fs=SAMPLE_RATE, output="sos"), wave)


def keyboard(length, rng):
    """Five decaying clicks a second."""
    presses = (rng.random(length) < 5 / SAMPLE_RATE) * rng.uniform(0.5, 1, length)
    return lfilter([1], [1, -np.exp(-1 / 130)], presses) * rng.standard_normal(length)


def tune(length, rng):
    """A pentatonic tune on a string plucked by the Karplus-Strong method."""
    beat, sound = SAMPLE_RATE * 3 // 10, np.zeros(length + SAMPLE_RATE)
    notes = []
    for semitones in (0, 2, 4, 7, 9, 12, 14):
        period = round(SAMPLE_RATE / 196 / 2 ** (semitones / 12))
        pluck = lfilter([1], [1, -0.8], rng.standard_normal(period))
        pluck = np.pad(pluck - pluck.mean(), (0, 2 * beat - period))
        string = lfilter([1], [1, *np.zeros(period - 1), -0.495, -0.495], pluck)
        notes.append(string / string.std() * np.linspace(8, 0, len(string)).clip(max=1))
    for start in range(0, length, beat):
        sound[start : start + 2 * beat] += notes[rng.integers(len(notes))]
    return sound[:length]


NOISES = {"fan": fan, "mains buzz": buzz, "keyboard": keyboard, "music": tune}


def speech_rms(samples, truth):
    """Each wearer's RMS while they speak. One who says under 2 s is given the others' median."""
    power = samples[: len(truth) * SAMPLES_PER_FRAME].reshape(len(truth), -1, truth.shape[1])
    rms = np.sqrt((power.var(axis=1) * truth).sum(axis=0) / truth.sum(axis=0).clip(1))
    enough = truth.sum(axis=0) >= min(200, truth.sum(axis=0).max())
    return np.where(enough, rms, np.median(rms[enough]))


def with_noise(samples, truth, kind, below=12, channels=None, seed=0):
    """The samples with a noise so many dB below each wearer. A tune is the same in all channels."""
    noisy, rms = samples.copy(), speech_rms(samples, truth)
    for channel in range(samples.shape[1]) if channels is None else channels:
        noise = kind(len(samples), np.random.default_rng([seed, channel * (kind is not tune)]))
        noisy[:, channel] += noise / noise.std() * rms[channel] * 10 ** (-below / 20)
    return noisy
