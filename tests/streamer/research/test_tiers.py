"""Labels that are made in ELAN or Praat, on what `srr export` wrote."""

import shutil

import numpy as np
import pytest
from pympi import Elan
from typer.testing import CliRunner

from srr.errors import InputError
from srr.events import Label
from srr.frames import Frames
from streamer.cli import app
from streamer.research import own_meetings
from streamer.research.dataset import Dataset
from streamer.research.evaluating import evaluate
from streamer.research.training import train_to_file
from tests.support.labelled import Acted

ACTED = Acted("monday", 0, minutes=3)


def srr(*words):
    result = CliRunner().invoke(app, [*map(str, words)], catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.fixture
def folder(tmp_path):
    """An analysed meeting, away from the timeline that it came from."""
    ACTED.save(tmp_path / "source")
    srr("analyse", tmp_path / "source/monday.rttm", "--out", tmp_path / "team/monday")
    return tmp_path / "team/monday"


def write_eaf(path, tiers):
    eaf = Elan.Eaf(path) if path.exists() else Elan.Eaf()
    for name, intervals in tiers.items():
        if name not in eaf.get_tier_names():
            eaf.add_tier(name)
        for start, end, text in intervals:
            eaf.add_annotation(name, round(start * 1000), round(end * 1000), text)
    eaf.to_file(str(path))


def notes(path):
    options = {"protocols": ["live"], "kinds": ["own"], "folds": 5, "out": None, "jobs": 1}
    return " ".join(evaluate(Dataset([path]), [], fixed=True, **options).notes)


def test_a_blank_export_is_labelled_and_read_back(folder, tmp_path):
    srr("export", folder, "--to", "eaf", "--blank")
    srr("export", folder, "--to", "textgrid")  # the estimates give way to the labels
    with pytest.raises(InputError, match="holds no labels"):
        Dataset([folder / "labels.eaf"]).meetings("sapru")
    roles = {
        f"{who} role": [
            (x.start, x.end, x.role.title()) for x in ACTED.labels if x.participant == who
        ]
        for who in ACTED.letters
    }
    write_eaf(folder / "labels.eaf", roles)
    (meeting,) = Dataset([folder.parent]).meetings("sapru")
    assert (meeting.id, meeting.labels) == ("monday", ACTED.labels)
    speech, acted = (Frames.join(list(m.frames())).speech for m in (meeting, ACTED.labelled()))
    assert (speech[: len(acted)] == acted).mean() > 0.97  # short pauses are bridged
    assert "own estimates" not in notes(folder.parent)
    options = {"labels": None, "kinds": ["own"], "force": False, "jobs": 1}
    summary = train_to_file(Dataset([folder]), "default", out=tmp_path / "m.npz", **options)
    assert "1 other meeting of 4 people" in summary


@pytest.mark.parametrize("name", ["meeting.eaf", "meeting.TextGrid", "roles.csv"])
def test_scoring_against_srrs_own_output_is_flagged_under_any_name(folder, tmp_path, name):
    srr("export", folder, "--to", "eaf")
    srr("export", folder, "--to", "textgrid")
    copy = tmp_path / "source" / f"monday{(folder / name).suffix}"
    shutil.copyfile(folder / name, copy)
    assert "Not a fair test: the labels of monday began as srr's own estimates" in notes(copy)


def test_annotations_become_clips_and_statuses_are_not_silence(tmp_path):
    tiers = {
        "Ann speech": [(1, 50, "speech")],
        "Ann role": [(0, 50, "P"), (50, 50.5, "neutral"), (55, 60, "Supporter")],
        "Bo speech": [(10, 30, "unheard"), (51, 52, "yes")],
        "Bo role": [(10, 30, "unheard")],
        "notes": [(0, 5, "a late start")],
    }
    write_eaf(tmp_path / "retro.eaf", tiers)
    (meeting,) = Dataset([tmp_path]).meetings("sapru")
    clips = [(0, 25, "protagonist"), (25, 50, "protagonist"), (55, 60, "supporter")]
    assert meeting.labels == [Label("Ann", *clip) for clip in clips]
    frames = Frames.join(list(meeting.frames()))
    assert frames.speech.sum(axis=0).tolist() == [4900, 100]
    assert np.flatnonzero(~frames.heard[:, 1])[[0, -1]].tolist() == [1000, 2999]


def test_a_misspelt_role_is_named_with_its_tier_and_time(tmp_path):
    write_eaf(tmp_path / "retro.eaf", {"Ann role": [(3, 50, "suporter")]})
    with pytest.raises(InputError, match=r"Ann role at 3 s: 'suporter'.*Did you mean supporter"):
        Dataset([tmp_path]).meetings("sapru")


def test_training_opens_a_meeting_once(tmp_path, monkeypatch):
    opened, real = [], own_meetings.open_source
    monkeypatch.setattr(own_meetings, "open_source", lambda *a: opened.append(a) or real(*a))
    ACTED.save(tmp_path)
    options = {"labels": None, "kinds": ["own"], "force": False, "jobs": 1}
    train_to_file(Dataset([tmp_path]), "dbn1", out=tmp_path / "m.npz", **options)
    assert len(opened) == 1
