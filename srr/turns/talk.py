"""Talk statistics: shares, silences, monologues, overlaps, and who follows whom."""

import math
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np
from numpy.typing import ArrayLike

from srr import events
from srr.clock import to_frames, to_seconds
from srr.frames import Floats, Frames
from srr.turns.baseline import SpeakerBaseline, mean_since
from srr.turns.prosody import MEASURES
from srr.turns.turn import Turn
from srr.turns.window import Window

TAKES_THE_FLOOR = to_frames(1)
"""A shorter time on the floor is a remark: it ends no monologue and follows nobody."""
MONOLOGUE_PAUSE = to_frames(5)
"""A longer pause ends a monologue."""
_PITCH_LOUDNESS_PACE = [MEASURES.index(m) for m in ("f0_median", "energy_mean", "speech_rate")]


@dataclass(frozen=True, slots=True)
class _Monologue:
    person: int
    start: int
    end: int


def talk_shares(spoken: ArrayLike) -> Floats:
    """Each person's part of all speech, overlaps included, from how long each spoke."""
    time = np.asarray(spoken, np.float64)
    return np.asarray(time / (time.sum() or 1))


class TalkTally:
    """The running counts behind a meeting's talk statistics, in frames."""

    def __init__(self, people: int) -> None:
        self._spoken, self._silent, self._longest, self._overlaps = np.zeros((4, people), np.int64)
        self._monologue: _Monologue | None = None
        self._baselines = [SpeakerBaseline() for _ in range(people)]

    def widen(self, people: int) -> None:
        more = people - len(self._baselines)
        self._baselines += [SpeakerBaseline() for _ in range(more)]
        counts = np.array([self._spoken, self._silent, self._longest, self._overlaps])
        counts = np.pad(counts, ((0, 0), (0, more)))
        self._spoken, self._silent, self._longest, self._overlaps = counts

    def merge(self, person: int, into: int) -> None:
        """Make one person's counts part of another's."""
        both = [person, into]
        self._spoken[both] = 0, self._spoken[both].sum()
        self._overlaps[both] = 0, self._overlaps[both].sum()
        self._longest[both] = 0, self._longest[both].max()
        self._silent[both] = 0, self._silent[both].min()
        if self._monologue and self._monologue.person == person:
            self._monologue = replace(self._monologue, person=into)

    def note_frames(self, frames: Frames) -> None:
        self._spoken += frames.speech.sum(axis=0)
        yet_to_speak = np.logical_or.accumulate(frames.speech[::-1], axis=0)[::-1]
        self._silent[frames.speech.any(axis=0)] = 0
        self._silent += (frames.heard & ~yet_to_speak).sum(axis=0)

    def note_prosody(self, person: int, prosody: Floats, frames: int) -> None:
        """Turns count by their length, as in a window, or murmurs would make all talk seem loud."""
        self._baselines[person].learn(prosody, frames)

    def note_turn(self, turn: Turn) -> tuple[int | None, int]:
        """Count an ended turn. Returns whom it took the floor from, and its monologue's frames."""
        before, held = self._monologue, _after(self._monologue, turn)
        self._overlaps[turn.person] += turn.overlap
        self.note_prosody(turn.person, turn.prosody, turn.end - turn.start)
        if held is None or held is before:
            return None, 0
        self._monologue, length = held, held.end - held.start
        self._longest[held.person] = max(int(self._longest[held.person]), length)
        return before.person if before and before.person != held.person else None, length

    def talk(self, window: Window) -> list[events.Talk]:
        """Everyone's statistics at the window's end, open turns included."""
        overlaps, held = self._overlaps.copy(), self._monologue
        for turn in window.open:
            overlaps[turn.person] += turn.overlap
            held = _after(held, turn)
        holding = np.zeros(window.people, np.int64)
        if held and window.end - held.end <= MONOLOGUE_PAUSE:
            holding[held.person] = held.end - held.start
        share, overall = talk_shares(window.spoken), talk_shares(self._spoken)
        lately = mean_since(window.turns, window.people, window.start, attrgetter("prosody"))
        z = np.array([*map(SpeakerBaseline.z, self._baselines, lately, strict=True)])[
            :, _PITCH_LOUDNESS_PACE
        ]
        manner = [[None if math.isnan(v) else v for v in row] for row in z.round(2).tolist()]
        return [
            events.Talk(
                share=round(float(share[person]), 4),
                share_overall=round(float(overall[person]), 4),
                seconds=to_seconds(int(self._spoken[person])),
                silent_for=to_seconds(int(self._silent[person])),
                monologue=to_seconds(int(holding[person])),
                longest_monologue=to_seconds(int(max(self._longest[person], holding[person]))),
                overlaps=int(overlaps[person]),
                pitch=pitch,
                loudness=loudness,
                pace=pace,
            )
            for person, (pitch, loudness, pace) in enumerate(manner)
        ]


def _after(monologue: _Monologue | None, turn: Turn) -> _Monologue | None:
    """The latest monologue once this turn has been spoken."""
    goes_on = monologue and turn.floor_start - monologue.end <= MONOLOGUE_PAUSE
    if monologue and goes_on and monologue.person == turn.person and turn.floor_frames:
        return replace(monologue, end=turn.end)
    if turn.floor_frames >= TAKES_THE_FLOOR:
        return _Monologue(turn.person, turn.floor_start, turn.end)
    return monologue
