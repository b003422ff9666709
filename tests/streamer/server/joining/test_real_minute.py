"""Four phones play the real minute in real time, over TLS."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import soundfile

from srr import Analyser, lettered
from srr.events import Turn
from tests.support.microphones import ROUGH, joinable, microphone, phones_port, play
from tests.support.serving import recorded


def speech(turns, bridge=0.0):
    """Who speaks in each 10 ms, from (letter, start, end), while their phone is in the meeting."""
    frames, last = np.zeros((6000, 4), bool), {}
    for who, start, end in sorted(turns):
        start = last[who] if start - last.get(who, -1) <= bridge else start
        frames[max(round(start * 100), 0) : max(round(end * 100), 0), "ABCD".index(who)] = True
        last[who] = end
    return frames & (np.arange(6000)[:, None] >= [100 * phone.joins for phone in ROUGH])


def test_jitter_a_stall_drift_and_a_late_joiner_cost_under_three_points(real_minute):
    sound = soundfile.read(real_minute, dtype="float32")[0]
    rows = map(str.split, real_minute.with_suffix(".rttm").read_text().splitlines())
    truth = speech([(r[7][-1], float(r[3]), float(r[3]) + float(r[4])) for r in rows], bridge=0.3)
    analyser = Analyser(lettered(4))
    events = [*analyser.feed(sound), *analyser.finish()]
    from_file = speech((e.participant, e.start, e.end) for e in events if isinstance(e, Turn))
    packets = [list(phone.packets(sound[:, i], seed=i)) for i, phone in enumerate(ROUGH)]

    with joinable() as srr, ThreadPoolExecutor(4) as threads:
        phones, start = phones_port(srr), time.monotonic() + 1

        def take_part(i):
            time.sleep(max(start + ROUGH[i].joins - time.monotonic() - 0.5, 0))
            with microphone(phones, name="ABCD"[i], rate=ROUGH[i].rate) as socket:
                play(socket.send, packets[i], start)
            return socket.welcome["participant"]

        letters = dict(zip(threads.map(take_part, range(4)), "ABCD", strict=True))
        with srr.connect() as host:
            host.until("levels")
            host.send("end")
        assert srr.wait() == 0

    turns = [event for event in recorded(srr.folder) if event["type"] == "turn"]
    errors = [  # the meeting began an unknown time before the minute did
        speech((letters[t["participant"]], t["start"] - by, t["end"] - by) for t in turns) != truth
        for by in np.arange(0.5, 10, 0.01)
    ]
    joined, filed = min(map(np.sum, errors)) / truth.sum(), (from_file != truth).sum() / truth.sum()
    print(f"Speech error: {joined:.1%} over the network, {filed:.1%} from the file")
    assert joined - filed < 0.03
