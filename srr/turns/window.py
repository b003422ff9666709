"""What is known of a meeting at one moment."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from srr.frames import Bools, Frames
from srr.turns.history import History
from srr.turns.turn import Turn


@dataclass(frozen=True, slots=True)
class Window:
    """The frames from `start` to `end`, and what came before. Good until the meeting moves on."""

    start: int
    end: int
    ended: tuple[Turn, ...]
    """The turns that ended in the window, in that order. Each keeps its true start."""
    open: tuple[Turn, ...]
    """The turns still going on, cut at `end`, with their prosody so far."""
    recent: Frames
    """The last five minutes up to `end`, or the window if that is longer, with pauses bridged."""
    history: History

    @property
    def people(self) -> int:
        return self.recent.people

    @property
    def turns(self) -> tuple[Turn, ...]:
        return self.ended + self.open

    @property
    def frames(self) -> Frames:
        return self.recent[len(self.recent) - (self.end - self.start) :]

    @property
    def spoken(self) -> NDArray[np.int64]:
        """Each person's frames of speech in the window."""
        return count_frames(self.frames.speech)

    @property
    def spoke(self) -> Bools:
        """Who spoke in the window."""
        return self.spoken > 0


def count_frames(flags: Bools) -> NDArray[np.int64]:
    """Each column's sum. Column by column is several times quicker than `sum(axis=0)`."""
    return np.array([np.count_nonzero(column) for column in flags.T], np.int64)
