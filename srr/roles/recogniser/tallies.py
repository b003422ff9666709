"""Everyone's acts, summed over several time scales that end now."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from srr.clock import FRAME_RATE, to_frames, to_seconds
from srr.frames import Floats
from srr.turns.acts import Act, find_acts
from srr.turns.baseline import mean_since
from srr.turns.window import Window

_FADE = ([20, 24, 30, 46], [1, 0.5, 0.25, 0])
"""Seconds ago, and their weight in the moment: the share of labelled clips that reach so far."""
_MOMENT = 27.25
"""The seconds under that curve."""
_USUAL_CLIP = 22.0
_LATELY = 80.0
_FIVE_MINUTES = to_frames(300)


@dataclass(frozen=True, slots=True)
class Tallies:
    """Each is shaped (acts, people) unless it says otherwise, after any axes of a batch."""

    moment: Floats
    """What the role is about: the last 20 s or so, within the window."""
    latest: Floats
    """The last 20 s."""
    outset: Floats
    """The moment's first 6 s."""
    before: Floats
    """The 30 s before it."""
    minute: Floats
    lately: Floats
    """Fading over 80 s."""
    five_minutes: Floats
    meeting: Floats
    opening: Floats
    told: Floats
    """Three that evidence quotes, just as heard: up to 30 s of the window, one minute, and five."""
    longest: Floats
    """Shaped (people,): seconds of their longest turn in the moment."""
    voice: Floats
    """Shaped (people, measures): prosody against their usual, NaN where unknown."""

    @classmethod
    def stack(cls, many: Sequence[Tallies]) -> Tallies:
        return cls(*(np.array([getattr(one, f.name) for one in many]) for f in fields(cls)))


def tally(window: Window, *, whole: bool) -> Tallies:
    """With `whole`, the moment is the window itself."""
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
    voice = mean_since(window.turns, window.people, since)
    quoted = acts.total(ago < np.array([[told], [60], [300]]))
    return Tallies(*sums, quoted, longest / FRAME_RATE, voice)  # type: ignore[call-arg]
