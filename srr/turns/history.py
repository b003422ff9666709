"""Running summaries of the whole meeting, in constant memory."""

from collections.abc import Sequence

import numpy as np

from srr.frames import Frames
from srr.turns.turn import Turn


class History:
    """What role models may know of the meeting before their window."""

    def __init__(self, people: int) -> None:
        self.spoken = np.zeros(people, np.int64)

    def note(self, start: int, frames: Frames, ended: Sequence[Turn]) -> None:
        """Take in the frames from `start` on, and the turns that ended in them.

        The meeting arrives in pieces of any size, and no summary may depend on where they are cut.
        """
        self.spoken += frames.speech.sum(axis=0)
