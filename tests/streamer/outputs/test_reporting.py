"""`srr report`: what it takes, and what it never overwrites."""

import pytest

from streamer.bulk.many import analyse_each
from streamer.settings import Settings
from tests.support.discussion import discussion, write_rttm
from tests.support.outputs import analyse, refused, srr, table, unpacked

MADE = ("roles.csv", "turns.csv", "speech.rttm", "report.html")


@pytest.fixture
def timelines(tmp_path):
    return [write_rttm(tmp_path / f"day{n}.rttm", discussion(3, 100, n)) for n in (2, 10)]


@pytest.fixture
def meetings(timelines, tmp_path):
    return [analyse(tmp_path / "meetings" / path.stem, path) for path in timelines]


def outputs(folder):
    return [(folder / name).read_bytes() for name in MADE]


def titles(path):
    return [opening["title"] for opening, *_ in unpacked(path.read_text())]


def test_a_wildcard_may_take_in_the_last_comparison(meetings, tmp_path, capsys):
    for _ in range(2):
        srr("report", *(tmp_path / "meetings").iterdir())
    assert sorted(titles(tmp_path / "meetings/comparison.html")) == ["day10", "day2"]
    assert capsys.readouterr().err == ""
    assert "typo" in refused("report", *meetings, tmp_path / "typo")


def test_each_writes_combined_tables_and_its_folder_can_be_reported(timelines, tmp_path):
    out = tmp_path / "all"
    assert analyse_each([*map(str, timelines)], Settings(), out, jobs=1, yes=False)
    srr("rename", out / "day2", "A=Ana")
    for name in ("roles.csv", "turns.csv"):
        assert table(out / name) == [
            row | {"meeting": day, "folder": day}
            for day in ("day2", "day10")
            for row in table(out / day / name)
        ]
    srr("report", out)
    assert titles(out / "comparison.html") == ["day2", "day10"]


def test_each_leaves_a_users_own_table_alone(timelines, tmp_path, capsys):
    (tmp_path / "turns.csv").write_text("mine")
    assert analyse_each([*map(str, timelines)], Settings(), tmp_path, jobs=1, yes=False)
    assert (tmp_path / "turns.csv").read_text() == "mine"
    assert "Combined tables: none" in capsys.readouterr().out


def test_a_comparison_replaces_only_a_comparison(meetings, tmp_path):
    (tmp_path / "index.html").write_text("<title>My site</title>")
    for path in (tmp_path / "index.html", meetings[0] / "report.html"):
        before = path.read_bytes()
        assert "Give --out another name" in refused("report", *meetings, "--out", path)
        assert path.read_bytes() == before
    srr("report", meetings[0], "--out", tmp_path / "week.html")
    srr("report", *meetings, "--out", tmp_path / "week.html")
    assert len(titles(tmp_path / "week.html")) == 2


def without_one(kind):
    def damage(lines):
        lost = [line for line in lines if line.startswith(b'{"type":"%b"' % kind)][2]
        return [line for line in lines if line != lost]

    return damage


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (without_one(b"turn"), "lacks 1 of its lines"),
        (without_one(b"roles"), "lacks 1 of its lines"),
        (lambda lines: [*lines[:30], lines[30][:20]], "breaks off at"),
        (lambda lines: lines[:1], "breaks off at 0 s"),
    ],
)
def test_a_damaged_record_does_not_replace_good_tables(meetings, damage, said, capsys):
    folder = meetings[0]
    record, good = folder / "events.jsonl", outputs(folder)
    record.write_bytes(b"".join(damage(record.read_bytes().splitlines(keepends=True))))
    assert said in refused("report", folder)
    assert said in refused("rename", folder, "A=Ana")
    assert outputs(folder) == good
    for name in MADE:
        (folder / name).unlink()
    for _ in range(2):
        srr("report", folder)
        assert said in capsys.readouterr().err


def test_a_growing_record_can_be_reported_at_any_point(meetings, tmp_path):
    whole = (meetings[0] / "events.jsonl").read_bytes()
    for size in [*range(whole.index(b"\n") + 1, len(whole), len(whole) // 25), len(whole)]:
        (tmp_path / "events.jsonl").write_bytes(whole[:size])
        srr("report", tmp_path)
    assert outputs(tmp_path) == outputs(meetings[0])


def test_ami_people_are_matched_by_who_they_are(data, tmp_path):
    ids = ("ES2002c", "ES2002d")
    folders = [
        analyse(tmp_path / id, data / f"ami/forced_aligned/{id}.rttm", roles=False) for id in ids
    ]
    srr("report", *folders)
    c, d = (opening["keys"] for opening, *_ in unpacked((tmp_path / "comparison.html").read_text()))
    assert [c[f"ES2002c.{x}"] for x in "ABCD"] == [d[f"ES2002d.{x}"] for x in "ABDC"]
    assert len(set(c.values())) == 4
