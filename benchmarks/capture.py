"""How closely devices with drifting clocks are kept together, and what capture costs.

python -m benchmarks.capture [--hours 2] [--seconds 60]
"""

import argparse
import os
import threading
import time
from contextlib import closing

import numpy as np
import psutil

from streamer.blocks import Gap
from streamer.capture import reader
from streamer.settings import load_settings
from streamer.sources.device import DeviceSource
from tests.support import clocks
from tests.support.virtual_room import open_room, tones

CLOCKS = [(48_000, +200), (44_100, -200)]


def report(what, errors, unheard, seconds):
    apart = np.ptp(errors, axis=1) * 1000
    print(
        f"{what}: at most {np.nanmax(apart):.1f} ms apart (median {np.nanmedian(apart):.1f}; "
        f"{400e-3 * seconds:.0f} if left alone), {unheard:.2f} s not heard"
    )


def simulated(hours):
    devices = [clocks.Device(rate, ppm, jitter=0.005) for rate, ppm in CLOCKS]
    result = clocks.run(devices, hours * 3600)
    report(f"Simulated clocks, {hours:g} h", result.errors, result.unheard.max(), hours * 3600)


def tick(pipe, rate, ppm, stop):
    """Be a device whose crystal is off: 10 ms of its samples at a time, each telling the time."""
    size, pace, due = rate // 100, rate * (1 + ppm * 1e-6), reader.now()
    with pipe:
        while not stop.is_set():
            samples = clocks.time_signal(due + np.arange(size) / pace)
            due += size / pace
            time.sleep(max(due - reader.now(), 0))
            pipe.write(samples.tobytes())


def timed_blocks(source, seconds):
    """Each block of audio, with the time at which it was given."""
    position = 0
    for block in source.blocks(0.1):
        if isinstance(block, Gap):
            block = np.full((block.samples, len(source.speakers)), np.nan)
        if isinstance(block, np.ndarray) and len(block):
            yield block, reader.now()
            position += len(block)
        if position > seconds * 16_000:
            return


def real(room, seconds):
    stop, names = threading.Event(), [f"at{rate}" for rate, _ in CLOCKS]
    writers = [
        threading.Thread(target=tick, args=[room.plug_clocked(name, rate), rate, ppm, stop])
        for name, (rate, ppm) in zip(names, CLOCKS, strict=True)
    ]
    for writer in writers:
        writer.start()
    errors, ages, unheard = [], [], 0
    try:
        settings = load_settings(capture={"device": names, "channels": "1,1"})
        with closing(DeviceSource(settings)) as source:
            for block, given in timed_blocks(source, seconds):
                unheard += np.isnan(block).any(axis=1).sum() / 16_000
                if ((block > 0.01) & (block < 0.99)).all():  # clear of where the ramp starts again
                    errors.append(-np.median(block, axis=0) * clocks.PERIOD)
                    ages.append((given - block[0, 0] * clocks.PERIOD) % clocks.PERIOD)
    finally:
        stop.set()
        for writer in writers:
            writer.join()
    report(f"Through PortAudio, {seconds:g} s", np.array(errors), unheard, seconds)
    median, worst = np.percentile(ages, [50, 99]) * 1000
    print(f"Age of a block's oldest sample: median {median:.0f} ms, 99th percentile {worst:.0f} ms")


def cost(room, seconds=15):
    room.plug("room")
    room.play("room", tones([200, 300, 400, 500]))
    settings = load_settings(capture={"device": ["room"], "channels": "1,2,3,4"})
    with closing(DeviceSource(settings)) as source:
        [child] = [c for c in psutil.Process().children() if reader.__file__ in c.cmdline()]
        own, its = time.process_time(), sum(child.cpu_times()[:2])
        for _ in timed_blocks(source, seconds):
            pass
        own, its = time.process_time() - own, sum(child.cpu_times()[:2]) - its
        memory = child.memory_full_info()
    print(
        f"Four channels at 48 kHz: {own / seconds:.1%} of a core in srr and {its / seconds:.1%} in "
        f"the reader, which holds {memory.rss / 1e6:.0f} MB with its libraries"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=2, help="of simulated clocks")
    parser.add_argument("--seconds", type=float, default=60, help="through real devices")
    arguments = parser.parse_args()
    print("Two devices, one 200 ppm fast and one 200 ppm slow; simulated audio.")
    simulated(arguments.hours)
    with open_room() as room:
        os.environ.update(room.environment)
        real(room, arguments.seconds)
        cost(room)


if __name__ == "__main__":
    main()
