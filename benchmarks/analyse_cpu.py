"""The CPU time of the whole `srr analyse` command, beside webrtcvad's plus WORLD DIO's.

python -m benchmarks.analyse_cpu [MINUTES]

The peers get their samples ready in memory, while srr starts up, decodes and writes its files.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import pyworld
import soundfile

from benchmarks import peers
from srr.clock import SAMPLE_RATE
from srr.simulation.room import mix
from tests.support import spoken
from tests.support.needs import ROOT, SRR

MINUTES, RUNS = 30, 3


def recordings(minutes):
    speech = spoken.timing("ES2009d", 0, minutes * 60)
    yield "Simulated headsets", mix(spoken.speak(speech, spoken.HELD_OUT_VOICES), spoken.HEADSETS)
    yield "The real minute, repeated", np.tile(spoken.real_minute()[0], (minutes, 1))


def peer_seconds(samples):
    start = time.process_time()
    peers.webrtc(samples)
    for first in range(0, len(samples), 10 * SAMPLE_RATE):
        for channel in samples[first : first + 10 * SAMPLE_RATE].T:
            pyworld.dio(channel.astype(float), SAMPLE_RATE, frame_period=10, speed=4)
    return time.process_time() - start


def srr_seconds(path):
    def spent():
        times = psutil.Process().cpu_times()
        return times.children_user + times.children_system

    start = spent()
    with tempfile.TemporaryDirectory() as folder:
        command = [*SRR, "analyse", path, "--out", Path(folder) / "meeting"]
        subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    return spent() - start


def main(minutes=MINUTES):
    for name, samples in recordings(minutes):
        seconds, theirs = len(samples) / SAMPLE_RATE, peer_seconds(samples)
        print(f"{name}, {seconds / 60:.0f} minutes of four channels")
        print(f"  webrtcvad + DIO    {theirs:6.2f} s  {seconds / theirs:4.0f} × real time")
        for suffix in ("flac", "wav"):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / f"meeting.{suffix}"
                soundfile.write(path, samples, SAMPLE_RATE, "PCM_16")
                ours = min(srr_seconds(path) for _ in range(RUNS))
            print(
                f"  srr analyse, {suffix:6}{ours:6.2f} s  {seconds / ours:4.0f} × real time, "
                f"{ours / theirs:.2f} of the peers' time (best of {RUNS})",
                flush=True,
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
