"""Scores a meeting of the `ROUGH` phones against the real minute's reference."""

from datetime import datetime

import numpy as np
import soundfile

from srr import Analyser, lettered
from srr.events import OTHER_VOICES, Turn
from tests.support.microphones import ROUGH
from tests.support.serving import recorded


def speech(turns, bridge=0.0):
    """Who speaks in each 10 ms, from (letter, start, end), while their phone is in the meeting."""
    frames, last = np.zeros((6000, 4), bool), {}
    for who, start, end in sorted(turn for turn in turns if turn[0] in "ABCD"):
        start = last[who] if start - last.get(who, -np.inf) <= bridge else start
        frames[max(round(start * 100), 0) : max(round(end * 100), 0), "ABCD".index(who)] = True
        last[who] = end
    return frames & (np.arange(6000)[:, None] >= [100 * phone.joins for phone in ROUGH])


def error(turns, truth, start):
    """Missed and false speech, at the best start within 0.2 s of this one: delay is no error."""
    shifted = (
        speech((who, first - by, last - by) for who, first, last in turns)
        for by in start + np.arange(-0.2, 0.2, 0.01)
    )
    return min((found != truth).sum() for found in shifted) / truth.sum()


def speech_errors(real_minute, folder, letters, wall):
    """The meeting's error and the file's. The minute began at this wall time.

    `letters` gives the real minute's letter for each participant's id.
    """
    rows = map(str.split, real_minute.with_suffix(".rttm").read_text().splitlines())
    truth = speech([(r[7][-1], float(r[3]), float(r[3]) + float(r[4])) for r in rows], bridge=0.3)
    analyser = Analyser(lettered(4))
    events = [*analyser.feed(soundfile.read(real_minute, dtype="float32")[0]), *analyser.finish()]
    from_file = [(e.participant, e.start, e.end) for e in events if isinstance(e, Turn)]
    record = recorded(folder)
    began = next(datetime.fromisoformat(e["value"]) for e in record if e.get("code") == "started")
    turns = [
        (letters.get(e["participant"], OTHER_VOICES), e["start"], e["end"])
        for e in record
        if e["type"] == "turn"
    ]
    joined, filed = error(turns, truth, wall - began.timestamp()), error(from_file, truth, 0)
    print(f"Speech error: {joined:.1%} over the network, {filed:.1%} from the file")
    return joined, filed
