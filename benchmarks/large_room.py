"""What a live room costs as a whole process, with one page watching. The audio is simulated.

python -m benchmarks.large_room [--people 16] [--seconds 60] [--keep-audio]

It arrives down a pipe in real time, at 48 kHz: `benchmarks.capture` measures a device's reader.
"""

import argparse
import tempfile
import time

import numpy as np
import psutil
import soxr

from srr.clock import SAMPLE_RATE
from srr.simulation import demo
from srr.simulation.room import Room, mix
from srr.simulation.voice import VOICES, stretch
from tests.support.meetings import piped, raw
from tests.support.serving import serve

RATE = 48_000


def room(people, seconds=40):
    """The demo's voices, moving on to four other seats every five seconds."""
    voices = stretch(demo.SCRIPT, VOICES, 0, seconds * SAMPLE_RATE, seed=demo.SEED)
    rows = np.arange(len(voices))
    dry = np.zeros((len(voices), people), np.float32)
    for column, voice in enumerate(voices.T):
        dry[rows, (rows // (5 * SAMPLE_RATE) * 4 + column) % people] += voice
    return soxr.resample(mix(dry, Room(), 0), SAMPLE_RATE, RATE)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=16)
    parser.add_argument("--seconds", type=int, default=60, help="a multiple of 20")
    parser.add_argument("--keep-audio", action="store_true")
    asked = parser.parse_args()
    options = [*raw(RATE, asked.people), *["--keep-audio"] * asked.keep_audio]
    with (
        tempfile.TemporaryDirectory() as folder,
        piped(room(asked.people), RATE) as pipe,
        serve("live", *options, "--out", folder, stdin=pipe) as srr,
        srr.connect() as page,
    ):
        process = psutil.Process(srr.process.pid)
        page.until("roles", t=20)
        start, used, levels = time.monotonic(), sum(process.cpu_times()[:2]), len(page.of("levels"))
        page.until("roles", t=20 + asked.seconds)
        wall = time.monotonic() - start
        share = (sum(process.cpu_times()[:2]) - used) / wall
        memory, health = process.memory_info().rss / 1e6, srr.health()
        start = time.monotonic()
        srr.stop()
        stopping = time.monotonic() - start
    print(f"{asked.people} people at 48 kHz, simulated audio, for {wall:.0f} s")
    print(f"{share:.1%} of a core (target 10% for sixteen people), {memory:.0f} MB")
    print(f"{(len(page.of('levels')) - levels) / wall:.1f} levels a second")
    print(f"Lag {health['lag']:.2f} s, lost audio {health['lost_audio']:.2f} s")
    print(f"Ctrl-C finishes in {stopping:.2f} s (target 2 s)")


if __name__ == "__main__":
    main()
