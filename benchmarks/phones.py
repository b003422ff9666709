"""What sixteen phones cost, and how soon their roles come.

python -m benchmarks.phones [--phones 16] [--seconds 45] [--requests]

Each phone plays a channel of the real minute over TLS at 48 kHz, with simulated jitter and drift,
and asks for its own view once a second. One stalls for 1.5 s across an update. The peer is
`srr live` on a pipe of the same channels.
"""

import argparse
import json
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime

import httpx
import numpy as np
import psutil
import soxr

from srr.clock import SAMPLE_RATE
from tests.support import spoken
from tests.support.meetings import piped, raw
from tests.support.microphones import Phone, joinable, microphone, phones_port, play
from tests.support.serving import serve

RATE, HOP = 48_000, 5


def measure(srr, seconds):
    """The share of a core, the memory in MB, and each update's delay in seconds."""
    process, delays = psutil.Process(srr.process.pid), []
    with srr.connect(types="roles,notice", since=0) as client:
        began = datetime.fromisoformat(client.until("notice", code="started")["value"])
        client.until("roles", t=2 * HOP)
        start, used = time.monotonic(), sum(process.cpu_times()[:2])
        while (t := client.until("roles")["t"]) < seconds - HOP:
            delays.append((datetime.now(UTC) - began).total_seconds() - t)
        share = (sum(process.cpu_times()[:2]) - used) / (time.monotonic() - start)
    return share, process.memory_info().rss / 1e6, delays


def take_part(phones, packets, name, by_requests):
    """Send the packets, on a websocket or in requests, and poll as the phone's page does."""
    with ExitStack() as stack:
        http = stack.enter_context(httpx.Client(verify=phones.tls, trust_env=False, timeout=30))
        if by_requests:
            welcome = json.loads(http.post(phones.address("/mic", name=name, rate=RATE)).content)
            audio = phones.address("/mic/audio", key=welcome["key"], stream=welcome["stream"])
        else:
            socket = stack.enter_context(microphone(phones, name=name, rate=RATE))
            welcome = socket.welcome
        polled = 0.0

        def send(packet):
            nonlocal polled
            http.post(audio, content=packet) if by_requests else socket.send(packet)
            if time.monotonic() - polled > 1:
                polled = time.monotonic()
                http.get(phones.address("/me", key=welcome["key"])).raise_for_status()

        play(send, packets)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phones", type=int, default=16)
    parser.add_argument("--seconds", type=int, default=45)
    parser.add_argument("--requests", action="store_true", help="send as Safari must")
    asked = parser.parse_args()
    minute = spoken.real_minute()[0]
    crowd = np.hstack([np.roll(minute, shift * SAMPLE_RATE, axis=0) for shift in (0, 13, 29, 41)])
    crowd = crowd[: asked.seconds * SAMPLE_RATE, : asked.phones]
    faults = [
        Phone(
            RATE,
            jitter=0.1,
            drift=(i - 8) * 20e-6,
            stall=(0, 0) if i else (19, 20.5),
            packet=0.25 if asked.requests else 0.1,
        )
        for i in range(asked.phones)
    ]
    packets = [list(phone.packets(crowd[:, i], i)) for i, phone in enumerate(faults)]
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"SRR_MEETINGS": folder, "XDG_STATE_HOME": folder}
        with joinable("--hop", HOP) as srr, ThreadPoolExecutor(asked.phones) as threads:
            phones = phones_port(srr)
            sending = [
                threads.submit(take_part, phones, own, f"Phone {i}", asked.requests)
                for i, own in enumerate(packets)
            ]
            share, memory, delays = measure(srr, asked.seconds)
            for each in sending:
                each.result()
        with (
            piped(soxr.resample(crowd, SAMPLE_RATE, RATE), RATE) as pipe,
            serve("live", *raw(RATE, asked.phones), "--hop", HOP, stdin=pipe) as srr,
        ):
            peer = measure(srr, asked.seconds)[0]
    print(f"{asked.phones} phones: {share:.1%} of a core, {memory:.0f} MB")
    print(f"The same channels on a pipe: {peer:.1%}; phones cost {share / peer:.1f} times that")
    print(
        f"Roles come after a median of {np.median(delays):.2f} s, and at most {max(delays):.2f} s"
    )


if __name__ == "__main__":
    main()
