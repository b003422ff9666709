"""A turn, as Valente and Vinciarelli (2011) define it."""

from dataclasses import dataclass, field

from srr.frames import Floats

MAX_PAUSE = 30
"""Frames: a longer pause ends a turn."""


@dataclass(frozen=True, slots=True)
class Turn:
    """One person's speech with no pause over 300 ms. Times are frames, and `end` is exclusive.

    Whoever started first holds the floor through an overlap:

        A  ██████████████        A holds the floor throughout
        B     ░░    ░░░░██████   a back-channel, then a turn that gets the floor when A stops
    """

    person: int
    start: int
    end: int
    floor_start: int
    """When they got the floor; `end` if they never did."""
    overlap: bool
    """Someone else was speaking when it started."""
    prosody: Floats
    """One value for each of `MEASURES`; NaN where unknown."""
    z: Floats
    """The same against the speaker's own turns so far; NaN where unknown."""
    open: dict[int, int] = field(default_factory=dict)
    """The first frame of each turn that was still going on when this one ended, by person."""

    @property
    def floor_frames(self) -> int:
        return self.end - self.floor_start
