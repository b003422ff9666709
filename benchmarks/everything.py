"""Time and peak memory of every command, the Python API and the page, at every size.

    python -m benchmarks.everything [--minutes 1 60 600] [--people 2 4 16] [--quick]

The meetings are simulated: made-up turns, and two minutes of synthetic voices over and over. Ten
hours of sixteen people need 19 GB of temporary space. `srr ami fetch` is left out, since the
network sets its pace. It runs on Linux.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

from benchmarks.analyse_cpu import peer_seconds
from benchmarks.page import WATCH
from srr.clock import SAMPLE_RATE
from srr.simulation.room import mix
from srr.simulation.voice import Utterance, Voice, perform
from tests.support.browser import chromium, visit
from tests.support.discussion import discussion, write_rttm
from tests.support.needs import DATA, SRR
from tests.support.serving import serve

LOOP = 120
IN_MEMORY = 60
"""The most minutes for `analyse_samples`, whose input is an array, and for `srr live`."""

# A child starts with its parent's peak memory, so a small process stands between.
METER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
API_SAMPLES = """
import sys, soundfile, srr
for event in srr.analyse_samples(*soundfile.read(sys.argv[1], dtype="int16")): pass
"""
API_TIMELINE = """
import pathlib, sys, srr
for event in srr.analyse_timeline(*srr.read_rttm(pathlib.Path(sys.argv[1])).values()): pass
"""


def cost(*command, stdin=None):
    """The seconds and peak megabytes of a command."""
    meter = [sys.executable, "-S", "-c", METER, *map(str, command)]
    done = subprocess.run(meter, stdin=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return tuple(map(float, done.stdout.split()))


def served(began, srr):
    status = Path(f"/proc/{srr.process.pid}/status").read_text()
    return time.perf_counter() - began, int(status.split("VmHWM:")[1].split()[0]) / 1024


def replayed(source, out):
    began = time.perf_counter()
    with serve("replay", source, "--speed", 1_000_000, "--out", out) as srr:
        while "Report:" not in srr.output:
            assert srr.process.poll() is None, srr.output
            time.sleep(0.02)
        yield "srr replay, RTTM", served(began, srr)
        with chromium() as browser:
            for name, url in (
                ("The page", srr.url),
                ("The report", (out / "report.html").as_uri()),
            ):
                with visit(browser, url, WATCH) as page:
                    opened = page.evaluate("opened") / 1000
                    heap = page.context.new_cdp_session(page).send("Runtime.getHeapUsage")
                    yield f"{name} opens (JavaScript's heap)", (opened, heap["usedSize"] / 1e6)


def headsets(people):
    said = [
        Utterance(ord(who) - ord("A"), *when) for who, *when in discussion(people, LOOP, seed=7)
    ]
    voices = [Voice(95 + 130 * share, 1 + share / 5) for share in np.linspace(0, 1, people)]
    said = [utterance for utterance in said if utterance.end - utterance.start > 0.1]
    return mix(np.concatenate(list(perform(said, voices, LOOP))), seed=7)


def sized(folder, loop, minutes):
    """The costs that grow with the meeting."""
    people, wav = loop.shape[1], folder / "meeting.wav"
    rttm = write_rttm(folder / "meeting.rttm", discussion(people, minutes * 60))
    whole = (loop * 32767).astype(np.int16)
    with soundfile.SoundFile(wav, "w", SAMPLE_RATE, people, "PCM_16", format="RF64") as file:
        for second in range(0, minutes * 60, LOOP):
            file.write(whole[: (minutes * 60 - second) * SAMPLE_RATE])

    yield "srr analyse, WAV", cost(*SRR, "analyse", wav, "--out", folder / "heard")
    yield "srr analyse, RTTM", cost(*SRR, "analyse", rttm, "--out", folder / "timed")
    if minutes <= IN_MEMORY:
        with wav.open("rb") as pipe:
            options = ("--no-browser", "--port", 0, "--out", folder / "piped")
            yield "srr live, unpaced pipe", cost(*SRR, "live", "-", *options, stdin=pipe)
        yield "analyse_samples (with its array)", cost(sys.executable, "-c", API_SAMPLES, wav)
    yield "analyse_timeline", cost(sys.executable, "-c", API_TIMELINE, rttm)
    yield "srr report", cost(*SRR, "report", folder / "heard")
    for kind in ("eaf", "textgrid"):
        yield f"srr export --to {kind}", cost(*SRR, "export", folder / "heard", "--to", kind)
    yield from replayed(rttm, folder / "replayed")


def unsized(folder, quick):
    """The costs that have one size."""
    minute, ami = DATA / "ami/headsets/ES2004a_750-810.flac", ("--data", DATA / "ami")
    yield "srr --help (best of 5)", min(cost(*SRR, "--help") for _ in range(5))
    runs = (cost(*SRR, "analyse", minute, "--out", folder / str(run)) for run in range(5))
    yield "srr analyse, the real minute (best of 5)", min(runs)
    began = time.perf_counter()
    with serve("demo") as srr, srr.connect(types="roles") as client:
        client.until("roles")
        yield "srr demo, to its first update", served(began, srr)
    yield "srr devices", cost("sh", "-c", '"$@" || true', "sh", *SRR, "devices")
    if not quick:
        yield "srr train, AMI", cost(*SRR, "train", *ami, "--out", folder / "model.npz")
        yield "srr evaluate --fixed, AMI", cost(*SRR, "evaluate", *ami, "--fixed")


def cell(found):
    return f"{found[0]:.2f} s, {found[1]:.0f} MB" if found else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=int, nargs="+", default=[1, 60, 600])
    parser.add_argument("--people", type=int, nargs="+", default=[2, 4, 16])
    parser.add_argument("--quick", action="store_true", help="leave out training and evaluation")
    options = parser.parse_args()

    with TemporaryDirectory() as scratch:
        for name, found in unsized(Path(scratch), options.quick):
            print(f"| {name} | {cell(found)} |", flush=True)
    for people in options.people:
        loop, columns = headsets(people), []
        for minutes in options.minutes:
            with TemporaryDirectory() as scratch:
                columns.append(dict(sized(Path(scratch), loop, minutes)))
        print(f"\n| {people} people | {' | '.join(f'{m} min' for m in options.minutes)} |")
        print("|---" * (len(columns) + 1) + "|")
        for name in dict.fromkeys(name for column in columns for name in column):
            print(f"| {name} | {' | '.join(cell(column.get(name)) for column in columns)} |")
        peer = peer_seconds(loop) * 60 / LOOP  # for each minute
        ratios = (
            f"{column['srr analyse, WAV'][0] / (peer * minutes):.2f}"
            for column, minutes in zip(columns, options.minutes, strict=True)
        )
        print(f"| WAV time over webrtcvad + DIO's | {' | '.join(ratios)} |", flush=True)


if __name__ == "__main__":
    main()
