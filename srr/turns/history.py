"""Running summaries of the whole meeting, in constant memory."""

import numpy as np

from srr.clock import to_frames
from srr.frames import Floats, Frames
from srr.turns.acts import GRID, Act, Acts, find_acts

OPENING = 60.0
"""Seconds of talk over which the opening fades to 1/e. Silence uses none of it up."""
MEMORY = 1800.0
"""Seconds of listening over which both sums fade to 1/e, so that the chair can change hands."""
_STEP = 30 * GRID
_AFTER = to_frames(10)


class History:
    """Everyone's acts, summed over the whole meeting and over its opening.

    The sums move on a minute at a time, on the meeting's own clock, so they do not depend on how
    the frames arrive. Each minute is read with the talk on either side of it:

        ... summed ─────────────┤ until
                    ├─ before ──┼── next ───┼ after ┤    the frames held
    """

    def __init__(self, people: int) -> None:
        self._sums = np.zeros((2, len(Act), people))
        self._until = 0
        self._held = np.zeros((2, 2 * _STEP + _AFTER, people), bool)  # speech, and being heard

    def widen(self, people: int) -> None:
        more = (0, 0), (0, 0), (0, people - self._sums.shape[2])
        self._sums, self._held = np.pad(self._sums, more), np.pad(self._held, more)

    def merge(self, person: int, into: int) -> None:
        """Add one person's acts to another's. Time that both were heard counts once."""
        sums, clocks = self._sums, [Act.ELAPSED, Act.HEARD]
        longer = sums[:, clocks][..., [person, into]].max(axis=-1)
        sums[..., into] += sums[..., person]
        sums[:, clocks, into] = longer
        self._held[..., into] |= self._held[..., person]
        sums[..., person] = self._held[..., person] = 0

    def note(self, start: int, frames: Frames) -> None:
        """Take in the frames from `start` on."""
        new = np.array([frames.speech, frames.heard])
        at = start - self._until + _STEP
        while (room := self._held.shape[1] - at) <= new.shape[1]:
            self._held[:, at:], new = new[:, :room], new[:, room:]
            if frames.people:
                acts = find_acts(self._until - _STEP, *self._held)
                self._sums = self.sums(acts, self._until + _STEP)
            self._until += _STEP
            self._held[:, :-_STEP] = self._held[:, _STEP:]
            at = _STEP + _AFTER
        self._held[:, at : at + new.shape[1]] = new

    def sums(self, latest: Acts, end: int) -> Floats:
        """The whole meeting and its opening up to `end`, shaped (2, acts, people).

        `latest` must cover the last two minutes.
        """
        first = latest.edges[:-1]
        new = (first >= self._until) & (first < end)
        talk = latest.amounts[:, Act.SPEAKS].sum(axis=1) * new
        opening = np.exp(-(self._sums[0, Act.SPEAKS].sum() + talk.cumsum()) / OPENING)
        fading = latest.amounts[:, Act.ELAPSED, 0] * new / MEMORY
        kept = new * np.exp(fading.cumsum() - fading.sum())
        sums: Floats = self._sums * np.exp(-fading.sum())
        return sums + latest.total(np.array([kept, kept * opening]))
