"""Lining up a folder of eight recorders: its error, its CPU against the analysis, and its memory.

The audio is simulated: AMI's timing in LibriSpeech voices, with crosstalk 12 to 24 dB down and a
reverberant tail. Recorders start up to ten minutes apart, with clocks up to 200 ppm out. Then
callers who share no sound are placed by turn-taking, on AMI's real timing.

    python -m benchmarks.lining_up [HOURS]
"""

import resource
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import numpy as np
import soundfile
import soxr
from scipy.signal import oaconvolve

from srr.alignment.levels import SPAN
from srr.alignment.turn_taking import RATE, SURE, Hint, estimate_start
from srr.clock import SAMPLE_RATE
from streamer.meeting.opening import new_meeting
from streamer.settings import Settings
from streamer.sources.opening import open_source
from tests.support.needs import DATA
from tests.support.spoken import HELD_OUT_VOICES, TUNING_VOICES, speak, timing

STARTS = np.array([0, 600, 3.21, 247.5, 0.4, 88.88, 512.3, 31])
PPM = np.array([0, 200, -200, 130, -60, 15, -170, 90])
VOICES = (*HELD_OUT_VOICES, *TUNING_VOICES[:2])
MEETINGS = sorted(path.stem for path in (DATA / "ami/forced_aligned").glob("*.rttm"))
CHUNK = 120
ANALYSED = 300
"""The seconds of the meeting whose analysis is timed. Its cost is proportional to length."""


def record(folder, hours):
    """Write a file for each recorder."""
    rng = np.random.default_rng(0)
    gains = 10 ** (-rng.uniform(12, 24, (8, 8)) / 20).astype(np.float32)
    delays = rng.integers(32, 112, (8, 8))
    np.fill_diagonal(gains, 1), np.fill_diagonal(delays, 0)
    tail = rng.normal(0, 0.003, 7200) * 10 ** (-3 * np.arange(7200) / 7200)
    hiss = rng.normal(0, 5e-4, (CHUNK + 10) * SAMPLE_RATE).astype(np.float32)
    clocks = [soxr.ResampleStream(1e6, 1e6 + ppm, 1, quality="LQ") for ppm in PPM]
    with ExitStack() as stack:
        paths = [folder / f"{number}.wav" for number in range(8)]
        files = [stack.enter_context(soundfile.SoundFile(x, "w", SAMPLE_RATE, 1)) for x in paths]
        for chunk in range(round(hours * 3600 / CHUNK)):
            speech = timing(MEETINGS[chunk % 40], 200 + chunk // 40 * CHUNK, CHUNK)[:, :4]
            people = rng.permutation(8)[: speech.shape[1]]
            dry = speak(speech, [VOICES[person] for person in people], chunk).T.copy()
            room = oaconvolve(dry.sum(axis=0), tail.astype(np.float32))[: dry.shape[1]]
            for mic, (file, clock) in enumerate(zip(files, clocks, strict=True)):
                sound = np.roll(room, 150 + 9 * mic) + hiss[rng.integers(160_000) :][: len(room)]
                for person, voice in zip(people, dry, strict=True):
                    sound += gains[mic, person] * np.roll(voice, delays[mic, person])
                skip = max(round((STARTS[mic] - chunk * CHUNK) * SAMPLE_RATE), 0)
                file.write(clock.resample_chunk(sound[skip:]))


def line_up(folder):
    """The plan, the CPU seconds and peak MB of making it, and the analysis's CPU for a second."""
    began = time.process_time()
    source = open_source([str(folder)], Settings())
    cpu, peak = time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    tracks = source.plan.tracks
    source.routes = [x._replace(clock=type(x.clock)()) for x in source.routes]  # all eight at once
    with (
        tempfile.TemporaryDirectory() as out,
        new_meeting(source, Settings(), Path(out)) as meeting,
    ):
        began = time.process_time()
        for block in islice(source.blocks(10), ANALYSED // 10):
            meeting.take(block)
        return tracks, cpu, peak / 1024, (time.process_time() - began) / ANALYSED


def by_sound(hours):
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh,
    ):
        fresh.submit(record, Path(folder), hours).result()
        tracks, cpu, peak, analysis = fresh.submit(line_up, folder).result()
    starts, ppm = np.array([(track.start, track.drift) for track in tracks]).T
    ends = starts + (hours * 3600 - STARTS) * (1e6 + PPM) / (1e6 + ppm)
    error = max(np.abs(starts - STARTS).max(), np.abs(ends - hours * 3600).max())
    print(
        f"{hours:g} h, {sum(not track.left_out for track in tracks)} tracks (simulated): worst "
        f"error {error * 1000:.0f} ms; {cpu:.1f} s of CPU, {cpu / analysis / hours / 3600:.2f} of "
        f"the analysis's; peak {peak:.0f} MB",
        flush=True,
    )


def by_turns(minutes, leaves_early):
    """Each person in turn joins late. These are not the meetings that set the constants."""
    rng, outcomes = np.random.default_rng(0), Counter()
    for meeting in MEETINGS[2::5]:
        frames = timing(meeting, 60, minutes * 60)
        speech = frames[: len(frames) // SPAN * SPAN].reshape(-1, SPAN, frames.shape[1]).any(axis=1)
        for person, own in enumerate(speech.T):
            late, early = rng.integers(len(own) // 20, len(own) // 3, 2) * [1, leaves_early]
            others = np.delete(speech, person, axis=1).any(axis=1) * 1.0
            hints = [Hint(0, 1, ""), Hint((late + early) / RATE, 0.3, "")]
            found = estimate_start(others, own[late : len(own) - early] * 1.0, hints)
            is_right = abs(found.start - late / RATE) < 1
            outcomes[
                "in doubt" if found.probability < SURE else "within 1 s" if is_right else "wrong"
            ] += 1
    print(f"{minutes} min, joins late{' and leaves early' * leaves_early}: {dict(outcomes)}")


if __name__ == "__main__":
    for minutes in (5, 20):
        by_turns(minutes, False), by_turns(minutes, True)
    for hours in map(float, sys.argv[1:] or (2, 0.5)):
        by_sound(hours)
