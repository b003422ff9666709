"""The observations of the 2011 models: a sequence of turns with no overlaps.

Time in an overlap goes to whoever holds the floor, so back-channels drop out.
"""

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
"""The limit of a z-score. Against a speaker's first few turns, one can be very large."""


@dataclass(frozen=True, slots=True)
class TurnSequence:
    """The turns that held the floor, in order. Every array has a row for each turn."""

    person: Ints
    seconds: Floats
    z: Floats
    """Prosody as z-scores for each speaker, shaped (turns, measures); NaN where unknown."""
    formal: Ints
    """The speaker's index in `FORMAL_ROLES`, or `NO_FORMAL_ROLE`."""

    @property
    def holders(self) -> list[int]:
        """The floor-holders in order of first turn, which does not depend on channel order."""
        return list(dict.fromkeys(self.person.tolist()))

    @property
    def places(self) -> Ints:
        """Each turn's speaker, as an index into `holders`."""
        holders = self.holders
        return np.array([holders.index(person) for person in self.person.tolist()], np.int64)


def floor_turns(turns: Iterable[Turn]) -> list[Turn]:
    """The turns that held the floor at some time, in the order in which they got it."""
    return sorted((turn for turn in turns if turn.floor_frames), key=attrgetter("floor_start"))


def observe(
    turns: Iterable[Turn], metadata: SpeakerMetadata, z: Callable[[Turn], Floats] = attrgetter("z")
) -> TurnSequence:
    """Turn a window's turns into observations. `z` gives a turn's normalised prosody."""
    held = floor_turns(turns)
    formal = known_roles(metadata)
    return TurnSequence(
        person=np.array([turn.person for turn in held], np.int64),
        seconds=np.array([turn.floor_frames for turn in held]) / FRAME_RATE,
        z=np.array([z(turn) for turn in held]).reshape(-1, len(MEASURES)).clip(-MAX_Z, MAX_Z),
        formal=np.array([formal.get(turn.person, NO_FORMAL_ROLE) for turn in held], np.int64),
    )
