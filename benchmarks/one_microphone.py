"""Diarisation error, cost and delay with one microphone.

python -m benchmarks.one_microphone [real] [groups] [cpu] [live] [long]

With no argument it runs every part. Roles are in `benchmarks.one_microphone_roles`.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import psutil
import soundfile

from benchmarks.everything import cost
from benchmarks.live_cost import RATE, write_paced
from srr.clock import FRAME_RATE, SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.frontend.diarisation.live import DiarisingFrontEnd
from streamer.segmenter import load_segmenter
from tests.support import one_microphone as one
from tests.support.needs import ROOT, SRR
from tests.support.serving import serve
from tests.support.spoken import HELD_OUT_VOICES, TUNING_VOICES

GROUPS = {2: ["ES2009b", "ES2010c"], 4: ["ES2009c", "ES2010b"], 8: ["ES2008b", "ES2008c"]}
VOICES = (*HELD_OUT_VOICES, *TUNING_VOICES[:2])
"""Only groups of eight reach the last two, which were used for tuning."""


def report(name, found, meeting):
    score = one.score(found, meeting)
    talkers = (meeting.speech.sum(axis=0) >= 15 * FRAME_RATE).sum()
    print(
        f"  {name:34}{score.error:6.1%} ({score.missed:.1%} missed, {score.false:.1%} false, "
        f"{score.confused:.1%} confused); shares within {100 * score.share_error:.1f} points; "
        f"{score.voices} voices, and {talkers} of {meeting.speech.shape[1]} speak for 15 s",
        flush=True,
    )


def live_speech(segmenter, audio, people):
    return one.heard(DiarisingFrontEnd(segmenter, people), audio).speech


def after_sound_check(segmenter, meeting):
    check = one.with_sound_check(meeting)
    found = live_speech(segmenter, np.concatenate([check, meeting.audio]), meeting.speech.shape[1])
    return found[len(check) // SAMPLES_PER_FRAME :]


def sound_check(people):
    """Timing in which each person speaks for ten seconds, with two pauses."""
    turn = np.repeat([True, False] * 3, [300, 40, 310, 40, 310, 100])
    return np.kron(np.eye(people, dtype=bool), turn[:, None])


def real():
    segmenter = load_segmenter()
    for name, meeting in (
        ("Ten real minutes of ES2002a", one.ten_real_minutes()),
        ("The real minute of ES2004a, its headsets summed", one.real_minute_summed()),
    ):
        print(name)
        audio, people = meeting.audio, meeting.speech.shape[1]
        ways = {
            "file, told nothing": one.first_pass(segmenter, audio),
            "file, told the count": one.first_pass(segmenter, audio, people),
            "live, told the count": live_speech(segmenter, audio, people),
            "live, after a sound check": after_sound_check(segmenter, meeting),
        }
        for way, found in ways.items():
            report(way, found, meeting)
            if len(found) > 300 * FRAME_RATE:
                report("  its second half", found[300 * FRAME_RATE :], meeting[300:600])


def groups():
    segmenter = load_segmenter()
    for people, names in GROUPS.items():
        for seed, name in enumerate(names, 100):
            print(f"Simulated laptop, {people} people, ten minutes of {name}'s timing")
            voices = [*np.roll(VOICES[:6], people + 3 * seed), *VOICES[6:]]
            speech = one.group(name, people, 300, 600)
            meeting = one.simulated(speech, voices, seed)
            report("file, told nothing", one.first_pass(segmenter, meeting.audio), meeting)
            if seed == 100:
                check = sound_check(people)
                audio = one.simulated(np.concatenate([check, speech]), voices, seed).audio
                found = live_speech(segmenter, audio, people)
                report("live, after a sound check", found[len(check) :], meeting)
                if people == 8:  # most of them say too little for ten seconds each
                    found = after_sound_check(segmenter, meeting)
                    report("live, after a partial one", found, meeting)


def cpu():
    segmenter, audio = load_segmenter(), one.ten_real_minutes().audio
    start = time.process_time()
    for first in range(0, len(audio) - 10 * SAMPLE_RATE + 1, 5 * SAMPLE_RATE // 2):
        segmenter(audio[first : first + 10 * SAMPLE_RATE])
    peer = time.process_time() - start
    with tempfile.TemporaryDirectory() as folder:
        soundfile.write(f"{folder}/ten.flac", audio, SAMPLE_RATE)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [*SRR, "analyse", f"{folder}/ten.flac", "--out", f"{folder}/meeting"]
        subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
        ours = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    print(
        f"All of `srr analyse` on ten real minutes: {ours:.1f} s of CPU, {ours / peer:.2f} of the "
        f"segmentation model alone at 2.5 s steps ({peer:.1f} s)"
    )


def live(seconds=90):
    audio = one.ten_real_minutes()[180 : 180 + seconds].audio.repeat(RATE // SAMPLE_RATE)[:, None]
    raw = ("--raw-rate", RATE, "--raw-channels", 1, "--raw-encoding", "f32le", "--people", 4)
    (reading, writing), start, late, spent = os.pipe(), time.monotonic(), [], {}
    threading.Thread(target=write_paced, args=[writing, audio, start], daemon=True).start()
    with (
        tempfile.TemporaryDirectory() as folder,
        serve("live", "-", *raw, "--hop", 5, "--out", f"{folder}/meeting", stdin=reading) as srr,
        srr.connect(types="roles") as client,
    ):
        process = psutil.Process(srr.process.pid)
        while max(spent, default=0) < seconds - 5:
            message = json.loads(client.socket.recv(30))
            if message["type"] == "roles" and message["t"] >= 20:
                late.append(time.monotonic() - start - message["t"])
                spent[message["t"]] = sum(process.cpu_times()[:2])
        memory = process.memory_info().rss / 1e6
    os.close(reading)
    print(
        f"`srr live -` at 48 kHz: {np.ptp([*spent.values()]) / np.ptp([*spent]):.1%} of a core, "
        f"{memory:.0f} MB, `roles` at most {max(late):.2f} s after the window's end"
    )


def long():
    """The same four people in the same room, through the timing of four meetings."""
    parts = [one.group(name, 4, 0, 1800) for name in ("ES2008b", "ES2008c", "ES2008d", "ES2009d")]
    with tempfile.TemporaryDirectory() as folder:
        path, truth = Path(folder) / "long.wav", []
        with soundfile.SoundFile(path, "w", SAMPLE_RATE, 1, "PCM_16") as file:
            for speech in parts:
                file.write(one.simulated(speech, HELD_OUT_VOICES, 100).audio)
                truth.append(speech)
                file.flush()
                if len(truth) in (2, 4):
                    out = Path(folder) / f"meeting{len(truth)}"
                    megabytes = cost(*SRR, "analyse", path, "--out", out).megabytes
                    meeting = one.Meeting(None, np.concatenate(truth))
                    print(f"Simulated laptop, {30 * len(truth)} minutes: {megabytes:.0f} MB")
                    report("file, told nothing", one.recorded_speech(out), meeting)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["real", "groups", "cpu", "live", "long"]:
        {"real": real, "groups": groups, "cpu": cpu, "live": live, "long": long}[part]()
