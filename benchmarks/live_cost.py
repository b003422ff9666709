"""What a live room costs, how soon it answers, and whether that changes over eight hours.

python -m benchmarks.live_cost [HOURS]

The audio is the real minute, at 48 kHz for `srr live`.
"""

import json
import os
import sys
import tempfile
import threading
import time

import numpy as np
import psutil
import soxr

from srr.analysis.analyser import Analyser
from srr.clock import FRAME_RATE, SAMPLE_RATE
from srr.roster import lettered
from tests.support import spoken
from tests.support.serving import serve
from tests.support.virtual_room import open_room

HOURS, RATE = 8, 48_000
BLOCK = SAMPLE_RATE // 10


def analysis_share(analyser, samples, *, paced):
    """Of a core. Pacing leaves the processor's caches cold between blocks, as in a real room."""
    spent = 0
    for first in range(0, len(samples), BLOCK):
        time.sleep(0.1 * paced)
        start = time.process_time()
        analyser.feed(samples[first : first + BLOCK])
        analyser.levels()
        spent += time.process_time() - start
    return spent / (len(samples) / SAMPLE_RATE)


def analysis(minute, hours):
    def report(when):
        busy = analysis_share(analyser, minute, paced=False)
        paced = analysis_share(analyser, minute[: 10 * SAMPLE_RATE], paced=True)
        memory = psutil.Process().memory_info().rss / 1e6
        print(f"  {when}: {paced:.2%} of a core ({busy:.2%} unpaced); benchmark at {memory:.0f} MB")

    print("The analysis alone, four channels in 100 ms blocks")
    analyser = Analyser(lettered(4))
    for when, minutes in {"after 10 minutes": 10, f"{hours} hours later": hours * 60}.items():
        for _ in range(minutes):
            analyser.feed(minute)
        report(when)
    crowd = np.hstack([np.roll(minute, shift * SAMPLE_RATE, axis=0) for shift in (0, 13, 29, 41)])
    share = analysis_share(Analyser(lettered(16)), crowd[: 10 * SAMPLE_RATE], paced=True)
    print(f"  sixteen channels, four people talking at once: {share:.2%} of a core")


def whole_command(samples, seconds=21):
    with open_room() as room:
        room.plug("room")
        device = ("--device", "room", "--channels", "1,2,3,4", "--out", room.folder / "meeting")
        with serve("live", *device, env=os.environ | room.environment) as srr:
            room.play("room", samples)
            time.sleep(2)
            server = psutil.Process(srr.process.pid)
            family = [server, *server.children(recursive=True)]
            start = sum(sum(process.cpu_times()[:2]) for process in family)
            time.sleep(seconds)
            spent = sum(sum(process.cpu_times()[:2]) for process in family) - start
            memory = sum(process.memory_info().rss for process in family)
    print(
        f"`srr live` through PortAudio, with capture and server: {spent / seconds:.1%} of a core, "
        f"{memory / 1e6:.0f} MB in {len(family)} processes"
    )


def write_paced(descriptor, samples, start):
    """Each 20 ms is written at the moment when a microphone would have finished hearing it."""
    with os.fdopen(descriptor, "wb") as pipe:
        for index, piece in enumerate(samples.reshape(-1, RATE // 50, samples.shape[1]), 1):
            time.sleep(max(start + index / 50 - time.monotonic(), 0))
            pipe.write(piece.tobytes())
            pipe.flush()


def piped(samples):
    """Each message of `srr live -`, with the seconds into the audio at which a client had it."""
    raw = ("--raw-rate", RATE, "--raw-channels", 4, "--raw-encoding", "f32le")
    (reading, writing), start, messages = os.pipe(), time.monotonic(), []
    threading.Thread(target=write_paced, args=[writing, samples, start], daemon=True).start()
    with (
        tempfile.TemporaryDirectory() as folder,
        serve("live", "-", *raw, "--hop", 5, "--out", f"{folder}/meeting", stdin=reading) as srr,
        srr.connect() as client,
    ):
        while not messages or messages[-1][0]["type"] != "end":
            messages.append((json.loads(client.socket.recv(10)), time.monotonic() - start))
    os.close(reading)
    return messages


def delays(samples, truth):
    """Through a pipe, where the moment at which each sample arrives is known."""
    messages = piped(samples)
    levels = [(message["people"], at) for message, at in messages if message["type"] == "levels"]
    waits = [
        next((at - start for people, at in levels if at > start and people[who]["speaking"]), 60)
        for who, column in enumerate(spoken.bridged(truth).T)
        for start in spoken.spans(column)[:, 0] / FRAME_RATE
        if start > levels[0][1] + 1
    ]
    print(
        f"Speaking light, from the true start of a turn: median {np.median(waits) * 1000:.0f}"
        f" ms; {np.mean(np.less(waits, 0.3)):.0%} of {len(waits)} turns within 300 ms"
    )
    late = [at - message["t"] for message, at in messages if message["type"] == "roles"]
    print(
        f"`roles`, from the window's end: at most {max(late) * 1000:.0f} ms in {len(late)} updates"
    )


def main(hours=HOURS):
    minute, truth = spoken.real_minute()
    analysis(minute, hours)
    samples = soxr.resample(minute, SAMPLE_RATE, RATE)
    whole_command(samples)
    delays(samples[: 46 * RATE], truth[: 45 * FRAME_RATE])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
