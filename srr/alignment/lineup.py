"""The whole measurement of several tracks: their microphones, their clocks, and which to use."""

from collections.abc import Callable, Collection, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from srr.alignment.lag import Clock
from srr.alignment.levels import levels, own_share, smoothed, sounding
from srr.alignment.placing import Envelope, in_step, link, place
from srr.alignment.survey import OWN_VOICE, Unused, survey
from srr.frames import Samples

_LISTEN = 300  # seconds that are compared at least, since a mix may open with music
_BRIEF, _SHORT = 15, 120  # seconds: a clip whatever it holds, and a clip if it fits nowhere


@dataclass(frozen=True, slots=True)
class Microphone:
    """A track's channel, or with None its channels mixed, and what was found of it."""

    track: int
    channel: int | None
    clock: Clock = Clock()  # noqa: RUF009
    placed_by: str = ""
    """Empty if its start is in doubt."""
    left_out: Unused | None = None
    jumps_against: int | None = None
    """A track with which it shares sound, but not at one lag throughout."""


type Read = Callable[[Sequence[Microphone], float], Generator[Samples]]
"""Gives these microphones side by side on their clocks, from a second on."""


def hear(blocks: Iterable[Samples], channels: int) -> Envelope:
    """A whole track's envelope. A stereo track is two microphones if each side has a voice."""
    loudest, sides = [np.zeros(0, np.uint8)], [smoothed(np.zeros((0, 2), np.uint8))]
    for block in blocks:
        loudest.append((found := levels(block)).max(axis=1))
        if channels == 2:
            sides.append(smoothed(found))
    pair = np.concatenate(sides).T
    is_pair = min(own_share(pair[0], pair[1:]), own_share(pair[1], pair[:1])) >= OWN_VOICE
    microphones = range(channels) if is_pair or channels > 2 else (None,)
    return Envelope(np.concatenate(loudest), microphones)


def line_up(
    tracks: Sequence[Envelope], read: Read, ranks: Sequence[int], suspects: Collection[int]
) -> list[Microphone]:
    """Every track's microphones. Of copies the lowest rank stays; for `suspects` see `survey`."""
    links = link(tracks)
    places = place(tracks, links, exact=range(len(tracks)))
    sounds = sounding(np.array([track.levels.max(initial=0) for track in tracks]))
    short = min(_SHORT, max(track.seconds for track in tracks) / 4)
    found = []
    for index, (track, (clock, reason)) in enumerate(zip(tracks, places, strict=True)):
        fits = reason == "sound" or (reason not in ("", "silence") and track.seconds >= _BRIEF)
        is_clip = track.seconds < short and not fits and not track.stated
        unused = Unused.EMPTY if not sounds[index] else Unused.CLIP if is_clip else None
        found += [Microphone(index, x, clock, reason, unused) for x in track.microphones]
    if not (live := [microphone for microphone in found if not microphone.left_out]):
        return found

    ends = [microphone.clock.at(tracks[microphone.track].seconds) for microphone in live]
    keys = [
        (end < max(ends) - _BRIEF, x.channel is not None, ranks[x.track])
        for x, end in zip(live, ends, strict=True)
    ]
    with closing(read(live, min(microphone.clock.start for microphone in live))) as blocks:
        verdicts = survey(
            blocks,
            sorted(range(len(live)), key=keys.__getitem__),
            suspects=[column for column, x in enumerate(live) if x.track in suspects],
            at_least=_LISTEN,
        )
    reasons = {live[column]: reason for column, reason in verdicts.items()}
    found = [replace(x, left_out=reasons.get(x, x.left_out)) for x in found]

    used = {x.track for x in found if not x.left_out} or {0}
    exact = {x.track for x in found if x.left_out in (Unused.MIX, Unused.COPY)} - used
    places = place(tracks, links, exact)
    clocks = in_step([clock for clock, _ in places], [track.seconds for track in tracks], used)
    jumps = {b: a for (a, b), lag in links.items() if lag.jumps and {a, b} <= used}
    return [
        replace(x, clock=clocks[i], placed_by=places[i].reason, jumps_against=jumps.get(i))
        for x in found
        for i in [x.track]
    ]
