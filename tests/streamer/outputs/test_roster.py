"""Tables and exports follow the roster, and `srr rename` changes it afterwards."""

from collections import Counter
from contextlib import closing

import pytest

from srr.events import ROLES, End
from streamer.record.journal import Journal
from streamer.record.reading import read_record
from tests.support.discussion import write_rttm
from tests.support.outputs import (
    analyse,
    changing_meeting,
    everything_in,
    exported,
    refused,
    srr,
    table,
)


@pytest.fixture
def folder(tmp_path):
    return changing_meeting(tmp_path / "m")


def talk(folder):
    seconds = Counter()
    for row in table(folder / "turns.csv"):
        seconds[row["participant"], row["name"]] += float(row["end"]) - float(row["start"])
    return seconds


def test_tables_have_people_only_from_when_they_joined(folder):
    assert talk(folder) == {
        ("A", "Ana"): 30,
        ("B", "Ben"): 15,
        ("C", "Chi"): 25,
        ("other", "Other voices"): 10,
    }
    status = {(r["name"], float(r["time"])): r["status"] for r in table(folder / "roles.csv")}
    assert [status.get(("Chi", t)) for t in (20, 60, 100)] == [None, "ok", "ok"]
    assert [status["Ben", t] for t in (60, 80, 100)] == ["ok", "absent", "absent"]
    assert [r["role"] for r in table(folder / "turns.csv") if r["participant"] == "other"] == [""]


def test_tiers_mark_time_away_and_noise_and_give_other_voices_no_role(folder):
    tiers = exported(folder, "eaf")
    assert tiers["Chi speech"] == [(0, 40, "absent"), (42, 67, "speech")]
    assert tiers["Ben speech"] == [(22, 37, "speech"), (60, 100, "absent")]
    assert tiers["Ana speech"][-1] == tiers["Ana role"][-1] == (90, 100, "noisy")
    assert min(start for start, _, text in tiers["Chi role"] if text in ROLES) == 40
    assert tiers["Other voices speech"] == [(68, 78, "speech")]
    assert "Other voices role" not in tiers


def test_renaming_adds_to_the_record_and_leaves_no_old_name_in_the_outputs(folder):
    before = (folder / "events.jsonl").read_bytes()
    assert "Chi is now Zoë=1." in srr("rename", folder, "chi=Zoë=1", "A=Ben", "Ben=Ana")
    assert (folder / "events.jsonl").read_bytes().startswith(before)
    events = list(read_record(folder).written())
    assert [event.seq for event in events] == [*range(1, len(events) + 1)]
    assert isinstance(events[-1], End) and events[-1].t == 100
    assert [*talk(folder)][:3] == [("A", "Ben"), ("B", "Ana"), ("C", "Zoë=1")]
    assert '"Chi"' not in everything_in(folder / "report.html")
    srr("rename", folder, "--names", "P1,,P3")
    assert [name for _, name in talk(folder)][:3] == ["P1", "Ana", "P3"]


@pytest.mark.parametrize("how", [["Chi=ben"], ["--names", "Ana,Ben,Ben"]])
def test_one_name_for_two_people_merges_them(folder, how):
    assert "Chi is merged into Ben." in srr("rename", folder, *how)
    assert talk(folder) == {("A", "Ana"): 30, ("B", "Ben"): 40, ("other", "Other voices"): 10}
    assert exported(folder, "eaf")["Ben speech"] == [(22, 37, "speech"), (42, 67, "speech")]


def test_namesakes_stay_two_people_when_someone_else_is_renamed(tmp_path):
    timeline = write_rttm(tmp_path / "m.rttm", [("A", 0, 9), ("B", 10, 15), ("C", 16, 20)])
    folder = analyse(tmp_path / "m", timeline, names="Li,Li,Cy", exclude="Cy")
    assert "cannot be merged" in refused("rename", folder, "Cy=Li")
    srr("rename", folder, "Cy=Di")
    assert [person.name for person in read_record(folder).participants] == ["Li", "Li", "Di"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "The people are Ana (A), Ben (B), Chi (C)"),
        (["Ana"], "Write OLD=NEW"),
        (["Ana=Di", "Zed=Eve"], "Nobody here is called 'Zed'"),
        (["Ana=Di", "A=Eve"], "two names"),
        (["Ana= "], "1 to 80 characters"),
        (["Other voices=Ana"], "cannot be merged"),
        (["--names", "Di,Eve"], "3 people and 2 names"),
    ],
)
def test_a_wrong_renaming_changes_nothing(folder, arguments, said):
    before = (folder / "events.jsonl").read_bytes()
    assert said in refused("rename", folder, *arguments)
    assert (folder / "events.jsonl").read_bytes() == before


def test_a_meeting_that_is_going_on_is_not_renamed_but_a_killed_one_is(folder):
    with closing(Journal.reopen(folder)):
        assert "still writing" in refused("rename", folder, "Ana=Di")
    record = folder / "events.jsonl"
    record.write_bytes(record.read_bytes()[:-5])
    srr("rename", folder, "Ana=Di")
    *_, last = read_record(folder).written()
    assert (last.code, last.value) == ("renamed", "Di")
