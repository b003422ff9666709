"""Puts all of a recording's tracks on one clock.

Shared sound joins tracks into groups. The groups are then placed by turn-taking, with what the
files state, or else starting or stopping together, as the likely answers.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from srr.alignment.lag import IN_STEP, Clock, Lag, measure_lag
from srr.alignment.levels import Levels, smoothed, sounding, speaking
from srr.alignment.turn_taking import RATE, STATED, SURE, Hint, estimate_start
from srr.clock import FRAME_RATE
from srr.frames import Bools, Floats

_NEAR = 0.02  # seconds, within which files are taken to have started together
_ECHO = 0.5  # seconds that a call's sound may take to come back
_SAME_LENGTH = 0.5  # seconds
_OWN_VOICE = 20  # dB under a track's loudest speech, from where a sound is someone else's
_AUDIBLE = 4  # dB above the noise
_QUIET = 80  # half decibels under the loudest speech: a louder track may hide a voice in noise
_FEW_WORDS = 2 * RATE


type Links = dict[tuple[int, int], Lag]
"""The lag of the second track against the first, for pairs that share sound."""
type _Group = dict[int, Clock]


@dataclass(frozen=True, slots=True)
class Envelope:
    """A track's levels, and what its file says of when it starts."""

    levels: Levels
    microphones: Sequence[int | None] = (None,)
    """The channel of each, or None where its channels are one microphone."""
    stated: tuple[str, float] | None = None
    """A clock's name, and the second on it."""
    tagged: datetime | None = None
    """A time that may be the start, or only the export's."""

    @property
    def seconds(self) -> float:
        return len(self.levels) / FRAME_RATE

    @property
    def span(self) -> tuple[float, float]:
        """The seconds of its first and its last sound."""
        sounds = sounding(self.levels)
        return int(sounds.argmax()) / FRAME_RATE, self.seconds - int(
            sounds[::-1].argmax()
        ) / FRAME_RATE


class Placement(NamedTuple):
    """A track's place on the common clock."""

    clock: Clock
    reason: str
    """What placed it. Empty if its start is in doubt."""


def link(tracks: Sequence[Envelope]) -> Links:
    """Compare the tracks, but for pairs that good links already join."""
    links: Links = {}
    room = list(range(len(tracks)))
    for a, b in combinations(sorted(room, key=lambda i: -tracks[i].seconds), 2):
        if room[a] != room[b] and (lag := measure_lag(tracks[a].levels, tracks[b].levels)):
            links[a, b] = lag
            if lag.is_mutual and lag.support >= 0.8 and not lag.jumps:
                room = [room[a] if x == room[b] else x for x in room]
    return links


def place(tracks: Sequence[Envelope], links: Links, exact: Collection[int]) -> list[Placement]:
    """Each track's clock. A short lag that goes one way is an echo, unless a track is `exact`."""
    groups: list[_Group] = [{index: Clock()} for index in range(len(tracks))]
    for (a, b), lag in sorted(links.items(), key=lambda x: (-x[1].is_mutual, -x[1].support)):
        ours, theirs = (next(group for group in groups if i in group) for i in (a, b))
        if ours is not theirs:
            is_near = max(abs(lag.clock.at(x) - x) for x in (0, tracks[b].seconds)) < _NEAR
            is_echo = not lag.is_mutual and abs(lag.clock.start) < _ECHO
            clock = lag.clock
            if (is_near or is_echo) and a not in exact and b not in exact:
                clock = Clock(0, 0 if is_near else clock.drift)
            ours |= _moved(theirs, theirs[b].inverse().on(clock.on(ours[a])))
            groups.remove(theirs)
    reasons = {i: "sound" for group in groups if len(group) > 1 for i in group}
    voices = [speaking(smoothed(track.levels), _OWN_VOICE, _AUDIBLE) for track in tracks]
    placed, *rest = sorted(groups, key=lambda group: -_backing(group, tracks, voices))
    reasons = dict.fromkeys(placed, "turn-taking") | reasons
    while rest:
        others = _speech(placed, voices)
        owns = [_speech(group, voices) for group in rest]
        hints = [list(_hints(tracks, placed, group)) for group in rest]
        estimates = [estimate_start(others, *pair) for pair in zip(owns, hints, strict=True)]
        best = max(range(len(rest)), key=lambda i: estimates[i].probability)
        start, probability, reason = estimates[best]
        if probability < SURE:
            usual = max(np.median(tracks[index].levels) for index in rest[best])
            is_quiet = usual < max(int(track.levels.max()) for track in tracks) - _QUIET
            reason = "silence" if is_quiet and np.nansum(owns[best]) < _FEW_WORDS else ""
        first = min(clock.start for clock in placed.values())
        shift = first + start - min(clock.start for clock in rest[best].values())
        reasons |= dict.fromkeys(rest[best], reason)
        placed |= _moved(rest.pop(best), Clock(shift))
    return [Placement(placed[index], reasons[index]) for index in range(len(tracks))]


def in_step(
    clocks: Sequence[Clock], seconds: Sequence[float], used: Collection[int]
) -> list[Clock]:
    """The clocks in the time of the first used track. Those that are in step become the same."""
    order = sorted(range(len(clocks)), key=lambda i: (i not in used, clocks[i].start))
    origin, result = clocks[order[0]].inverse(), {order[0]: Clock()}
    for index in order[1:]:
        own = clocks[index].on(origin)
        ends = 0, seconds[index]
        alike = (
            x for x in result.values() if all(abs(x.at(s) - own.at(s)) < IN_STEP for s in ends)
        )
        result[index] = next(alike, own)
    return [result[index] for index in range(len(clocks))]


def _backing(group: _Group, tracks: Sequence[Envelope], voices: Sequence[Bools]) -> float:
    """The seconds of the tracks with speech that are in a group, or as long as one in it."""
    return sum(
        track.seconds
        for track, voice in zip(tracks, voices, strict=True)
        if voice.any() and any(abs(track.seconds - tracks[i].seconds) < _SAME_LENGTH for i in group)
    ) * any(voices[i].any() for i in group)


def _moved(group: _Group, base: Clock) -> _Group:
    return {index: clock.on(base) for index, clock in group.items()}


def _speech(group: _Group, voices: Sequence[Bools]) -> Floats:
    """Whether anyone in the group speaks, from its first start on. NaN where nobody is recorded."""
    first = min(clock.start for clock in group.values())
    places = {
        index: np.rint(
            (clock.at(0) - first) * RATE + np.arange(len(voices[index])) / (1 + clock.drift)
        )
        for index, clock in group.items()
    }
    speech = np.full(int(max(at.max(initial=0) for at in places.values())) + 1, np.nan)
    for index, at in places.items():
        np.fmax.at(speech, at.astype(int), voices[index].astype(float))
    return speech


def _hints(tracks: Sequence[Envelope], placed: _Group, group: _Group) -> Iterator[Hint]:
    """The likely starts of a group, in seconds after the first of those that are placed."""
    origin = min(x.start for x in placed.values()) - min(x.start for x in group.values())
    pairs = len(placed) * len(group)
    for (a, ours), (b, theirs) in product(placed.items(), group.items()):
        one, other, together = tracks[a], tracks[b], ours.start - theirs.start - origin
        if one.stated and other.stated and one.stated[0] == other.stated[0]:
            yield Hint(together + other.stated[1] - one.stated[1], 100 * STATED, "its recorder")
        elif abs(one.seconds - other.seconds) < _SAME_LENGTH:
            yield Hint(together, STATED, "length")
        else:
            yield Hint(together, 1 / pairs, "turn-taking")
            yield Hint(together + one.seconds - other.seconds, 0.3 / pairs, "turn-taking")
            if one.tagged and other.tagged:
                yield Hint(
                    together + (other.tagged - one.tagged).total_seconds(), 1 / pairs, "its date"
                )
