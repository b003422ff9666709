"""The pieces in which a meeting arrives."""

from dataclasses import dataclass

from srr.events import Notice
from srr.frames import Frames, Samples


@dataclass(frozen=True, slots=True)
class Gap:
    """A stretch in which nobody was heard, too long to hand over as samples."""

    samples: int


Block = Samples | Frames | Gap | Notice
"""The next piece of a meeting. A notice is given its time when it is recorded."""
