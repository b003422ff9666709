"""Quick stand-ins for people in conversation: bursts of noise that take turns."""

import numpy as np
import soxr

from srr.simulation.room import Room, mix
from tests.support.recordings import RATE, voices


def conversation(people, seconds, seed=0):
    """Each person's dry voice, digitally silent between their turns, as a call gives it."""
    rng = np.random.default_rng(seed)
    dry = voices(people, seconds, seed)
    gain, now, turn = np.zeros(dry.shape, np.float32), 0, 0
    while now < len(dry):
        end = now + int(rng.uniform(1.5, 5) * RATE)
        while now < min(end, len(dry)):
            syllable = np.hanning(int(rng.uniform(0.1, 0.35) * RATE)) * rng.uniform(0.4, 1)
            gain[now : now + len(syllable), turn] = syllable[: len(dry) - now]
            now += len(syllable)
        now += int(rng.uniform(0.1, 0.6) * RATE)
        turn = (turn + (1 if now < 20 * RATE else rng.integers(1, people))) % people
    return dry * gain


def in_a_room(dry, leakage=(15, 22), seed=0):
    """What each person's microphone picks up."""
    return mix(dry, Room(leakage=leakage, breath=(50, 60), knocks_a_minute=0), seed)


def recorded(sound, start=0.0, ppm=0.0):
    """As a recorder has it that starts at that second, with a clock so much too fast."""
    sound = np.ascontiguousarray(sound[round(start * RATE) :])
    return soxr.resample(sound, RATE, RATE * (1 + ppm / 1e6)) if ppm else sound


def edited(sound, delay=0.0):
    """Filtered, compressed and shifted, as a finished mix is."""
    sound = np.convolve(sound, [0.9, -0.5, 0.2], "same")
    loudness = (
        np.sqrt(np.convolve(sound**2, np.hanning(801) / 400, "same").clip(0)) + sound.std() / 4
    )
    sound = sound * (sound.std() / loudness) ** 0.6
    return np.pad(sound, (round(delay * RATE), 0)).astype(np.float32)
