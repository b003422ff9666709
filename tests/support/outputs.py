"""Making meetings' folders in this process, and reading what srr writes into them."""

import csv
import gzip
import io
import json
import re
import warnings
from base64 import b64decode
from contextlib import closing, redirect_stdout
from datetime import UTC, datetime
from unittest.mock import patch
from xml.etree import ElementTree

import pytest
import textgrid

from srr import Analyser, lettered
from srr.errors import SrrError
from srr.events import RECORD_FORMAT, Header
from srr.frames import Frames, Mic
from streamer.cli import app
from streamer.meeting import batch
from streamer.outputs import write_outputs
from streamer.record.journal import Journal
from streamer.settings import load_settings
from streamer.sources.opening import open_source


def srr(*arguments):
    """Run a command that does not serve, and give what it prints."""
    with redirect_stdout(io.StringIO()) as printed, patch("signal.signal"):  # pytest keeps its own
        app([*map(str, arguments)], standalone_mode=False)
    return printed.getvalue()


def refused(*arguments):
    """What a command says as it fails."""
    with pytest.raises((SrrError, OSError)) as caught:
        srr(*arguments)
    return str(caught.value)


def analyse(out, *sources, **options):
    settings = load_settings(**options)
    return batch.analyse(open_source([*map(str, sources)], settings), settings, out)


def write_record(folder, people, analyser, events, mode="live"):
    """A meeting's folder, from the events of an analyser that began with these people."""
    header = Header(
        t=0.0,
        format=RECORD_FORMAT,
        meeting=folder.name,
        title="Team meeting",
        started=datetime.now(UTC),
        mode=mode,
        participants=people,
        settings=analyser.settings,
        model=analyser.model.info,
        audio=[],
    )
    folder.mkdir(parents=True)
    with closing(Journal.create(folder)) as journal:
        journal.append([header, *events])
    write_outputs(folder)
    return folder


def changing_meeting(folder):
    """100 s in which Chi joins at 40 s, Ben leaves at 60 s, and Ana is too noisy from 90 s.

    Ana speaks for 30 s, Ben for 15 s, Chi for 25 s and a loudspeaker for 10 s.
    """
    people = lettered(2, ["Ana", "Ben"])
    analyser, frames = Analyser(people), Frames.silent(10_000, 3)
    for who, start, end in (0, 0, 20), (1, 22, 37), (2, 42, 67), (0, 79, 89):
        frames.speech[start * 100 : end * 100, who] = True
    frames.others[6800:7800] = True
    frames.mic[9000:, 0] = Mic.NOISY
    events = analyser.feed(frames[:4000].columns([0, 1]))
    analyser.join("Chi")
    events += analyser.feed(frames[4000:6000])
    analyser.leave("B")
    events += analyser.feed(frames[6000:]) + analyser.finish()
    return write_record(folder, people, analyser, events)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def unpacked(document):
    """The objects of each meeting that is packed into a report."""
    packed = re.findall(r'<script type="application/gzip">([^<]*)</script>', document)
    texts = (gzip.decompress(b64decode(text, validate=True)) for text in packed)
    return [[*map(json.loads, text.splitlines())] for text in texts]


def everything_in(path):
    """All that a file says, with a report's data unpacked and its code taken out."""
    text = path.read_text("utf-8")
    readable = re.sub(r"<(script|style)\b.*?</\1>|data:[^\"]*", "", text, flags=re.DOTALL)
    return readable + json.dumps(unpacked(text), ensure_ascii=False)


def read_eaf(path):
    root = ElementTree.parse(path).getroot()
    at = {s.get("TIME_SLOT_ID"): int(s.get("TIME_VALUE")) / 1000 for s in root.iter("TIME_SLOT")}
    return {
        tier.get("TIER_ID"): [
            (at[a.get("TIME_SLOT_REF1")], at[a.get("TIME_SLOT_REF2")], a[0].text)
            for a in tier.iter("ALIGNABLE_ANNOTATION")
        ]
        for tier in root.iter("TIER")
    }


def read_textgrid(path):
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # in the reader
        grid = textgrid.TextGrid.fromFile(str(path))
    return {
        tier.name.replace('""', '"'): [(i.minTime, i.maxTime, i.mark) for i in tier if i.mark]
        for tier in grid
    }


READERS = {"eaf": read_eaf, "TextGrid": read_textgrid}


def exported(folder, kind, *options):
    """The tiers of a new export, as an independent reader finds them."""
    return READERS[kind](srr("export", folder, "--to", kind, *options).strip())
