"""Each person's turn-taking acts, counted over several time scales that end now."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from srr.clock import FRAME_RATE, to_frames, to_seconds
from srr.frames import Bools, Floats, Mic
from srr.turns.acts import Act, find_acts
from srr.turns.baseline import mean_since
from srr.turns.window import Window

_FADE = ([20, 24, 30, 46], [1, 0.5, 0.25, 0])
"""Seconds ago, and their weight in the moment: the share of labelled clips that reach back so far.
"""
_MOMENT = 27.25
"""The area under `_FADE`, in seconds."""
_USUAL_CLIP = 22.0
_LATELY = 80.0
_FIVE_MINUTES = to_frames(300)


@dataclass(frozen=True, slots=True)
class ActCounts:
    """Weighted sums of acts, in seconds or counts as `Act` says.

    Each is shaped (..., acts, people) unless it says otherwise.
    """

    moment: Floats
    """The stretch that a role describes: the last 20 s, fading out by 46 s."""
    latest: Floats
    """The last 20 s."""
    outset: Floats
    """The moment's first 6 s."""
    before: Floats
    """The 30 s before the moment."""
    minute: Floats
    lately: Floats
    """The past, decaying with a time constant of 80 s."""
    five_minutes: Floats
    meeting: Floats
    opening: Floats
    quoted: Floats
    """Unweighted sums that evidence quotes, shaped (3, acts, people): 30 s, 60 s and 300 s."""
    longest: Floats
    """The longest turn in the moment, in seconds, shaped (people,)."""
    prosody: Floats
    """Z-scores against the speaker baseline, shaped (people, measures); NaN where unknown."""
    missing: Floats
    """For someone in the room who is not heard now, the share of five minutes that this has lasted.

    Shaped (people,), and 0 for everyone else.
    """

    @classmethod
    def stack(cls, many: Sequence[ActCounts]) -> ActCounts:
        return cls(*(np.array([getattr(one, f.name) for one in many]) for f in fields(cls)))


def count_acts(window: Window, *, whole: bool) -> ActCounts:
    """Count the acts up to the window's end. With `whole`, the moment is the whole window."""
    length = to_seconds(window.end - window.start)
    span, told = (length, length) if whole else (min(length, _USUAL_CLIP), min(length, 30))
    recent = window.recent[-_FIVE_MINUTES:]
    cuts = [window.end - to_frames(ago) for ago in (20, span - 6, span, told, length, 60)]
    acts = find_acts(window.end - len(recent), recent.speech, recent.heard, cuts)

    ago = (window.end - (acts.edges[:-1] + acts.edges[1:]) / 2) / FRAME_RATE
    moment = (ago < length) * (1.0 if whole else np.interp(ago, *_FADE))
    weights = [
        moment,
        ago < min(length, 20),
        (span - 6 < ago) & (ago < span),
        (span < ago) & (ago < span + 30),
        ago < 60,
        np.exp(-ago / _LATELY),
        np.ones_like(ago),
    ]
    sums = np.concatenate([acts.total(np.array(weights)), window.history.sums(acts, window.end)])

    # Time in which someone was not heard is taken to be like the rest, and so is the part of
    # the moment that a short window cuts off.
    full = sums[:, Act.ELAPSED].copy()
    full[0], full[1] = length if whole else _MOMENT, 20
    sums *= np.minimum(full / np.maximum(sums[:, Act.HEARD], 1e-3), 2.5)[:, None]
    sums[:, Act.ELAPSED] = full

    since = window.end - to_frames(told)
    lasted = acts.edges[1:, None] - np.maximum(acts.turn_start, since)
    longest = (lasted * (acts.amounts[:, Act.SPEAKS] > 0) * moment[:, None]).max(axis=0, initial=0)
    prosody = mean_since(window.turns, window.people, since)
    quoted = acts.total(ago < np.array([[told], [60], [300]]))
    missing = _missing(window, quoted[-1], has_spoken=sums[-2, Act.SPEAKS] > 0)
    return ActCounts(*sums, quoted, longest / FRAME_RATE, prosody, missing)  # type: ignore[call-arg]


def _missing(window: Window, five_minutes: Floats, *, has_spoken: Bools) -> Floats:
    """An unheard channel on which nobody has ever spoken is taken to be unused."""
    now = window.recent[-1:]
    lost = ~now.heard[0] & (now.mic[0] != Mic.ABSENT) & has_spoken
    heard = five_minutes[Act.HEARD] / np.maximum(five_minutes[Act.ELAPSED], 1e-3)
    return np.where(lost | (now.mic[0] == Mic.EXCLUDED), 1 - heard, 0)
