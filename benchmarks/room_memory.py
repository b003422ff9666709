"""Whether `srr room` grows over a day of meetings with phones.

python -m benchmarks.room_memory [--meetings 16] [--minutes 30]

The room runs with its clocks sped up, so that eight hours take some twenty minutes. Four phones
play the real minute over and over, over TLS, and each meeting ends with its reports.
"""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import psutil

from srr.clock import SAMPLE_RATE
from tests.support import spoken
from tests.support.microphones import microphone, phones_port, play
from tests.support.serving import room

HURRIED = """
import threading, time
from types import SimpleNamespace
from streamer import cli
from streamer.capture import reader
from streamer.sources.network import source
reader.now = lambda: time.monotonic() * {speed}
class Hurried(threading.Event):
    def wait(self, seconds):
        return super().wait(seconds / {speed})
source.threading = SimpleNamespace(Event=Hurried)
cli.main()
"""


def hold_meeting(srr, minute, minutes, speed):
    """Returns the seconds of talk that the meeting counted."""
    srr.call("POST", "/room/meeting", {"kind": "phones"}).raise_for_status()
    phones = srr.at(srr.call("GET", "/join").json()["link"], phones_port(srr).tls)
    step = SAMPLE_RATE // 2

    def take_part(channel):
        with microphone(phones, name=f"Phone {channel}") as socket:
            packets = (
                ((i + step) / SAMPLE_RATE / speed, i, minute[i % len(minute) :][:step, channel])
                for i in range(0, minutes * len(minute), step)
            )
            play(socket.send, packets)
        return socket.welcome["key"]

    with srr.connect(types="roles") as host, ThreadPoolExecutor(4) as threads:
        host.send("start")
        keys = list(threads.map(take_part, range(4)))
        host.send("end")
        host.until("outcome", report=True)
    for key in keys:
        phones.call("GET", "/me/report.html", key=key).raise_for_status()
    return sum(person["talk"]["seconds"] for person in host.of("roles")[-1]["people"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--meetings", type=int, default=16)
    parser.add_argument("--minutes", type=int, default=30)
    parser.add_argument("--speed", type=float, default=25)
    asked = parser.parse_args()
    minute = spoken.real_minute()[0]
    program = [sys.executable, "-c", HURRIED.format(speed=asked.speed)]
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"SRR_MEETINGS": folder, "XDG_STATE_HOME": folder}
        with room(program=program) as srr:
            process = psutil.Process(srr.process.pid)
            for number in range(1, asked.meetings + 1):
                talk = hold_meeting(srr, minute, asked.minutes, asked.speed)
                print(
                    f"After {number * asked.minutes / 60:.1f} h: "
                    f"{process.memory_info().rss / 1e6:.0f} MB, {process.num_fds()} open files, "
                    f"{talk / 60:.1f} minutes of talk in the meeting",
                    flush=True,
                )


if __name__ == "__main__":
    main()
