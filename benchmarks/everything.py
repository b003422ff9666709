"""Time and peak memory of every way in, on a small and a large meeting.

    python -m benchmarks.everything [--minutes 1 30] [--slow]

The meeting is simulated: AMI's timing in four LibriSpeech voices that no model was trained on,
repeated after half an hour. The peer is webrtcvad plus WORLD DIO on its four channels. `--slow`
adds training, evaluation, sixteen phones and the home page with 500 meetings. It runs on Linux.
"""

import argparse
import os
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import psutil
import soundfile

from benchmarks.analyse_cpu import peer_seconds
from benchmarks.page import WATCH
from srr.clock import FRAME_RATE, SAMPLE_RATE
from srr.simulation.room import Room, mix
from tests.support import spoken
from tests.support.browser import chromium, visit
from tests.support.discussion import write_rttm
from tests.support.needs import DATA, SRR
from tests.support.serving import room, serve, wait_for

MEETING, LONGEST = "EN2009d", 30
LATE = (0, 3.2, 7.7, 1.4)
"""The seconds by which each recorder starts late."""

# A child starts with its parent's peak memory, so a small process stands between.
METER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""
API_SAMPLES = """
import sys, soundfile, srr
for event in srr.analyse_samples(*soundfile.read(sys.argv[1], dtype="int16")): pass
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def cost(*command, stdin=None):
    meter = [sys.executable, "-S", "-c", METER, *map(str, command)]
    done = subprocess.run(meter, stdin=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return Cost(*map(float, done.stdout.split()))


def served(began, srr):
    """The cost of a server so far, with the CPU time of its finished workers."""
    status = Path(f"/proc/{srr.process.pid}/status").read_text()
    peak = int(status.split("VmHWM:")[1].split()[0]) / 1024
    cpu = sum(psutil.Process(srr.process.pid).cpu_times()[:4])
    return Cost(time.perf_counter() - began, cpu, peak)


def write_inputs(folder, speech, headsets, laptop):
    """One meeting in every form that srr takes."""
    soundfile.write(folder / "meeting.wav", headsets, SAMPLE_RATE, "PCM_16", format="RF64")
    soundfile.write(folder / "laptop.wav", laptop, SAMPLE_RATE)
    opus = ["-c:a", "libopus", "-mapping_family", "255", "-compression_level", "0"]
    command = ["ffmpeg", "-v", "error", "-i", "meeting.wav", *opus, "meeting.opus"]
    subprocess.run(command, cwd=folder, check=True, stdin=subprocess.DEVNULL)
    (folder / "tracks").mkdir()
    for who, column, late in zip("ABCD", headsets.T, LATE, strict=True):
        soundfile.write(
            folder / f"tracks/{who}.wav", column[int(late * SAMPLE_RATE) :], SAMPLE_RATE
        )
    turns = sorted(
        (*span / FRAME_RATE, who)
        for who, column in zip("ABCD", speech.T, strict=True)
        for span in spoken.spans(column)
    )
    write_rttm(folder / "meeting.rttm", [(who, start, end) for start, end, who in turns])
    cues = (f"{_stamp(start)} --> {_stamp(end)}\n<v {who}>words\n" for start, end, who in turns)
    (folder / "meeting.vtt").write_text("\n".join(["WEBVTT\n", *cues]))


def _stamp(seconds):
    return f"{timedelta(seconds=int(seconds))!s:0>8}.{int(seconds % 1 * 1000):03}"


def uploaded(path):
    with room() as srr:
        began, start = time.perf_counter(), served(0, srr).cpu
        upload = f"/room/uploads/{srr.call('POST', '/room/uploads').json()['id']}"
        srr.call("PUT", f"{upload}/files/{path.name}", path.read_bytes()).raise_for_status()
        for step in ("plan", "analyse"):
            srr.call("POST", f"{upload}/{step}").raise_for_status()
        wait_for(lambda: not psutil.Process(srr.process.pid).children(), seconds=3600)
        assert srr.call("GET", upload).json()["state"] == "done"
        wall, cpu, peak = served(began, srr)
        return Cost(wall, cpu - start, peak)


def replayed(source, out):
    began = time.perf_counter()
    with serve("replay", source, "--speed", 1_000_000, "--out", out) as srr:
        srr.printed("Report:")
        yield "replay, RTTM", served(began, srr)
        with chromium() as browser:
            for name, url in ("page", srr.url), ("report", (out / "report.html").as_uri()):
                with visit(browser, url, WATCH) as page:
                    opened = page.evaluate("opened") / 1000
                    heap = page.context.new_cdp_session(page).send("Runtime.getHeapUsage")
                    yield f"The {name} opens", Cost(opened, np.nan, heap["usedSize"] / 1e6)


def sized(folder):
    """The costs that grow with the meeting."""
    wav, rttm = folder / "meeting.wav", folder / "meeting.rttm"
    for name, arguments in {
        "WAV": [wav],
        "WAV, --hop 1": [wav, "--hop", 1],
        "Opus": [folder / "meeting.opus"],
        "unaligned tracks": [folder / "tracks"],
        "one microphone": [folder / "laptop.wav"],
        "RTTM": [rttm],
        "transcript": [folder / "meeting.vtt"],
        "RTTM and audio": [rttm, wav],
    }.items():
        yield f"analyse, {name}", cost(*SRR, "analyse", *arguments, "--out", folder / name)
    with wav.open("rb") as pipe:
        options = ("--no-browser", "--port", 0, "--out", folder / "piped")
        yield "live, unpaced pipe", cost(*SRR, "live", "-", *options, stdin=pipe)
    yield "room, an upload (the server's memory)", uploaded(wav)
    yield "analyse_samples, with its array", cost(sys.executable, "-c", API_SAMPLES, wav)
    yield "report", cost(*SRR, "report", folder / "WAV")
    for kind in ("eaf", "textgrid"):
        yield f"export --to {kind}", cost(*SRR, "export", folder / "WAV", "--to", kind)
    yield from replayed(rttm, folder / "replayed")


def unsized(folder, slow):
    """The costs that have one size."""
    yield "--help", min(cost(*SRR, "--help") for _ in range(5))
    began = time.perf_counter()
    with serve("demo") as srr, srr.connect(types="roles") as client:
        client.until("roles")
        yield "demo, to its first update", served(began, srr)
    if slow:
        ami = ("--data", DATA / "ami")
        yield "train, AMI", cost(*SRR, "train", *ami, "--out", folder / "model.npz")
        yield "evaluate --fixed, AMI", cost(*SRR, "evaluate", *ami, "--fixed")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=int, nargs="+", default=[1, 30])
    parser.add_argument("--slow", action="store_true")
    options = parser.parse_args()

    speech = spoken.timing(MEETING, 60, 60 * min(max(options.minutes), LONGEST))
    dry = spoken.speak(speech, spoken.HELD_OUT_VOICES)
    whole = speech, mix(dry, spoken.HEADSETS), mix(dry, Room(layout="laptop"))
    peer = peer_seconds(whole[1]) / (len(speech) / FRAME_RATE / 60)  # for each minute
    with TemporaryDirectory() as scratch:
        os.environ["SRR_MEETINGS"] = scratch
        for name, (wall, _, peak) in unsized(Path(scratch), options.slow):
            print(f"{name}: {wall:.2f} s, {peak:.0f} MB", flush=True)
        for minutes in options.minutes:
            print(f"\n{minutes} min: wall time, CPU over the peer's, peak memory")
            (folder := Path(scratch, str(minutes))).mkdir()
            rates = FRAME_RATE, SAMPLE_RATE, SAMPLE_RATE
            cut = (
                np.resize(array, (minutes * 60 * rate, array.shape[1]))
                for array, rate in zip(whole, rates, strict=True)
            )
            write_inputs(folder, *cut)
            for name, (wall, cpu, peak) in sized(folder):
                ratio = cpu / peer / minutes
                print(f"  {name:40}{wall:7.2f} s{ratio:7.2f}{peak:6.0f} MB", flush=True)
    for name in ("phones", "home") if options.slow else ():
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)


if __name__ == "__main__":
    main()
