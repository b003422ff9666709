"""What the 2011 models observe: one turn after another, with overlaps given to the floor-holder."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from srr.clock import FRAME_RATE
from srr.frames import Floats
from srr.roles.dbn.formal import NO_FORMAL_ROLE, known_roles
from srr.roles.model import SpeakerMetadata
from srr.turns.prosody import MEASURES
from srr.turns.turn import Turn

Ints = NDArray[np.int64]

MAX_Z = 5.0
"""A speaker's first few turns can put a later one absurdly far from their usual."""


@dataclass(frozen=True, slots=True)
class Floor:
    """Turns that held the floor, in order. Every array has a row for each."""

    person: Ints
    seconds: Floats
    z: Floats
    """The `MEASURES` against the speaker's usual; NaN where unknown."""
    formal: Ints
    """The speaker's place in `FORMAL_ROLES`, or `NO_FORMAL_ROLE`."""

    @property
    def holders(self) -> list[int]:
        """Who took a turn, in order of their first: an order that channels do not change."""
        return list(dict.fromkeys(self.person.tolist()))

    @property
    def places(self) -> Ints:
        """Each turn's speaker, by their place in `holders`."""
        holders = self.holders
        return np.array([holders.index(person) for person in self.person.tolist()], np.int64)


def floor_turns(turns: Iterable[Turn]) -> list[Turn]:
    return sorted((turn for turn in turns if turn.floor_frames), key=attrgetter("floor_start"))


def observe(
    turns: Iterable[Turn], cast: SpeakerMetadata, z: Callable[[Turn], Floats] = attrgetter("z")
) -> Floor:
    held = floor_turns(turns)
    formal = known_roles(cast)
    return Floor(
        person=np.array([turn.person for turn in held], np.int64),
        seconds=np.array([turn.floor_frames for turn in held]) / FRAME_RATE,
        z=np.array([z(turn) for turn in held]).reshape(-1, len(MEASURES)).clip(-MAX_Z, MAX_Z),
        formal=np.array([formal.get(turn.person, NO_FORMAL_ROLE) for turn in held], np.int64),
    )
