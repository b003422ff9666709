"""Gives a front end's speakers to the members of the roster."""

import numpy as np

from srr.events import OTHER_VOICES
from srr.frames import Frames, Mic
from srr.roster import Roster

NEVER = np.iinfo(np.int64).max


class Attribution:
    """Turns frames with a column for each speaker into frames with one for each roster member.

    Nothing is let through of someone who is left out, or from outside their time in the meeting.
    """

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self.stays: dict[str, tuple[int, int]] = {}
        """The frames at which members last joined and left, unless they have always been here."""

    def first_unknown(self, frames: Frames) -> tuple[int, bool] | None:
        """The first row that has a voice with no member, and whether that is "Other voices"."""
        known = len(self._roster.speakers)
        found = []
        if frames.people > known and (here := frames.mic[:, known:] != Mic.ABSENT).any():
            found.append((int(here.any(axis=1).argmax()), False))
        if known == len(self._roster.members) and frames.others.any():
            found.append((int(frames.others.argmax()), True))
        return min(found, default=None)

    def __call__(self, frames: Frames, start: int) -> Frames:
        """The members' frames, for speakers' frames from the meeting's frame `start` on."""
        roster = self._roster
        ids, speakers = [person.id for person in roster.members], roster.speakers
        frames = frames.widened(len(speakers), Mic.UNHEARD)
        if OTHER_VOICES in ids:
            frames = Frames.beside([_other_voices(frames), frames])
            frames = frames.columns([[OTHER_VOICES, *speakers].index(id) for id in ids])
        elif roster.merged or frames.people > len(ids):
            frames = frames.columns(range(len(ids)))
        for id, into in roster.merged.items():
            frames.merge(ids.index(id), ids.index(into))
        if roster.excluded:
            out = np.array([id in roster.excluded and id not in roster.merged for id in ids])
            frames = frames.without(out, Mic.EXCLUDED)
        if self.stays:
            joined, left = np.array([self.stays.get(id, (0, NEVER)) for id in ids]).T
            frame = np.arange(start, start + len(frames))[:, None]
            frames = frames.without((frame < joined) | (frame >= left), Mic.ABSENT)
        return frames


def _other_voices(frames: Frames) -> Frames:
    """`others` as a speaker of its own, who is heard while any microphone is."""
    column = Frames.silent(len(frames), 1)
    column.speech[:, 0] = frames.others
    column.mic[~(frames.heard.any(axis=1) | frames.others)] = Mic.UNHEARD
    return column
