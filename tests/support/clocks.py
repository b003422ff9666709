"""Simulated devices whose samples tell the time at which they were recorded."""

import heapq
from dataclasses import dataclass

import numpy as np

from streamer.blocks import Gap
from streamer.capture.alignment import Aligner, JitterBuffer

PERIOD = 20.0


def time_signal(times):
    """A ramp that starts again each period."""
    return (times % PERIOD / PERIOD).astype(np.float32)


def errors(block, start):
    """For each channel of a block that begins at sample `start`: how many seconds late it is."""
    times = (start + np.arange(0, len(block), 50)) / 16_000
    late = (times[:, None] - block[::50] * PERIOD + PERIOD / 2) % PERIOD - PERIOD / 2
    return np.median(late, axis=0)


@dataclass
class Device:
    rate: int = 16_000
    ppm: float = 0
    jitter: float = 0.003
    """The mean delay of a packet, in seconds. One in 200 is held up thirty times as long."""
    delivers_every: float = 0.05
    lost: tuple = ()
    """Stretches, in seconds, that never arrive."""
    held: tuple = ()
    """Stretches that arrive all at once, at their end."""

    def packets(self, seconds, random):
        size, rate = round(self.rate * self.delivers_every), self.rate * (1 + self.ppm * 1e-6)
        offsets, time, arrival = np.arange(size) / rate, -random.uniform(0.5, 1), -np.inf
        while time < seconds:
            end = time + size / rate
            if lost := next((span for span in self.lost if time < span[1] and end > span[0]), None):
                time = lost[1]
                continue
            delay = random.exponential(self.jitter * (30 if random.random() < 0.005 else 1))
            arrival = max(arrival, end + delay, *(b for a, b in self.held if a < end < b))
            yield arrival, time_signal(time + offsets)[:, None]
            time = end


@dataclass
class Run:
    buffers: list
    times: np.ndarray
    """When each block began."""
    errors: np.ndarray
    """Shaped (blocks, devices); NaN where a block was not wholly heard."""
    unheard: np.ndarray
    """Seconds, for each device."""
    delays: np.ndarray
    """How far the output was behind the clock at each tick."""
    gaps: list


def run(devices, seconds, seed=0, asleep=(0, 0)):
    """Drive an aligner ten times a second, except while `asleep`."""
    random = np.random.default_rng(seed)
    buffers = [JitterBuffer(device.rate, [column]) for column, device in enumerate(devices)]
    aligner = Aligner(buffers)

    def arrivals(buffer, device):
        return ((stamp, buffer, samples) for stamp, samples in device.packets(seconds, random))

    ticks = np.concatenate([np.arange(0.1, asleep[0], 0.1), np.arange(asleep[1], seconds, 0.1)])
    happenings = [
        *map(arrivals, buffers, devices, strict=True),
        ((tick, None, None) for tick in ticks),
    ]
    position, unheard = 0, np.zeros(len(devices))
    times, late, delays, gaps = [], [], [], []
    for now, buffer, samples in heapq.merge(*happenings, key=lambda happening: happening[0]):
        if buffer:
            buffer.add(now, samples)
            continue
        for block in aligner.take(now):
            if isinstance(block, Gap):
                gaps.append(block.samples / 16_000)
                unheard += gaps[-1]
                position += block.samples
            elif len(block):
                # Where the ramp starts again it tells no time.
                if 0.2 < position / 16_000 % PERIOD < PERIOD - 0.2 - len(block) / 16_000:
                    times.append(position / 16_000)
                    late.append(errors(block, position))
                unheard += np.isnan(block).sum(axis=0) / 16_000
                position += len(block)
        delays.append(now - position / 16_000)
    return Run(buffers, np.array(times), np.array(late), unheard, np.array(delays), gaps)
