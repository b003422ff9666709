"""Writes who says how much, and when, for people who play given roles scene by scene."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from srr.events import Role
from srr.simulation.voice import Utterance


@dataclass(frozen=True, slots=True)
class Scene:
    seconds: float
    roles: Sequence[Role]
    """One for each person."""


@dataclass(frozen=True, slots=True)
class Habit:
    """How someone in a role behaves. The last three are as in `Utterance`."""

    eagerness: float
    """The odds of taking the next turn."""
    holds: float
    """The usual seconds on the floor."""
    murmurs: float
    """Back-channels for each second of listening."""
    pitch: float = 0.0
    loudness: float = 0.0
    pace: float = 1.0


HABITS: Mapping[Role, Habit] = {
    "protagonist": Habit(eagerness=6, holds=12, murmurs=0.05),
    "supporter": Habit(eagerness=1.5, holds=1.6, murmurs=0.12),
    "neutral": Habit(eagerness=0, holds=0, murmurs=0.002),
    "gatekeeper": Habit(eagerness=6, holds=8, murmurs=0.08),
}


def write(
    scenes: Sequence[Scene], *, seed: int = 0, habits: Mapping[Role, Habit] = HABITS
) -> list[Utterance]:
    """The utterances of these scenes, one after another, in order of starting."""
    rng, start = np.random.default_rng(seed), 0.0
    utterances: list[Utterance] = []
    for scene in scenes:
        utterances += _play([habits[role] for role in scene.roles], start, scene.seconds, rng)
        start += scene.seconds
    return sorted(utterances, key=lambda utterance: utterance.start)


def _play(
    habits: Sequence[Habit], start: float, seconds: float, rng: np.random.Generator
) -> Iterator[Utterance]:
    def say(person: int, start: float, end: float) -> Utterance:
        habit = habits[person]
        return Utterance(person, start, end, habit.pitch, habit.loudness, habit.pace)

    eagerness = np.array([habit.eagerness for habit in habits], float)
    now, end, speaker = start + 0.4, start + seconds, int(eagerness.argmax())
    while eagerness.any() and end - now > 0.8:
        until = min(now + max(habits[speaker].holds * rng.uniform(0.5, 1.5), 0.5), end)
        for listener, habit in enumerate(habits):
            for second in np.arange(now + 1, until - 1).tolist():
                if listener != speaker and rng.random() < habit.murmurs:
                    yield say(listener, second, second + rng.uniform(0.3, 0.6))
        while until - now > 0.3:
            breath = min(now + rng.uniform(1.2, 4.5), until)
            yield say(speaker, now, breath)
            now = breath + rng.uniform(0.15, 0.7)

        odds = eagerness * np.where(np.arange(len(habits)) == speaker, 0.05, 1)
        previous, speaker = speaker, int(rng.choice(len(habits), p=odds / odds.sum()))
        now = until + (0.5 if speaker == previous else rng.uniform(-0.25, 0.6))
