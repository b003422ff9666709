"""The server's memory through a day of accelerated replay, with a client that follows it all.

python -m benchmarks.long_replay [--hours 24] [--audio-hours 2]

A made-up timeline of four people runs for --hours; simulated audio, down a pipe, for
--audio-hours. 24 hours of audio take several minutes.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import psutil

from tests.support.discussion import discussion, write_rttm
from tests.support.meetings import piped, raw, talk
from tests.support.serving import serve, wait_for

STEPS = 8


def follow(what, hours, *arguments, **popen):
    with (
        tempfile.TemporaryDirectory() as folder,
        serve("replay", *arguments, "--speed", 1e6, "--out", folder, **popen) as srr,
    ):
        process, memory = psutil.Process(srr.process.pid), []
        with srr.connect(since=0) as client:
            while len(memory) < STEPS:
                if (
                    json.loads(client.socket.recv())["t"]
                    >= hours * 3600 * (len(memory) + 1) / STEPS
                ):
                    memory.append(process.memory_info().rss / 1e6)
        start, since = time.monotonic(), 0
        while page := srr.get("/events", since=since):
            last = json.loads(page.splitlines()[-1])
            since = last["seq"]
            if last["t"] >= hours * 3600:
                break
        fetching, start = time.monotonic() - start, time.monotonic()
        srr.stop()
        stopping = time.monotonic() - start
        wait_for((srr.folder / "report.html").exists, "the report")
        reported = time.monotonic() - start
    print(f"{what}, MB every {hours / STEPS:g} h:", *(f"{size:.1f}" for size in memory))
    print(f"  Growth from the first: {max(memory) - memory[0]:.1f} MB")
    print(f"  Its {since} events come over HTTP in {fetching:.2f} s")
    print(f"  Ctrl-C finishes in {stopping:.2f} s, and the report is there in {reported:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=24)
    parser.add_argument("--audio-hours", type=float, default=2)
    asked = parser.parse_args()
    if asked.hours:
        with tempfile.TemporaryDirectory() as folder:
            # It runs on past the measurements, so that Ctrl-C meets a meeting under way.
            turns = discussion(4, (asked.hours + 4) * 3600)
            follow("Timeline", asked.hours, write_rttm(Path(folder, "day.rttm"), turns))
    if asked.audio_hours:
        with piped(talk(), paced=False) as pipe:
            follow("Simulated audio", asked.audio_hours, *raw(), stdin=pipe)


if __name__ == "__main__":
    main()
