"""Microphones that join over the network, with the faults of real phones and Wi-Fi."""

import json
import os
import struct
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soxr
from websockets.sync.client import connect

from srr.clock import SAMPLE_RATE
from streamer.record.audio import pcm
from tests.support.serving import PATIENCE, serve, trusting


@dataclass(frozen=True)
class Phone:
    """How a phone sends. Times are seconds."""

    rate: int = SAMPLE_RATE
    packet: float = 0.1
    joins: float = 0.0
    drift: float = 0.0
    latency: float = 0.0
    """From the sound to the sending, which the packets' arrival cannot show."""
    jitter: float = 0.0
    stall: tuple[float, float] = (0.0, 0.0)
    """Nothing arrives from the first time to the second, and then all of it does."""

    def packets(self, sound, seed=0):
        """(arrival, index, samples) for each packet of 16 kHz sound, from when it joins."""
        true_rate = self.rate * (1 + self.drift)
        samples = soxr.resample(sound[round(self.joins * SAMPLE_RATE) :], SAMPLE_RATE, true_rate)
        rng, step, arrival = np.random.default_rng(seed), round(self.rate * self.packet), 0.0
        for index in range(0, len(samples) - step + 1, step):
            sent = self.joins + (index + step) / true_rate + self.latency
            due = self.stall[1] if self.stall[0] <= sent < self.stall[1] else sent
            arrival = max(arrival, due + rng.uniform(0, self.jitter))
            yield arrival, index, samples[index : index + step]


ROUGH = [
    Phone(48_000, jitter=0.15, drift=300e-6),
    Phone(44_100, jitter=0.05, stall=(30.0, 31.5)),
    Phone(16_000, jitter=0.1, drift=-500e-6),
    Phone(48_000, jitter=0.1, joins=10.0),
]


def packet(index, samples):
    return struct.pack("<Q", index) + pcm(samples)


@contextmanager
def joinable(*arguments, **options):
    """`srr live --join`, with both its ports on loopback."""
    with serve("live", "--join", "--host", "127.0.0.1", *arguments, **options) as srr:
        yield srr


def phones_port(srr):
    """The port and token of the Join link, trusting the certificate that srr made."""
    link = srr.printed(r"(?s).*Join: +(\S+)")[1]
    (pem,) = Path(os.environ["XDG_STATE_HOME"]).rglob("*.pem")
    return srr.at(link, trusting(pem.read_text().partition("-----BEGIN PRIVATE")[0]))


@contextmanager
def microphone(srr, options=None, **query):
    """A websocket on /mic. Its `welcome` is the first message."""
    options = {"proxy": None, "open_timeout": PATIENCE, "ssl": srr.tls} | (options or {})
    with connect(srr.address("/mic", "ws", **{"rate": SAMPLE_RATE} | query), **options) as socket:
        socket.welcome = json.loads(socket.recv(PATIENCE))
        yield socket


def play(send, packets, start=None):
    """Send each packet at its time of arrival, counted from the monotonic time `start`."""
    start = time.monotonic() if start is None else start
    for arrival, index, samples in packets:
        time.sleep(max(start + arrival - time.monotonic(), 0))
        send(packet(index, samples))
