"""A formant synthesiser that babbles: the pitch, rhythm and spectrum of speech, and no words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.frames import Floats, Samples

# The first three formants of six vowels, in Hz, for a long vocal tract.
_VOWELS = np.array(
    [
        [300, 2200, 2950],
        [520, 1850, 2500],
        [720, 1150, 2450],
        [560, 880, 2400],
        [340, 920, 2250],
        [500, 1450, 2480],
    ]
)
_BANDWIDTHS = np.array([90, 110, 160, 250])
_FOURTH_FORMANT = 3500


@dataclass(frozen=True, slots=True)
class Voice:
    pitch: float
    """Hz."""
    tract: float = 1.0
    """Formants are this many times those of a long vocal tract."""
    pace: float = 4.6
    """Syllables a second."""


VOICES = (Voice(205, 1.16), Voice(112, 1.0, 4.3), Voice(178, 1.12, 5.0), Voice(132, 1.04))


@dataclass(frozen=True, slots=True)
class Utterance:
    """A breath of speech, in seconds. Its manner is relative to the speaker's own voice."""

    person: int
    start: float
    end: float
    pitch: float = 0.0
    """Semitones."""
    loudness: float = 0.0
    """dB."""
    pace: float = 1.0
    """A factor."""


def perform(
    utterances: Sequence[Utterance],
    voices: Sequence[Voice],
    duration: float,
    *,
    seed: int = 0,
    block: float = 10.0,
) -> Iterator[Samples]:
    """Everyone's dry voice, a column each, `block` seconds at a time."""
    step, length = round(block * SAMPLE_RATE), round(duration * SAMPLE_RATE)
    for first in range(0, length, step):
        yield stretch(utterances, voices, first, min(first + step, length), seed=seed)


def stretch(
    utterances: Sequence[Utterance], voices: Sequence[Voice], first: int, last: int, *, seed: int
) -> Samples:
    """The dry voices between two samples. It sounds the same wherever it is cut."""
    dry = np.zeros((last - first, len(voices)), np.float32)
    for index, utterance in enumerate(utterances):
        start = round(utterance.start * SAMPLE_RATE)
        if start < last and utterance.end * SAMPLE_RATE > first:
            sound = speak(utterance, voices[utterance.person], np.random.default_rng([seed, index]))
            sound, at = sound[max(first - start, 0) : last - start], max(start - first, 0)
            dry[at : at + len(sound), utterance.person] += sound
    return dry


def speak(utterance: Utterance, voice: Voice, rng: np.random.Generator) -> Floats:
    """One utterance, at about 26 dB below full scale."""
    seconds = utterance.end - utterance.start
    count = max(round(seconds * voice.pace * utterance.pace), 1)
    shares = np.cumsum([0, *rng.uniform(0.75, 1.3, count)])
    edges = (shares / shares[-1] * seconds * SAMPLE_RATE).astype(int)

    # The pitch falls through the utterance, and stressed syllables stand above it.
    stress = rng.random(count) ** 2
    semitones = utterance.pitch + np.linspace(1, -2, count) + 3 * stress
    contour = np.interp(np.arange(edges[-1]), (edges[:-1] + edges[1:]) / 2, semitones)
    pulses = _glottal_pulses(voice.pitch * 2 ** (contour / 12))
    pulses += rng.normal(0, 0.004, len(pulses))

    gains = 0.06 * 10 ** ((utterance.loudness + 5 * stress - 2) / 20)
    return np.concatenate(
        [
            gain * _syllable(pulses[start:end], voice, rng)
            for start, end, gain in zip(edges[:-1], edges[1:], gains, strict=True)
        ]
    )


def _glottal_pulses(f0: Floats) -> Floats:
    """One pulse a period, shared between two samples so that periods need not be whole."""
    step = f0 / SAMPLE_RATE
    phase = np.cumsum(step) % 1
    at = np.flatnonzero(np.diff(phase) < 0) + 1
    early = phase[at] / step[at]
    pulses = np.zeros(len(f0))
    pulses[at - 1], pulses[at] = early, 1 - early
    return pulses


def _syllable(pulses: Floats, voice: Voice, rng: np.random.Generator) -> Floats:
    """A vowel that swells and fades, often after a hiss."""
    length = len(pulses)
    size = 1 << (length + 512).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / SAMPLE_RATE)
    formants = voice.tract * np.append(rng.choice(_VOWELS), _FOURTH_FORMANT)[:, None]
    resonances = formants**2 / (formants**2 - hertz**2 + 1j * hertz * _BANDWIDTHS[:, None])
    tilt = 1j * hertz / ((60 + 1j * hertz) * (250 + 1j * hertz))
    vowel = np.fft.irfft(np.fft.rfft(pulses, size) * resonances.prod(axis=0) * tilt)[:length]

    position = np.linspace(0, 1, length)
    onset = 0.22 if rng.random() < 0.5 else 0.0
    swell = np.interp(position, [onset, onset + 0.2, 0.7, 1], [0, 1, 0.8, 0.04])
    hiss = np.diff(rng.normal(0, 0.07, length + 1)) * (position < onset)
    sound: Floats = vowel / (vowel.std() + 1e-9) * swell + hiss
    return sound
