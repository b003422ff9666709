"""`srr report --person`: one person's own figures, and of the others only the group's totals."""

import json
from pathlib import Path

import pytest

from tests.support.discussion import write_rttm
from tests.support.outputs import analyse, changing_meeting, everything_in, refused, srr, unpacked


def own_report(*arguments):
    path = Path(srr("report", *arguments).strip())
    return path, unpacked(path.read_text())


def test_it_holds_their_turns_and_the_groups_totals(tmp_path):
    folder = changing_meeting(tmp_path / "m")
    path, [[opening, *events]] = own_report(folder, "--person", "chi")
    assert path == folder / "report-chi.html"
    assert [(e["start"], e["end"]) for e in events if e["type"] == "turn"] == [(42, 67)]
    group = opening["group"]
    assert (group["people"], group["talk"], group["share"]) == (
        3,
        80,
        pytest.approx(25 / 80, abs=1e-3),
    )
    assert sum(group["roles"].values()) == 90 + 60 + 60


def test_it_is_the_same_whichever_of_the_others_said_what(tmp_path):
    documents = []
    for first, second in ("Benedikt", "Christa"), ("Christa", "Benedikt"):
        turns = [
            ("Ana", 0, 20),
            (first, 21, 50),
            ("Ana", 51, 60),
            (second, 59, 70),
            ("Ana", 72, 80),
        ]
        timeline = write_rttm(tmp_path / "Call-with-christa.rttm", turns)
        path, [[opening, *events]] = own_report(
            analyse(tmp_path / first, timeline), "--person", "Ana"
        )
        assert not {"benedikt", "christa"} & set(
            everything_in(path).lower().replace('"', " ").replace("-", " ").split()
        )
        documents.append(json.dumps([opening["group"], events]))
    assert documents[0] == documents[1]


def test_it_follows_a_name_across_meetings(tmp_path, capsys):
    timeline = write_rttm(tmp_path / "m.rttm", [("A", 0, 30), ("B", 31, 41)])
    casts = ["Zoë,Ben", "Ben,Cy", "Ben,ZOE\u0308"]
    folders = [analyse(tmp_path / f"m{i}", timeline, names=names) for i, names in enumerate(casts)]
    _, meetings = own_report(*folders, "--person", "zoë")
    assert [opening["group"]["share"] for opening, *_ in meetings] == [0.75, 0.25]
    assert [opening["group"]["roles"] for opening, *_ in meetings] == [None, None]
    assert f"zoë is not in {folders[1]}" in capsys.readouterr().err
    assert "Choose from Zoë, Ben, Cy" in refused("report", *folders, "--person", "Di")


def test_namesakes_are_not_guessed_between(tmp_path):
    timeline = write_rttm(tmp_path / "m.rttm", [("A", 0, 30), ("B", 31, 41)])
    folder = analyse(tmp_path / "m", timeline, names="Li,li")
    assert "Use 'Li (A)' or 'li (B)'" in refused("report", folder, "--person", "Li")
    _, [[opening, *_]] = own_report(folder, "--person", "Li (B)")
    assert opening["group"]["share"] == 0.25
