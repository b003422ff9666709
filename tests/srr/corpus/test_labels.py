import pytest
from hypothesis import given
from hypothesis import strategies as st

from srr.corpus.labels import LABELLED_ROLES, MAX_MIB, read_labels
from srr.errors import InputError
from srr.events import Label

CLEAN = """\
weekly,weekly_1189_1214,1189,1214,Zoë,Attacker
weekly,weekly_10_30,10.5,30,Zoë,Gatekeeper
weekly,weekly_10_30,10.5,30,Sam,Neutral
"""
ROWS = [line.split(",") for line in CLEAN.splitlines()]
LABELS = [
    Label("Sam", 10.5, 30, "neutral"),
    Label("Zoë", 10.5, 30, "gatekeeper"),
    Label("Zoë", 1189, 1214, "attacker"),
]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("labels") / "weekly.csv"

    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_labels(path)

    return read


def columns(*order):
    return "".join(",".join(row[i] for i in order) + "\n" for row in ROWS)


VARIANTS = {
    "clean": CLEAN,
    "semicolons and decimal commas": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "  "),
    "bars": CLEAN.replace(",", " | "),
    "quoted": "".join(", ".join(f'"{cell}"' for cell in row) + "\n" for row in ROWS),
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "letter case": CLEAN.replace("Attacker", "ATTACKER").replace("\nweekly", "\nWeekly"),
    "decomposed accents": CLEAN.replace("ë", "e\u0308"),
    "titles": "Our roles, by Sam,,,,,\nWeek,12,,,,\n\n" + CLEAN,
    "sapru's header": "MeetingID,ClipID,ClipStartingTime,ClipEndingTime,ParticipantID,SocialRole\n"
    + CLEAN,
    "header in another order": "Role,Speaker name,To,From,Meeting name\n" + columns(5, 4, 3, 2, 0),
    "empty rows and comments": CLEAN.replace("\n", "\n,,,,,\n\n# checked\n"),
    "margins": "".join(f",,{line},\n" for line in CLEAN.splitlines()),
    "row numbers": "".join(f"{n},{line}\n" for n, line in enumerate(CLEAN.splitlines())),
    "remarks": CLEAN.replace("Neutral", "Neutral,on the phone"),
    "no clip column": columns(0, 2, 3, 4, 5),
    "no meeting either": columns(2, 3, 4, 5),
    "empty clip column": CLEAN.replace("weekly_10_30", "").replace("weekly_1189_1214", ""),
    "meeting written once": CLEAN.replace("\nweekly", "\n"),
    "a row twice": CLEAN + CLEAN.splitlines()[1],
    "thousands commas": CLEAN.replace(",1189,1214", ',"1,189","1,214"'),
    "thousands points": CLEAN.replace(",1189,1214", ',1.189,"1.214,0"'),
}


@pytest.mark.parametrize("content", VARIANTS.values(), ids=VARIANTS)
def test_files_as_people_save_them_give_the_same_labels(read, content):
    assert read(content) == {"weekly": LABELS}


def test_meetings_in_one_file_are_kept_apart(read):
    assert read(CLEAN + "retro,,0,20,Sam,Supporter") == {
        "retro": [Label("Sam", 0, 20, "supporter")],
        "weekly": LABELS,
    }


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("weekly,c,40,60,Sam,Suporter", "Did you mean supporter"),
        ("weekly,c,40,60,Sam,Chair", "Use protagonist, supporter"),
        ("weekly,c,40,60,,Neutral", "participant is missing"),
        ("weekly,c,0:40,1:00,Sam,Neutral", "'0:40' is not a time"),
        ("weekly,c,60,40,Sam,Neutral", "start, then its end"),
        ("weekly,c,1.200,1.330,Sam,Neutral", "must last 1 to 3600 s"),
        ('weekly,c,"1,200",1230,Sam,Neutral', "may mean 1200 or 1.200"),
        ("weekly,c,40,5,60,5,Sam,Neutral", "'5', in the role's column"),
        ("weekly,c,10.5,30,sam,Supporter", "neutral in the same clip on line 3"),
        ("Second half", "start is missing"),
    ],
)
def test_a_doubtful_row_is_named(read, row, cause):
    with pytest.raises(InputError, match=rf"weekly\.csv, line 4: .*{cause}"):
        read(CLEAN + row)


def test_a_bad_first_row_is_not_taken_for_a_title(read):
    with pytest.raises(InputError, match=r"line 1: .*Did you mean attacker"):
        read(CLEAN.replace("Attacker", "Atacker"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"meeting,clip,start,end,participant,role\n", "holds no labels"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (b"PK\x03\x04\0\0", "not UTF-8"),
    ],
)
def test_a_bad_file_is_named(read, content, cause):
    with pytest.raises(InputError, match=rf"weekly\.csv .*{cause}"):
        read(content)


def test_a_file_past_the_limit_is_refused(read):
    with pytest.raises(InputError, match="over the limit of 8 MiB"):
        read(b"\n" * (MAX_MIB * 2**20 + 1))


CELLS = st.sampled_from([*ROWS[0], "", '"', "\n", ";", "1e999", "-1", "role", "start"]) | st.text()


@given(st.binary() | st.lists(st.tuples(st.integers(0, 2), st.integers(0, 5), CELLS), max_size=5))
def test_any_damage_gives_sound_labels_or_a_clear_error(read, damage):
    rows = [list(row) for row in ROWS]
    for row, column, cell in damage if isinstance(damage, list) else ():
        rows[row][column] = cell
    try:
        meetings = read(damage if isinstance(damage, bytes) else "\n".join(map(",".join, rows)))
    except InputError as error:
        assert "weekly.csv" in str(error)
        return
    for label in (label for labels in meetings.values() for label in labels):
        assert label.participant and label.role in LABELLED_ROLES and 0 <= label.start < label.end


@pytest.mark.parametrize("extra", ["annotator name", "file name", "gender", "attendee count"])
def test_another_column_is_not_taken_for_a_needed_one(tmp_path, extra):
    path = tmp_path / "m.csv"
    path.write_text(f"{extra},start,end,speaker,role\nx,0,20,A,Supporter\n")
    assert read_labels(path) == {"m": [Label("A", 0, 20, "supporter")]}


def test_two_columns_that_fit_alike_are_refused(tmp_path):
    path = tmp_path / "m.csv"
    path.write_text("start,end,file name,first name,role\n0,20,x,A,Supporter\n")
    with pytest.raises(InputError, match="line 1: both 'file name' and 'first name'"):
        read_labels(path)
