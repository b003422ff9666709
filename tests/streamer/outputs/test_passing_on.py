"""A report, comparison or export says nothing of the sender's folders and other files."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
import soundfile

import srr as library
from tests.support.outputs import analyse, everything_in, srr, unpacked

SECRETS = ("Client X", "Client%20X", "salaries", "private-models", "Tuesday")


@pytest.fixture(scope="module")
def project(real_minute, tmp_path_factory):
    """A meeting whose tracks lie beside an unrelated file, analysed with a model file."""
    project = tmp_path_factory.mktemp("passing") / "project"
    tracks = project / "Client X/Tuesday"
    tracks.mkdir(parents=True)
    samples, rate = soundfile.read(real_minute, dtype="int16")
    for i, name in enumerate(["Ana.wav", "Ben.flac", "Cy 100%.wav", "Zoë.wav"]):
        soundfile.write(tracks / name, samples[:, i], rate)
    (tracks / "salaries.xlsx").write_text("private")
    (project / "private-models").mkdir()
    model = shutil.copy(
        Path(library.__file__).with_name("models") / "default.npz", project / "private-models"
    )
    analyse(project / "meetings/m", tracks, model=str(model), title="Kick-off")
    return project


def media_of(folder):
    root = ElementTree.parse(srr("export", folder, "--to", "eaf").strip()).getroot()
    return [
        (x.get("RELATIVE_MEDIA_URL"), x.get("MIME_TYPE")) for x in root.iter("MEDIA_DESCRIPTOR")
    ]


def test_nothing_that_is_passed_on_names_a_folder_or_another_file(project, tmp_path):
    meeting = project / "meetings/m"
    assert "private-models" in (meeting / "events.jsonl").read_text()
    commands = [
        ("report", meeting),
        ("report", meeting, "--out", tmp_path),
        ("report", meeting, "--person", "Ana"),
        ("export", meeting, "--to", "eaf"),
        ("export", meeting, "--to", "textgrid"),
    ]
    written = [Path(srr(*command).splitlines()[-1]) for command in commands]
    for path in [*written, meeting / "turns.csv"]:
        text = everything_in(path)
        assert "Ana" in text
        assert [word for word in (*SECRETS, project.parent.name) if word in text] == [], path


def test_an_earlier_records_list_of_files_stays_out_but_a_note_on_a_person_stays(project, tmp_path):
    header, *events = (project / "meetings/m/events.jsonl").read_text().splitlines()
    notice = {"type": "notice", "t": 0, "code": "source", "level": "info"}
    notes = [
        notice | {"message": "Left out: salaries.xlsx (not audio).", "participants": []},
        notice | {"message": "The file is cut off after 50 s.", "participants": ["A"]},
    ]
    (tmp_path / "events.jsonl").write_text("\n".join([header, *map(json.dumps, notes), *events]))
    srr("report", tmp_path)
    text = everything_in(tmp_path / "report.html")
    assert "cut off after 50 s" in text
    assert [word for word in SECRETS if word in text] == []


def test_elan_gets_plain_paths_and_types_that_it_draws_even_after_a_move(project, tmp_path):
    for meeting in (project, shutil.copytree(project, tmp_path / "moved", symlinks=True)):
        folder = meeting / "meetings/m"
        assert media_of(folder) == [
            ("./media/Ana.wav", "audio/x-wav"),
            ("./media/Ben.flac", "audio/*"),
            ("./media/Cy 100%.wav", "audio/x-wav"),
            ("./media/Zoë.wav", "audio/x-wav"),
        ]
        assert (folder / "media/Zoë.wav").samefile(meeting / "Client X/Tuesday/Zoë.wav")


def test_elan_gets_no_file_in_which_someone_left_out_can_be_heard(project, tmp_path):
    assert media_of(analyse(tmp_path / "m", project / "Client X/Tuesday", exclude="Ben")) == []


def test_a_live_meeting_is_dated_from_its_start_and_not_from_its_sound_check(project, tmp_path):
    header, *events = (project / "meetings/m/events.jsonl").read_text().splitlines()
    started = {"type": "notice", "t": 0, "code": "started", "level": "info", "message": ""}
    started |= {"participants": [], "value": "2031-05-06T07:08:09+00:00"}
    (tmp_path / "events.jsonl").write_text("\n".join([header, json.dumps(started), *events]))
    srr("report", tmp_path)
    [[opening, *_]] = unpacked((tmp_path / "report.html").read_text())
    assert opening["started"] == "2031-05-06T07:08:09Z"
