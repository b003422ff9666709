"""Records, settings and models that srr 0.1.0 wrote, from synthetic voices and made-up turns."""

import csv
import json
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

import srr
from srr.events import Roles
from streamer.meeting.resuming import as_before, resumed_meeting
from streamer.meeting.runner import Runner
from streamer.outputs import write_outputs
from streamer.record.reading import read_record
from streamer.settings import Settings
from tests.support.meetings import Scripted, stretch

STORED = Path(__file__).parent


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(STORED / "meeting", tmp_path / "meeting"))


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_a_record_gives_the_tables_that_it_gave(folder):
    write_outputs(folder)
    for table in ("roles.csv", "turns.csv"):
        before, now = rows(STORED / "meeting" / table), rows(folder / table)
        assert [{column: row[column] for column in before[0]} for row in now] == before
    assert (folder / "speech.rttm").read_text() == (STORED / "meeting/speech.rttm").read_text()


def test_a_meeting_is_resumed_with_its_people_and_settings(folder):
    path = folder / "events.jsonl"
    began = json.loads(path.read_text().splitlines()[1])["value"]
    recently = (datetime.now(UTC) - timedelta(seconds=40)).isoformat()
    path.write_text(path.read_text().replace(began, recently))

    settings, source = as_before(Settings(), folder), Scripted([stretch(0, 6)])
    assert (settings.capture.device, settings.page.quiet_after) == (["USB Audio"], 180)
    with resumed_meeting(source, settings, folder) as meeting:
        Runner(meeting, source, resumed=True).run()
    roster = read_record(folder).roster
    assert [person.name for person in roster.participants] == [
        "Window",
        "Doorway",
        "Screen",
        "Board",
    ]
    assert roster.excluded == {"D"}


@pytest.mark.parametrize("name", ["default", "dbn2"])
def test_a_model_gives_the_probabilities_that_it_gave(name):
    stored = json.loads((STORED / "probabilities.json").read_text())
    events = srr.analyse_timeline(stored["speech"], model=STORED / f"{name}.npz")
    p = [[[*each.p.values()] for each in e.people] for e in events if isinstance(e, Roles)]
    assert np.array(p) == pytest.approx(np.array(stored[name]), abs=1e-6)
