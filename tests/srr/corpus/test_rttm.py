import pytest
from hypothesis import given
from hypothesis import strategies as st

from srr.corpus import rttm
from srr.corpus.rttm import read_rttm
from srr.errors import InputError
from srr.settings import MAX_HOURS

CLEAN = """\
SPEAKER talk 1 0.500 2.000 <NA> <NA> spk2 <NA> <NA>
SPEAKER talk 1 2.250 1.500 <NA> <NA> spk10 <NA> <NA>
SPEAKER talk 1 4.000 0.250 <NA> <NA> spk2 <NA> <NA>
"""
SPEECH = [("spk2", 0.5, 2.5), ("spk10", 2.25, 3.75), ("spk2", 4.0, 4.25)]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("rttm") / "talk.rttm"

    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_rttm(path)

    return read


VARIANTS = {
    "clean": CLEAN,
    "unsorted": "".join(reversed(CLEAN.splitlines(keepends=True))),
    "comments": ";; made by a diariser\n# 2 speakers\n" + CLEAN.replace("\n", " ;; sure\n"),
    "other line types": "SPKR-INFO talk 1 <NA> <NA> <NA> unknown spk7 <NA> <NA>\n"
    + CLEAN
    + "LEXEME talk 1 9.0 0.3 hello lex spk7 <NA> <NA>\nnon-speech talk 1 9 1 <NA> noise <NA>",
    "tabs": CLEAN.replace(" ", "\t"),
    "aligned": CLEAN.replace(" ", "   "),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "boms": "".join(f"\ufeff{line}\n" for line in CLEAN.splitlines()),
    "lower case": CLEAN.lower(),
    "empty lines": "\n \n" + CLEAN.replace("\n", "\n\n"),
    "title and header": "Weekly talk\ntype file channel onset duration speaker\n" + CLEAN,
    "nine fields": CLEAN.replace(" <NA>\n", "\n"),
    "eight fields": CLEAN.replace(" <NA> <NA>\n", "\n"),
    "confidence": CLEAN.replace("<NA> <NA>\n", "0.93 <NA>\n"),
    "whole confidence": CLEAN.replace("<NA> <NA>\n", "1 <NA>\n"),
    "whole and other confidences": CLEAN.replace("<NA>\n", "\n")
    .replace("<NA> \n", "0.5\n", 1)
    .replace("<NA> \n", "1\n"),
    "percentages": CLEAN.replace("<NA> <NA>\n", "87\n", 1).replace("<NA> <NA>\n", "93\n"),
    "look-ahead": CLEAN.replace("<NA> <NA>\n", "0.9 2\n", 1).replace("<NA>\n", "3\n"),
    **{f"{blank} for empty": CLEAN.replace("<NA>", blank) for blank in ("-", "NA", "None")},
    "word filled in": CLEAN.replace("<NA> <NA> spk", "hello unknown spk"),
    "decimal commas": CLEAN.replace(".", ","),
}


@pytest.mark.parametrize("content", VARIANTS.values(), ids=VARIANTS)
def test_other_tools_files_give_the_same_timeline(read, content):
    ((meeting, timeline),) = read(content).items()
    assert (meeting, timeline.speakers, timeline.duration) == ("talk", ["spk2", "spk10"], 4.25)
    assert [span[:3] for span in timeline.speech] == SPEECH


def test_meetings_in_one_file_are_kept_apart(read):
    meetings = read(CLEAN.replace("talk", "m10") + CLEAN.replace("talk", "m2").replace("spk", "x"))
    assert [(id, timeline.speakers) for id, timeline in meetings.items()] == [
        ("m2", ["x2", "x10"]),
        ("m10", ["spk2", "spk10"]),
    ]


@pytest.mark.parametrize("blank", ["<NA>", "-"])
def test_spaces_in_names_shift_no_field(read, blank):
    content = CLEAN.replace("talk", "team talk 2 3 -").replace("spk", "Speaker ")
    timeline = read(content.replace("<NA>", blank))["team talk 2 3 -"]
    assert timeline.speakers == ["Speaker_2", "Speaker_10"]
    assert timeline.speech[0][1:3] == (0.5, 2.5)


@pytest.mark.parametrize("ending", ["", "<NA>", "<NA> <NA>", "0.9", "1", "0.9 <NA>", "- -"])
@pytest.mark.parametrize(
    "names",
    [
        ["Speaker 0", "Speaker 1"],
        ["Speaker 2", "Speaker 3", "Speaker 40"],
        ["Guest 1", "Speaker 1", "Speaker 2"],
        ["Ann", "Ann 1", "Li Na", "NA"],
        ["0", "1"],
    ],
    ids=", ".join,
)
def test_a_speakers_number_is_not_taken_for_a_confidence(read, names, ending):
    lines = [f"SPEAKER talk 1 {at} 1 <NA> <NA> {name} {ending}\n" for at, name in enumerate(names)]
    assert read("".join(lines))["talk"].speakers == [name.replace(" ", "_") for name in names]


def lines_of(*segments):
    return "".join(f"SPEAKER talk 1 {a} {b} <NA> <NA> {who}\n" for who, a, b in segments)


@pytest.mark.parametrize("lines", [3, 4, 6, 50])
@pytest.mark.parametrize("people", ["ab", "abcd"])
@pytest.mark.parametrize("length", [8, 10, 11])
def test_end_times_in_place_of_durations_are_refused(read, lines, people, length):
    turns = [(people[n % len(people)], 10 * n, 10 * n + length) for n in range(lines)]
    with pytest.raises(InputError, match=r"talk\.rttm seems to give end times"):
        read(lines_of(*turns))


def test_milliseconds_are_refused_though_they_fit_the_limit(read):
    with pytest.raises(InputError, match=r"talk\.rttm seems to be in milliseconds"):
        read(lines_of(("a", 500, 2000), ("b", 2250, 1500), ("a", 4000, 250)))


@pytest.mark.parametrize(
    "segments",
    [
        [("a", 0, 10), ("b", 10, 15), ("a", 25, 30)],
        [("a", 0, 10), ("a", 5, 10), ("b", 12, 20), ("b", 15, 20), ("b", 15, 20)],
        [("ab"[n % 2], n, 5) for n in range(20)],
    ],
)
def test_long_and_overlapping_lines_are_durations(read, segments):
    speech = read(lines_of(*segments))["talk"].speech
    assert [span[:3] for span in speech] == [(who, a, a + b) for who, a, b in segments]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("SPEAKER talk 1 5.0", "speaker is missing"),
        ("SPEAKER talk 1 5.0 1.0 <NA> <NA> <NA> <NA> <NA>", "speaker is missing"),
        ("SPEAKER talk 1 5.0 1.0 - - - - -", "speaker is missing"),
        ("SPEAKER talk 1 nan 1.0 <NA> <NA> A <NA> <NA>", "'nan' is not a time"),
        ("SPEAKER talk 1 0:05 1.0 <NA> <NA> A <NA> <NA>", "'0:05' is not a time"),
        ("SPEAKER talk 1 5.0 -1.0 <NA> <NA> A <NA> <NA>", "negative"),
        ("SPEAKER talk 1 1e999 1.0 <NA> <NA> A <NA> <NA>", "limit of 48 hours"),
        ("SPEAKER talk 1 172000 900 <NA> <NA> A <NA> <NA>", "limit of 48 hours"),
        ("SPEAKR talk 1 5.0 1.0 <NA> <NA> A <NA> <NA>", "not an RTTM line type"),
        (CLEAN.replace("\n", " "), "several segments"),
        ("x" * 3000, "characters long"),
    ],
)
def test_a_bad_line_is_named(read, line, cause):
    with pytest.raises(InputError, match=rf"talk\.rttm, line 4: .*{cause}"):
        read(CLEAN + line)


@pytest.mark.parametrize(
    "line",
    [
        "SPEAKR talk 1 0.1 0.2 <NA> <NA> A <NA> <NA>",
        "SPEAKER talk 1 0.1",
        "SPEAKER talk 1 0:01 0.2 - - A",
        "speaker,talk,1,0.1,0.2,,,A",
        "talk 1 0.1 0.2 - - A",
    ],
)
def test_a_bad_first_line_is_not_taken_for_a_title(read, line):
    with pytest.raises(InputError, match="line 1"):
        read(f"{line}\n{CLEAN}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no SPEAKER lines"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.replace("spk", "Zoë").encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_bad_file_is_named(read, content, cause):
    with pytest.raises(InputError, match=rf"talk\.rttm .*{cause}"):
        read(content)


def test_a_speaker_typed_in_two_ways_is_one_person(read):
    timeline = read(CLEAN.replace("spk2", "Spk2", 1))["talk"]
    assert [span.speaker for span in timeline.speech] == ["Spk2", "spk10", "Spk2"]


def test_a_file_past_the_limit_is_refused(read):
    with pytest.raises(InputError, match="over the limit of 32 MiB"):
        read(b"\n" * (rttm.MAX_MIB * 2**20 + 1))


FIELDS = st.sampled_from([*CLEAN.split(), "-1", "1e9", ";;", "#", "\n", "\ufeff"]) | st.text()


@given(st.binary() | st.lists(st.tuples(st.integers(0, 32), FIELDS), max_size=4))
def test_any_damage_gives_a_sound_timeline_or_a_clear_error(read, damage):
    fields = CLEAN.replace("\n", " \n ").split(" ")
    for at, field in damage if isinstance(damage, list) else ():
        fields[at] = field
    try:
        meetings = read(damage if isinstance(damage, bytes) else " ".join(fields))
    except InputError as error:
        assert "talk.rttm" in str(error)
        return
    for timeline in meetings.values():
        for speaker, start, end, _ in timeline.speech:
            assert speaker in timeline.speakers
            assert 0 <= start <= end + 1e-6 <= MAX_HOURS * 3600 + 1
