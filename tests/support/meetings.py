"""Meetings to run: synthetic voices as a source, or down a pipe to `srr live` in real time."""

import os
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count, islice

import numpy as np

from srr import lettered
from srr.clock import SAMPLE_RATE
from srr.simulation import demo
from streamer.record.audio import pcm
from streamer.sources.source import Source
from tests.support.needs import ROOT, SRR
from tests.support.serving import PATIENCE, serve


@cache
def talk():
    """The demo's first half minute, as four headsets."""
    return np.concatenate(list(islice(demo.headsets(), 12)))[: 30 * SAMPLE_RATE]


def stretch(start, end):
    return talk()[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]


def check_kept(kept, heard):
    """Kept audio is what was heard, but for less than half of it that was silenced."""
    sounding = kept.any(axis=1)
    assert sounding.mean() > 0.5
    assert np.abs(kept - heard)[sounding].max() < 1e-4


class Scripted(Source):
    """Yields the blocks that it is given, and raises any that is an exception."""

    def __init__(self, blocks=(), mode="live", people=4):
        self.title, self.mode, self.speakers = "Test", mode, lettered(people)
        self._blocks = blocks

    def blocks(self, seconds):
        for block in self._blocks:
            if isinstance(block, BaseException):
                raise block
            yield block


def raw(rate=SAMPLE_RATE, channels=4):
    return "-", "--raw-rate", rate, "--raw-channels", channels


@contextmanager
def piped(audio, rate=SAMPLE_RATE, *, paced=True):
    """A pipe that gives the audio over and over: in real time, or as fast as it is read."""
    data, step = pcm(audio), rate // 20 * 2 * audio.shape[1]
    reading, writing = os.pipe()

    def play():
        start = time.monotonic()
        with suppress(OSError), os.fdopen(writing, "wb", 0) as sink:
            for number in count():
                time.sleep(max(start + number / 20 - time.monotonic(), 0) if paced else 0)
                first = number * step % len(data)
                sink.write(data[first : first + step])

    threading.Thread(target=play, daemon=True).start()
    with os.fdopen(reading, "rb") as source:
        yield source


@contextmanager
def live(*arguments, audio=None, **popen):
    """`srr live`, hearing this audio, or `talk()`, with an update every second."""
    with (
        piped(talk() if audio is None else audio) as pipe,
        serve("live", *raw(), "--hop", 1, *arguments, stdin=pipe, **popen) as served,
    ):
        yield served


def refusal(*arguments, **options):
    """What `srr` says as it fails."""
    command = [*SRR, *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, timeout=PATIENCE, **options)
    said = done.stderr.decode()
    assert done.returncode and "Traceback" not in said, said
    return said
