"""Background noises for training, each drawn from a wide family. All are `LENGTH` long and loop."""

import numpy as np

from benchmarks.vad_training import voices
from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.simulation import noises

LENGTH = 2**18
_SECONDS = np.arange(LENGTH, dtype=np.float32) / SAMPLE_RATE
_SPEECH = {350: -5, 560: -5, 840: -10, 1200: -13, 1700: -15, 2400: -18}
"""Hz, and the dB of a voice in the band around it against the whole voice."""


def equaliser(size, rng, spread):
    """The gains of a real FFT's bins: a smooth curve with `spread` dB of deviation."""
    knots = np.log([40, 120, 300, 700, 1500, 3000, 5000, 8000])
    hertz = np.fft.rfftfreq(size, 1 / SAMPLE_RATE).clip(1)
    curve = np.interp(np.log(hertz), knots, rng.normal(0, spread, len(knots)))
    return (10 ** (curve / 20)).astype(np.float32)


def wander(length, rng, seconds, spread):
    """A gain for each frame that drifts by `spread` dB, turning about every so many seconds."""
    knots = rng.normal(0, spread, int(length / SAMPLE_RATE / seconds) + 2)
    curve = np.interp(np.linspace(0, len(knots) - 1, -(-length // 16)), range(len(knots)), knots)
    return (10 ** (curve / 20)).astype(np.float32).repeat(16)[:length]


def _coloured(sound, rng, spread, tilt=0.0):
    hertz = np.fft.rfftfreq(LENGTH, 1 / SAMPLE_RATE).astype(np.float32)
    corner, bottom = 100 * 2 ** rng.uniform(0, 5), rng.uniform(10, 120)
    shape = (1 + (hertz / corner) ** 2) ** (-tilt / 2) * hertz / (hertz + bottom)
    spectrum = np.fft.rfft(sound.astype(np.float32), norm="forward")
    return np.fft.irfft(spectrum * shape * equaliser(LENGTH, rng, spread))


def steady(rng):
    """Fans, traffic, air conditioning and hiss."""
    tilt = rng.choice([0, 0.5, 1, 2, 4], p=[0.15, 0.25, 0.3, 0.2, 0.1])
    sound = _coloured(rng.standard_normal(LENGTH, np.float32), rng, rng.uniform(0, 6), tilt)
    if rng.random() < 0.3:
        sound *= wander(LENGTH, rng, 2 ** rng.uniform(-3, 2), rng.uniform(0, 4))
    if rng.random() < 0.2:
        sound *= 1 + rng.uniform(0, 0.5) * np.sin(rng.uniform(10, 250) * _SECONDS)
    return sound


def tonal(rng):
    """Mains hum and buzz, and the whine of motors."""
    hertz = rng.choice([50, 60, 100, 120, 40 * 2 ** rng.uniform(0, 4)], p=[0.3, 0.3, 0.1, 0.1, 0.2])
    order = np.arange(1, max(min(2 ** rng.uniform(2, 7.5), 7000 / hertz), 2)).astype(int)
    heights = 10 ** (rng.normal(0, rng.uniform(0, 0.4), len(order))) / order ** rng.uniform(0, 1.5)
    heights[1::2] *= rng.choice([1, 1, 0.05])
    phases = rng.random(len(order)) * rng.choice([0, 1])
    cycle = np.sin(2 * np.pi * (np.outer(np.arange(2048) / 2048, order) + phases)) @ heights
    drift = wander(LENGTH, rng, 2, rng.choice([0, 0.005, 0.03])).cumsum(dtype=float)
    return cycle[(drift * hertz / SAMPLE_RATE * 2048).astype(int) % 2048]


def clicks(rng):
    """Keyboards, pens, cups and footsteps."""
    sound, rate = np.zeros(LENGTH + SAMPLE_RATE), 2 ** rng.uniform(0, 3.6)
    life, time = 0.001 * 2 ** rng.uniform(0, 5), _SECONDS[:4000]
    ringing = rng.choice([0, 0, 1, 4]) * np.sin(2 * np.pi * 150 * 2 ** rng.uniform(0, 4.5) * time)
    knocks, spread = rng.random() < 0.25, rng.uniform(0, 6)
    for at in np.cumsum(rng.gamma(shape := rng.choice([1, 3, 50]), 1 / rate / shape, 300)):
        if (start := int(at * SAMPLE_RATE)) < LENGTH:
            click = (rng.standard_normal(len(time)) + ringing) * np.exp(-time / life)
            click = noises.knock(rng) if knocks else click
            sound[start : start + len(click)] += click * 10 ** (rng.normal(0, spread) / 20)
    return _coloured(sound[:LENGTH], rng, rng.uniform(0, 7), rng.choice([0, 0, 1]))


def music(rng):
    """One to three instruments, plucked or bowed, and sometimes drums."""
    sound, beat = np.zeros(LENGTH + 2 * SAMPLE_RATE, np.float32), rng.uniform(0.12, 0.6)
    for _ in range(rng.choice([1, 1, 2, 3])):
        root, life = 80 * 2 ** rng.uniform(0, 2.6), 0.08 * 2 ** rng.uniform(0, 4.5)
        order = np.arange(1, int(2 ** rng.uniform(1, 4.8)) + 1, dtype=np.float32)[:, None]
        heights = 10 ** rng.normal(0, 0.25, order.shape) / order ** rng.uniform(0, 1.8)
        length = int(min(beat * rng.choice([1, 1, 2, 4]), 1.5) * SAMPLE_RATE)
        time, attack = _SECONDS[:length], rng.choice([0.001, 0.004, 0.01, 0.06])
        bent = time + rng.choice([0, 0, 0, 0.0002]) * np.sin(35 * time)
        partials = heights * np.exp(-time / life * order ** rng.uniform(0, 1))
        partials = (partials * np.minimum(time / attack, time[::-1] / 0.01).clip(max=1)).astype(
            "f4"
        )
        notes = []
        for hertz in root * 2 ** (rng.integers(0, 17, 7) / 12):
            phase = (2 * np.pi * hertz * order * bent).astype("f4")
            phase += rng.uniform(0, 6, order.shape).astype("f4")
            notes.append((partials * np.sin(phase) * (hertz * order < 7500)).sum(axis=0))
        gain, rests = rng.uniform(0.4, 1) / notes[0].std(), rng.choice([0, 0.1, 0.4])
        for start in range(0, LENGTH, int(beat * rng.choice([1, 1, 2]) * SAMPLE_RATE)):
            if rng.random() >= rests:
                sound[start : start + length] += gain * rng.uniform(0.6, 1) * notes[rng.integers(7)]
    sound = sound[:LENGTH]
    if rng.random() < 0.25:
        drums = clicks(rng)
        sound += rng.uniform(0.2, 0.7) * sound.std() / drums.std() * drums
    return _coloured(sound, rng, 3)


def babble(rng):
    """A crowd in which no one voice stands out."""
    wanted = np.ones(LENGTH // SAMPLES_PER_FRAME + 1, bool)
    readers = [voices.talker(wanted, rng, voices.read)[0][:LENGTH] for _ in range(4)]
    crowd = sum(np.roll(readers[index % 4], rng.integers(LENGTH)) for index in range(16))
    return _coloured(crowd, rng, 3)


KINDS = {steady: 0.3, tonal: 0.17, clicks: 0.2, music: 0.27, babble: 0.06}


def draw(rng, kind):
    """A noise with an RMS of 1, and the dB by which it masks a voice of the same RMS."""
    sound = kind(rng).astype(np.float32)
    sound /= sound.std()
    power = np.abs(np.fft.rfft(sound.reshape(-1, 1024)[::2] * np.hanning(1024))) ** 2
    edges = (np.array([250, 440, 690, 1000, 1400, 2000, 2800]) * 1024 / SAMPLE_RATE).astype(int)
    bands = np.add.reduceat(power, edges, axis=1)[:, :-1] / power.sum(axis=1).mean()
    over = 10 * np.log10(np.median(bands, axis=0) + 1e-9) - list(_SPEECH.values())
    return sound, over.clip(-25).mean()
