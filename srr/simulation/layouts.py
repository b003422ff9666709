"""Where people and microphones are in the simulated room, and the paths between them."""

from functools import lru_cache
from typing import Literal

import numpy as np

from srr.frames import Floats
from srr.simulation.acoustics import distances, impulse_responses, own_path

type Layout = Literal["worn", "phones", "laptop"]

SIZE = (6.0, 4.5, 2.7)
"""The room, in metres."""
_MOUTH_HEIGHT, _TABLE_HEIGHT = 1.15, 0.78
_NEIGHBOUR = 0.6
"""Metres: the distance from which a direct sound is as loud as a neighbour's voice and its echo."""


def paths(layout: Layout, reverberation: float, leakage: Floats, seed: int) -> Floats:
    """Impulse responses shaped (microphones, people, taps). Each wearer's direct sound is 1.

    `leakage` is in dB, shaped (people, people), and holds for worn microphones. On the table the
    room alone sets it.
    """
    responses, metres = _measured(layout, reverberation, len(leakage), seed)
    if layout == "laptop":
        return responses * float(metres.mean())
    own = metres.diagonal()
    if layout == "phones":
        scaled: Floats = responses * own[:, None, None]
    else:
        gain = 10 ** (-leakage / 20)
        scaled = responses * (gain / np.linalg.norm(responses, axis=2))[..., None]
    for person, distance in enumerate(own):
        scaled[person, person] = own_path(responses[person, person], distance)
        if layout == "worn":
            scaled[person, person, 1:] *= _NEIGHBOUR * gain[person, person] / distance
    return scaled


@lru_cache(maxsize=8)
def _measured(
    layout: Layout, reverberation: float, people: int, seed: int
) -> tuple[Floats, Floats]:
    """The responses and distances for people who sit unevenly around an oval table."""
    rng = np.random.default_rng(seed)
    angle = 2 * np.pi * (np.arange(people) + rng.uniform(0.3, 0.7, people)) / people
    outward = np.column_stack([np.cos(angle), np.sin(angle), np.zeros(people)])
    centre = np.array([SIZE[0] / 2, SIZE[1] / 2, _MOUTH_HEIGHT]) + rng.uniform(-0.1, 0.1, 3)
    mouths = centre + outward * (1.3, 0.9, 0) * max(people / 6, 1) ** 0.7
    microphones = mouths - outward * (0.05 if layout == "worn" else 0.26)
    if layout == "laptop":
        microphones = centre[None] + (0.3, 0.1, 0)
    if layout != "worn":
        microphones[:, 2] = _TABLE_HEIGHT
    responses = impulse_responses(SIZE, reverberation, microphones, mouths)
    return responses, distances(microphones, mouths)
