"""The sounds in a microphone that are nobody's speech. Each has an RMS of about 1."""

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.frames import Floats


def puff(rng: np.random.Generator) -> Floats:
    """Breath blown onto the capsule: gusts of rumble, mostly below a few hundred hertz."""
    noise, hertz = _white(rng.uniform(0.4, 1.6), rng)
    rumble = hertz / (hertz + 50) / (1 + (hertz / rng.uniform(100, 350)) ** rng.uniform(2, 5.5))
    return _swell(np.fft.irfft(noise * rumble), rng, gusts=3.0)


def inhalation(rng: np.random.Generator) -> Floats:
    """Air drawn through the mouth: a hiss with the resonances of a whispered vowel."""
    noise, hertz = _white(rng.uniform(0.25, 0.7), rng)
    formants = rng.uniform([400, 1200, 2300, 3300], [900, 1900, 2900, 4500])[:, None]
    resonance = (1 / (1 + ((hertz - formants) / 150) ** 2)).sum(axis=0)
    return _swell(np.fft.irfft(noise * (resonance + 0.05)), rng, gusts=1.0)


def rustle(rng: np.random.Generator) -> Floats:
    """A sniff, a sigh or cloth on the microphone: noise in a band of any height and width."""
    noise, hertz = _white(rng.uniform(0.2, 1.2), rng)
    low = 50 * 2 ** rng.uniform(0, 4)
    high, order = low * 2 ** rng.uniform(1, 4), rng.uniform(1, 4)
    band = hertz**order / (hertz**order + low**order) / (1 + (hertz / high) ** order)
    return _swell(np.fft.irfft(noise * band), rng, gusts=rng.uniform(0, 3))


def knock(rng: np.random.Generator) -> Floats:
    """From a dull thud to a sharp click, and the few modes that it sets ringing."""
    seconds = np.arange(round(rng.uniform(0.15, 0.4) * SAMPLE_RATE)) / SAMPLE_RATE
    shape = (int(rng.integers(1, 5)), 1)
    modes, lives = 60 * 2 ** rng.uniform(0, 4, shape), 0.005 * 2 ** rng.uniform(0, 4.3, shape)
    ring = (np.sin(2 * np.pi * modes * seconds) * np.exp(-seconds / lives)).sum(axis=0)
    click = rng.standard_normal(len(seconds)) * np.exp(-seconds / rng.uniform(0.002, 0.03))
    sound: Floats = ring + 10 ** rng.uniform(-2, 1) * click
    return sound / float(sound[: SAMPLE_RATE // 30].std())


def hum(mains: int, rng: np.random.Generator) -> Floats:
    """One second of the mains frequency and its harmonics, which loops."""
    spectrum = np.zeros(SAMPLE_RATE // 2 + 1, complex)
    order = np.arange(1, 10)
    spectrum[mains * order] = rng.random(9) / order * np.exp(2j * np.pi * rng.random(9))
    sound = np.fft.irfft(spectrum)
    return sound / float(sound.std())


def _white(seconds: float, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """The spectrum of about this much white noise, and its frequencies."""
    size = round(seconds * SAMPLE_RATE / 1024) * 1024
    noise = rng.standard_normal(size + 2).view(complex)
    return noise, np.linspace(0, SAMPLE_RATE / 2, len(noise))


def _swell(sound: Floats, rng: np.random.Generator, *, gusts: float) -> Floats:
    """Rising and dying away, unevenly by `gusts` dB."""
    heights = np.sin(np.linspace(0, np.pi, 12)) * 10 ** (rng.normal(0, gusts, 12) / 20)
    sound = sound * np.interp(np.linspace(0, 11, len(sound)), np.arange(12), heights)
    return sound / float(sound.std())
