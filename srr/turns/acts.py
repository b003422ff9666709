"""What each person does in the talk: holds the floor, takes it, hands it on, breaks a lull."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srr.clock import FRAME_RATE, to_frames
from srr.frames import Bools, Floats

GRID = to_frames(2)
"""Pieces are also cut at every multiple of this, so that none is long."""
REMARK = to_frames(1)
"""A shorter turn is a remark."""
LULL = to_frames(2.5)
CONTEXT = to_frames(50)
"""The talk before a piece that tells how busy it was, and whether one voice filled it."""


class Act(IntEnum):
    """The first six are measured in seconds, and the rest are counted."""

    ELAPSED = 0
    """Anyone at all is listened to."""
    HEARD = 1
    SPEAKS = 2
    HOLDS = 3
    """Speaks, and nobody who started earlier still does."""
    FILLS = 4
    """Speaks when there has been little talk."""
    INTERJECTS = 5
    """Speaks when someone else has had most of the talk."""
    STARTS = 6
    REMARKS = 7
    MURMURS = 8
    """Says something wholly inside another's turn."""
    TAKES = 9
    """Takes the floor from someone else, with more than a remark."""
    GIVES = 10
    RESUMES = 11
    """Goes on after a pause of their own."""
    BREAKS_LULL = 12
    DRAWS_REMARK = 13


@dataclass(frozen=True, slots=True)
class Acts:
    """A stretch of the meeting, in pieces within which nobody starts or stops speaking."""

    edges: NDArray[np.int64]
    """The frames between which the pieces lie."""
    amounts: Floats
    """Shaped (pieces, acts, people)."""
    turn_start: NDArray[np.int64]
    """Shaped (pieces, people): where they speak, the frame at which that turn began."""

    def total(self, weights: Floats | Bools) -> Floats:
        """The weighted sums over the pieces, shaped (..., acts, people)."""
        sums = weights.astype(np.float64) @ self.amounts.reshape(len(self.amounts), -1)
        return sums.reshape(*weights.shape[:-1], *self.amounts.shape[1:])


def find_acts(start: int, speech: Bools, heard: Bools, cuts: Sequence[int] = ()) -> Acts:
    """The acts in the frames from `start` on. A piece also ends at each of `cuts`.

    Nothing here depends on the order of the people, or on anyone who stays silent.
    """
    count, people = speech.shape
    changes = np.flatnonzero((speech[1:] != speech[:-1]) | (heard[1:] != heard[:-1])) // people + 1
    given = [0, count, *(min(max(cut - start, 0), count) for cut in cuts)]
    is_edge = np.zeros(count + 1, bool)
    is_edge[changes] = is_edge[given] = is_edge[-start % GRID :: GRID] = True
    edges = np.flatnonzero(is_edge)
    first, last = edges[:-1, None], edges[1:, None]
    # Each person's column is contiguous: numpy is slow along an axis as short as the people.
    on, heard = (np.asfortranarray(x.take(edges[:-1], axis=0)) for x in (speech, heard))
    elapsed = (last - first) * heard.any(axis=1, keepdims=True)

    starts, stops = on.copy("F"), on.copy("F")
    starts[1:] &= ~on[:-1]
    stops[:-1] &= ~on[1:]
    turn_start = np.maximum.accumulate(np.where(starts, first, 0))
    turn_end = np.minimum.accumulate(np.where(stops, last, count)[::-1])[::-1]
    remark = turn_end - turn_start < REMARK
    holds = on & (turn_start == np.where(on, turn_start, count).min(axis=1, keepdims=True))
    held_until = (turn_end * holds).max(axis=1, keepdims=True)

    sounding = on.any(axis=1)
    held_before = _latest(holds, sounding)
    clock = elapsed.cumsum(axis=0) - elapsed
    pause = clock - _latest(clock + elapsed, sounding)

    leads = holds & ~remark
    led_before = _latest(leads, leads.any(axis=1))
    takes = leads & ~led_before

    spoken = np.cumsum(on * elapsed, axis=0) - on * elapsed
    context = np.searchsorted(edges, edges[:-1] - CONTEXT)
    lately = spoken - spoken.T.take(context, axis=1).T
    talk = lately.sum(axis=1, keepdims=True)
    dominates = lately > 0.7 * talk + REMARK
    sparse = talk < 0.55 * (clock - clock[context])

    seconds = elapsed / FRAME_RATE
    speaks = on * seconds
    amounts = {
        Act.ELAPSED: np.broadcast_to(seconds, on.shape),
        Act.HEARD: seconds * heard,
        Act.SPEAKS: speaks,
        Act.HOLDS: speaks * holds,
        Act.FILLS: speaks * sparse,
        Act.INTERJECTS: speaks * _another(dominates),
        Act.STARTS: starts,
        Act.REMARKS: starts & remark,
        Act.MURMURS: starts & ~holds & (turn_end <= held_until),
        Act.TAKES: takes,
        Act.GIVES: led_before & _another(takes),
        Act.RESUMES: starts & held_before,
        Act.BREAKS_LULL: starts & (pause > LULL),
        Act.DRAWS_REMARK: held_before & _another(starts & remark),
    }
    stacked = np.array([amounts[act].T for act in Act], np.float64).transpose(2, 0, 1)
    return Acts(edges + start, stacked, turn_start + start)


def _latest(rows: NDArray[Any], counts: Bools) -> NDArray[Any]:
    """For each row, the latest one before it that counts; zeros until there is one."""
    index = np.maximum.accumulate(np.arange(1, len(rows) + 1) * counts)
    blank = np.zeros_like(rows[:1])
    latest: NDArray[Any] = np.concatenate([blank, rows]).T.take(np.append(0, index[:-1]), axis=1).T
    return latest


def _another(does: Bools) -> Bools:
    """Someone other than this person does it."""
    another: Bools = does.sum(axis=1, keepdims=True) > does
    return another
