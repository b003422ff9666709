"""The start and clock drift of one track against another, from the sound that they share.

Onsets in the two level envelopes are cross-correlated in windows spread over the recording. Each
window votes for a lag, and a line through the votes that agree gives the start and the drift.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from srr.alignment.levels import SPAN, Levels
from srr.clock import FRAME_RATE
from srr.frames import Bools, Floats, Samples

SEARCH = 660.0
"""Seconds by which a track may start before another, or end after it."""
IN_STEP = 0.012
"""Seconds. Tracks this close are in step: sound takes as long to cross a table."""
_MAX_DRIFT = 1200e-6
_WINDOW = 30 * FRAME_RATE  # at most: the drift within it stays near a frame
_WINDOWS = 24
_QUORUM = 3
_AGREE = 1.5  # frames
_JUMP = 15  # frames
_NEAR = 50  # frames, within which an echo is looked for
_CLEAR, _SURE = 4, 7  # standard deviations
_STEEPEST = 12  # half decibels in a frame, so that one loud onset does not outvote the rest


@dataclass(frozen=True, slots=True)
class Clock:
    """Where a track lies in time: its second `s` is second `start + s / (1 + drift)`."""

    start: float = 0.0
    drift: float = 0.0

    def at(self, second: float) -> float:
        return self.start + second / (1 + self.drift)

    def on(self, base: Clock) -> Clock:
        """This clock, which is measured against a track, in the time that `base` gives that."""
        return Clock(base.at(self.start), (1 + self.drift) * (1 + base.drift) - 1)

    def inverse(self) -> Clock:
        return Clock(-self.start * (1 + self.drift), 1 / (1 + self.drift) - 1)


@dataclass(frozen=True, slots=True)
class Lag:
    """A track's clock in the time of a reference track."""

    clock: Clock
    support: float
    """The share of the windows in their common time that agree, from 0 to 1."""
    jumps: bool
    """Other windows agree on another lag, as when one of the two was paused or cut."""
    is_mutual: bool
    """Each hears the other's speaker at this lag, as in one room. An echo or a mix goes one way."""


def measure_lag(reference: Levels, track: Levels) -> Lag | None:
    """Compare two envelopes, each shaped (frames,). None if they share no sound.

    Give the longer as `reference`. It needs some ten seconds of speech that both have heard.
    """
    reach = round(SEARCH * FRAME_RATE)
    windows = list(_windows(track))
    if len(windows) < _QUORUM or not reference.any():
        return None
    lags = -reach, max(len(reference) - len(track), 0) + reach
    votes = np.array([_best_lag(reference, track, window, *lags) for window in windows])
    times = np.array([(window.start + window.stop) / 2 for window in windows])
    agree = _on_one_line(times, votes)
    if agree.sum() < _QUORUM:
        # A short track has too little sound to share among windows, but can confirm a common start.
        whole = slice(0, len(track))
        if len(track) <= _WINDOW and abs(_best_lag(reference, track, whole, *lags)) < _AGREE:
            return Lag(Clock(), 0, jumps=False, is_mutual=False)
        return None
    first, slope = _fit(times[agree], votes[agree])
    there = first + times * (1 + slope)
    common = agree | ((there > 0) & (there < len(reference)))
    astray = common & (np.abs(times + votes - there) > _JUMP)
    jumps = _on_one_line(times[astray], votes[astray]).sum() >= _QUORUM
    ways = _each_way(reference, track, windows, first, slope)
    is_mutual = len(ways) == 2
    first += np.mean(ways) if is_mutual else 0  # the two ways' travel times cancel
    clock = Clock(float(first) / FRAME_RATE, 1 / (1 + float(slope)) - 1)
    return Lag(clock, float(agree.sum() / common.sum()), bool(jumps), is_mutual)


def measure_skew(reference: Levels, track: Levels, search: float) -> float | None:
    """The seconds to add to a track's times, or None unless one lag within `search` stands out.

    Both envelopes cover the same short time. A second or two of shared speech is often enough.
    """
    reach = round(search * FRAME_RATE)
    around, onsets = _onsets(reference, -reach, len(track) + reach), _onsets(track, 0, len(track))
    match, chance = correlate(around, onsets), np.sqrt(abs(correlate(around**2, onsets**2).mean()))
    return (_peak(match) - reach) / FRAME_RATE if match.max() > _SURE * chance + 1 else None


def correlate(long: Floats | Samples, short: Floats | Samples) -> Floats:
    """The sum of products at each place where `short` fits wholly inside `long`."""
    size = 1 << (len(long) - 1).bit_length()
    product = np.fft.rfft(long, size) * np.fft.rfft(short, size).conj()
    return np.fft.irfft(product, size)[: len(long) - len(short) + 1]


def _onsets(envelope: Levels, start: int, stop: int) -> Samples:
    """How the level changes into each of these frames, which may lie outside the track."""
    first, last = np.clip([start, stop], 2, max(len(envelope), 2))
    part = envelope[first - 2 : last].astype(np.float32)
    onsets = np.zeros(stop - start, np.float32)
    if last > first:
        onsets[first - start : last - start] = (part[2:] - part[:-2]).clip(-_STEEPEST, _STEEPEST)
    return onsets


def _windows(track: Levels) -> Iterator[slice]:
    """Stretches with like amounts of sound in them, which do not overlap."""
    seconds = track[: len(track) // FRAME_RATE * FRAME_RATE].reshape(-1, FRAME_RATE)
    lively = np.flatnonzero(np.ptp(seconds, axis=1) > _STEEPEST) * FRAME_RATE
    count = min(max(len(lively) // 8, 5), _WINDOWS, len(lively) // 2)
    for first, stop in pairwise(np.linspace(0, len(lively), count + 1).astype(int)):
        part = lively[first:stop]
        start = part[np.argmax(np.searchsorted(part, part + _WINDOW) - np.arange(len(part)))]
        yield slice(start, min(start + _WINDOW, part[-1] + FRAME_RATE))


def _best_lag(reference: Levels, track: Levels, window: slice, least: int, most: int) -> float:
    """The lag in frames at which the window best matches the reference."""
    least, most = max(least, -window.stop), min(most, len(reference) - window.start)
    around = _onsets(reference, window.start + least, window.stop + max(most, least))
    match = correlate(around, _onsets(track, window.start, window.stop))
    # Of equal matches, as in a loop, the nearest wins.
    match *= 1 - np.log1p(np.abs(np.arange(len(match), dtype=np.float32) + least) / FRAME_RATE) / 50
    return least + _peak(match) if match.max() > 1 else np.nan


def _peak(values: Floats) -> float:
    """Where the maximum lies, between samples."""
    at = int(values.argmax())
    if not 0 < at < len(values) - 1:
        return at
    before, top, after = values[at - 1 : at + 2]
    return at + float((after - before) / (4 * top - 2 * (before + after) + 1e-9))


def _on_one_line(times: Floats, votes: Floats) -> Bools:
    """The largest set of votes that one start and one drift explain."""
    best = np.zeros(len(votes), bool)
    for a, b in combinations(range(len(votes)), 2):
        slope = np.clip((votes[b] - votes[a]) / (times[b] - times[a]), -_MAX_DRIFT, _MAX_DRIFT)
        agree = np.abs(votes - votes[a] - slope * (times - times[a])) < _AGREE
        best = agree if agree.sum() > best.sum() else best
    return best


def _fit(times: Floats, votes: Floats) -> tuple[float, float]:
    """The lag at time 0 and its slope. A slope that a change of speaker could give is none."""
    slope, first = np.polyfit(times, votes, 1)
    rise = abs(slope) * np.ptp(times) / (IN_STEP * FRAME_RATE)
    is_steady = len(votes) >= _WINDOWS / 2 and abs(slope) * times.std() > 0.6 * votes.std()
    return (first, slope) if rise > (1 if is_steady else 3.5) else (float(np.median(votes)), 0.0)


def _each_way(
    reference: Levels, track: Levels, windows: list[slice], first: float, slope: float
) -> list[float]:
    """The frames by which a lag is out for each track's speaker, if the other track hears them."""
    frames = np.concatenate([np.arange(window.start, window.stop) for window in windows])
    there = np.rint(first + frames * (1 + slope)).astype(int)
    inside = (there >= 0) & (there < len(reference))
    ours, theirs = track[frames[inside]], reference[there[inside]]
    span = np.ones(SPAN) / SPAN
    lead = np.convolve(ours.astype(float) - theirs, span, "same")
    is_ours = lead > np.quantile(lead, [0.02, 0.98]).mean()
    around = _onsets(theirs, -_NEAR, len(theirs) + _NEAR)
    onsets = _onsets(ours, 0, len(ours))
    rounding = np.mean((there - first - frames * (1 + slope))[inside])
    ways = []
    for side in (is_ours, ~is_ours):
        match = correlate(around, onsets * side)
        out = _peak(match) - _NEAR
        chance = np.sqrt(np.sum((onsets * side * around[_NEAR:-_NEAR]) ** 2))
        if abs(out) <= 2 * _AGREE and match.max() > _CLEAR * chance:
            ways.append(float(out + rounding))
    return ways
