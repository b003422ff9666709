"""Scores what was heard of the `ROUGH` phones against the real minute's reference."""

import numpy as np

from srr import Analyser, lettered
from srr.clock import SAMPLE_RATE
from srr.events import Turn
from tests.support.microphones import ROUGH


def turns_in(samples):
    """(letter, start, end) for each turn in four channels."""
    analyser = Analyser(lettered(4))
    events = [*analyser.feed(samples), *analyser.finish()]
    return [(e.participant, e.start, e.end) for e in events if isinstance(e, Turn)]


def speech_error(real_minute, turns, start=0.0):
    """Missed and false speech, at the best start within 0.2 s of this one: delay is no error."""
    rows = map(str.split, real_minute.with_suffix(".rttm").read_text().splitlines())
    truth = _speech([(r[7][-1], float(r[3]), float(r[3]) + float(r[4])) for r in rows], bridge=0.3)
    shifted = (
        _speech((who, first - by, last - by) for who, first, last in turns)
        for by in start + np.arange(-0.2, 0.2, 0.01)
    )
    error = min((found != truth).sum() for found in shifted) / truth.sum()
    print(f"Speech error: {error:.1%}")
    return error


def file_error(real_minute, sound):
    """The mean over four starts, since where the 40 ms strides fall moves it by a point."""
    starts = (0, 0.01, 0.02, 0.03)
    late = (np.pad(sound, ((round(start * SAMPLE_RATE), 0), (0, 0))) for start in starts)
    pairs = zip(map(turns_in, late), starts, strict=True)
    return np.mean([speech_error(real_minute, turns, start) for turns, start in pairs])


def _speech(turns, bridge=0.0):
    """Who speaks in each 10 ms, while their phone is in the meeting."""
    frames, last = np.zeros((6000, 4), bool), {}
    for who, start, end in sorted(turn for turn in turns if turn[0] in "ABCD"):
        start = last[who] if start - last.get(who, -np.inf) <= bridge else start
        frames[max(round(start * 100), 0) : max(round(end * 100), 0), "ABCD".index(who)] = True
        last[who] = end
    return frames & (np.arange(6000)[:, None] >= [100 * phone.joins for phone in ROUGH])
