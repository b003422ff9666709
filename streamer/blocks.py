"""The pieces in which a meeting arrives."""

from dataclasses import dataclass

from srr.events import Notice
from srr.frames import Samples


@dataclass(frozen=True, slots=True)
class Gap:
    """A stretch in which nobody was heard, too long to hand over as samples."""

    samples: int


@dataclass(frozen=True, slots=True)
class Arrival:
    """Someone is on this channel from here on: a new one, or theirs again after a `Departure`."""

    channel: int
    name: str = ""


@dataclass(frozen=True, slots=True)
class Departure:
    """The person on this channel has gone. The channel stays in the samples."""

    channel: int


Block = Samples | Gap | Notice | Arrival | Departure
"""The next piece of a meeting. A notice is given its time when it is recorded."""
