"""The tables and exports of a real minute."""

from collections import defaultdict
from itertools import pairwise

import pytest

from srr.events import ROLES, Roles, Turn
from streamer.blocks import Gap
from streamer.meeting import batch
from streamer.record.reading import read_record
from streamer.settings import Settings
from tests.support.meetings import Scripted, stretch
from tests.support.outputs import READERS, analyse, exported, refused, srr, table
from tests.support.timelines import of

NAMES = ["<b>Sam</b>", "=1+1", 'Zoë "Z"', "李伟"]


@pytest.fixture(scope="module")
def folder(real_minute, tmp_path_factory):
    return analyse(tmp_path_factory.mktemp("out") / "m", real_minute, names=NAMES)


@pytest.fixture(scope="module")
def events(folder):
    return list(read_record(folder).events())


def test_roles_csv_holds_every_update(folder, events):
    rows = table(folder / "roles.csv")
    assert ", ".join(rows[0]) == (
        "time, participant, name, status, role, p_protagonist, p_supporter, p_neutral, "
        "p_gatekeeper, applies_from, applies_to"
    )
    assert [
        (float(r["time"]), r["participant"], r["role"], float(r["p_neutral"])) for r in rows
    ] == [
        (update.t, person.participant, person.role, person.p["neutral"])
        for update in of(Roles, events)
        for person in update.people
    ]


def test_turns_csv_and_rttm_hold_every_turn_in_order(folder, events):
    rows = table(folder / "turns.csv")
    assert ", ".join(rows[0]) == (
        "participant, name, start, end, f0_mean, f0_sd, f0_min, f0_max, f0_median, energy_mean, "
        "energy_sd, speech_rate, meeting, role, f0_range, floor_from, after, monologue, overlap"
    )
    turns = sorted(of(Turn, events), key=lambda turn: turn.start)
    expected = [(turn.participant, turn.start, turn.end) for turn in turns]
    assert [(r["participant"], float(r["start"]), float(r["end"])) for r in rows] == expected
    lines = [line.split() for line in (folder / "speech.rttm").read_text().splitlines()]
    assert [(f[7], float(f[3]), round(float(f[3]) + float(f[4]), 2)) for f in lines] == expected


def test_a_turn_has_its_meeting_its_role_and_its_place_on_the_floor(folder, events):
    turns = sorted(of(Turn, events), key=lambda turn: turn.start)
    for row, turn in zip(table(folder / "turns.csv"), turns, strict=True):
        update = max(
            of(Roles, events),
            key=lambda x: min(x.applies[1], turn.end) - max(x.applies[0], turn.start),
        )
        assert row["role"] == update.people["ABCD".index(turn.participant)].role
        assert (row["meeting"], row["overlap"]) == ("ES2004a_750-810", str(int(turn.overlap)))
        for name in ("f0_range", "floor_from", "after", "monologue"):
            assert row[name] == ("" if getattr(turn, name) is None else str(getattr(turn, name)))


@pytest.mark.parametrize("name", ["roles.csv", "turns.csv"])
def test_names_stay_text_in_a_spreadsheet(folder, name):
    assert (folder / name).read_bytes().startswith(b"\xef\xbb\xbf")
    shown = {row["participant"]: row["name"] for row in table(folder / name)}
    assert shown == dict(zip("ABCD", [NAMES[0], "'=1+1", *NAMES[2:]], strict=True))


def test_report_rebuilds_the_same_files_for_their_owner_alone(folder):
    made = {folder / name for name in ("roles.csv", "turns.csv", "speech.rttm", "report.html")}
    before = {path: path.read_bytes() for path in made}
    for path in made:
        path.unlink()
    srr("report", folder)
    assert {path: path.read_bytes() for path in made} == before
    assert {path.stat().st_mode & 0o077 for path in made} == {0}


def test_several_meetings_are_compared(folder, real_minute, tmp_path):
    other = analyse(tmp_path / "other", real_minute.with_suffix(".rttm"))
    done = srr("report", other, folder)
    assert done.splitlines()[-1] == str(tmp_path / "comparison.html")
    assert (tmp_path / "comparison.html").read_text().lower().startswith("<!doctype html")
    assert {row["f0_mean"] for row in table(other / "turns.csv")} == {""}


def test_a_table_that_cannot_be_replaced_is_named(real_minute, tmp_path):
    out = analyse(tmp_path / "m", real_minute.with_suffix(".rttm"))
    (out / "roles.csv").unlink()
    (out / "roles.csv").mkdir()
    assert str(out / "roles.csv") in refused("report", out)
    assert not list(out.glob(".*"))


def test_a_folder_with_no_record_is_named(tmp_path):
    assert str(tmp_path) in refused("report", tmp_path)


@pytest.mark.parametrize("kind", READERS)
def test_an_independent_reader_finds_the_speech_and_roles(folder, events, kind):
    name, expected = dict(zip("ABCD", NAMES, strict=True)), defaultdict(list)
    for turn in of(Turn, events):
        expected[f"{name[turn.participant]} speech"].append((turn.start, turn.end, "speech"))
    for update in of(Roles, events):
        for person in update.people:
            expected[f"{name[person.participant]} role"].append((*update.applies, person.role))
    assert exported(folder, kind) == expected | {"srr estimates": [(0, 60, "default")]}
    blank = {tier: spans * tier.endswith(" speech") for tier, spans in expected.items()}
    assert exported(folder, kind, "--blank") == blank


@pytest.mark.parametrize("kind", READERS)
def test_intervals_never_overlap_and_namesakes_keep_their_tiers(data, tmp_path, kind):
    meeting = data / "ami/forced_aligned/ES2005a.rttm"
    out = analyse(tmp_path / "m", meeting, model="dbn1", names="Li,li,Ana,Sam")
    tiers = exported(out, kind)
    assert len(tiers) == 9 and "li (ES2005a.B) role" in tiers
    assert all(a[1] <= b[0] for tier in tiers.values() for a, b in pairwise(tier))
    assert [span[:2] for span in tiers["Ana role"][:4]] == [(0, 10), (10, 20), (20, 40), (40, 60)]


def test_someone_left_out_is_not_exported_as_silent(real_minute, tmp_path):
    tiers = exported(analyse(tmp_path / "m", real_minute, exclude="B"), "eaf")
    assert tiers["B speech"] == [(0, 60, "excluded")]
    assert {text for *_, text in tiers["B role"]} == {"excluded"}


def test_time_that_was_not_heard_has_no_role(tmp_path):
    source = Scripted([stretch(0, 18), Gap(5 * 16_000), stretch(13, 30)], mode="replay")
    tier = exported(batch.analyse(source, Settings(), tmp_path), "eaf")["A role"]
    assert [(start, end, "role" if text in ROLES else text) for start, end, text in tier] == [
        (0, 18, "role"),
        (18, 20, "unheard"),
        (20, 23, "unheard"),
        (23, 40, "role"),
    ]


def test_an_export_that_was_edited_is_kept(real_minute, tmp_path):
    out = analyse(tmp_path / "m", real_minute.with_suffix(".rttm"))
    first = srr("export", out, "--to", "eaf")
    assert srr("export", out, "--to", "eaf") == first
    (out / "meeting.eaf").write_text("my notes")
    assert srr("export", out, "--to", "eaf").strip() == str(out / "meeting-2.eaf")
    assert (out / "meeting.eaf").read_text() == "my notes"
