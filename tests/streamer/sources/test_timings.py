"""Who spoke when from other tools' files, alone and with audio."""

import json

import numpy as np
import pytest
from praatio import textgrid
from pympi import Elan

from srr.errors import InputError
from srr.events import Turn
from streamer.meeting import batch
from streamer.record.reading import read_record
from streamer.settings import load_settings
from streamer.sources.opening import open_source
from tests.support.recordings import RATE, opened, played, save

SPEECH = [("Ana Silva", 0.5, 2.5), ("Zoë", 2.25, 3.75), ("Ana Silva", 5.0, 6.25)]
PEOPLE = ["Ana Silva", "Zoë"]


def vtt(path, text, speech=SPEECH):
    cues = [
        f"{number}\r\n00:00:{start:06.3f} --> 00:00:{end:06.3f}\r\n{text.format(who)}\r\n"
        for number, (who, start, end) in enumerate(speech)
    ]
    path.write_text("\ufeffWEBVTT\r\n\r\n" + "\r\n".join(cues), encoding="utf-8", newline="")


def whisperx(path, by_word):
    segments = [{"start": a, "end": b, "speaker": who, "text": "secret"} for who, a, b in SPEECH]
    if by_word:
        segments = [{"start": 0, "end": 9, "speaker": "Zoë", "words": [*segments, {"word": "7"}]}]
    path.write_text(json.dumps({"segments": segments, "language": "en"}))


def praat(path):
    grid = textgrid.Textgrid()
    for person in PEOPLE:
        spans = [(a, b, "secret") for who, a, b in SPEECH if who == person]
        grid.addTier(textgrid.IntervalTier(person, [*spans, (7, 8, "silent")], 0, 9))
    grid.save(str(path), "long_textgrid", includeBlankSpaces=True)


def elan(path):
    eaf = Elan.Eaf()
    eaf.add_linguistic_type("gloss", "Symbolic_Association", timealignable=False)
    for number, person in enumerate(PEOPLE):
        eaf.add_tier(f"utterance@{number}", part=person)
    for who, start, end in SPEECH:
        eaf.add_annotation(
            f"utterance@{PEOPLE.index(who)}", int(start * 1000), int(end * 1000), "x"
        )
    eaf.add_tier("translation", ling="gloss", parent="utterance@0")
    eaf.add_ref_annotation("translation", "utterance@0", 1000, "secret")
    eaf.to_file(str(path))


WRITERS = {
    "teams.vtt": lambda path: vtt(path, "<v {}>Note: secret</v>"),
    "zoom.vtt": lambda path: vtt(path, "{}: secret: words"),
    "whisperx.VTT": lambda path: vtt(path, "[{}]: secret"),
    "segments.json": lambda path: whisperx(path, by_word=False),
    "words.json": lambda path: whisperx(path, by_word=True),
    "praat.TextGrid": praat,
    "elan.eaf": elan,
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_turns_and_keeps_no_words(tmp_path, name):
    (folder := tmp_path / "given").mkdir()
    WRITERS[name](folder / name)
    with opened(folder) as source:
        notices = played(source)[1]
    assert [span[:3] for span in source.timeline.speech] == SPEECH
    assert [(p.id, p.name) for p in source.speakers] == [("Ana_Silva", "Ana Silva"), ("Zoë", "Zoë")]
    is_transcript = name.lower().endswith((".vtt", ".json"))
    assert ["coarse" in notice.message for notice in notices] == [True] * is_transcript
    assert "secret" not in repr(source.timeline)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nhello\n", "does not say who speaks"),
        ("a.vtt", "WEBVTT\n\n00:01,000 -> 00:02,000\n<v Ana>hello\n", "line 3"),
        ("a.vtt", "hello", "not valid WebVTT"),
        ("a.json", '{"segments": [{"start": 0, "end": 1}]}', "does not say who speaks"),
        ("a.json", '{"segments": [{"start": 2, "end": 1, "speaker": "a"}]}', "no stretch of time"),
        ("a.json", '[{"start": 2, "end": 1e9, "speaker": "a"}]', "48 hours"),
        ("a.json", '{"name": "a package"}', "not WhisperX's JSON"),
        ("a.eaf", "<html>", "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_with_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        opened(tmp_path / name)


def analysed(out, *sources, **options):
    settings = load_settings(**options)
    record = read_record(batch.analyse(open_source([*map(str, sources)], settings), settings, out))
    return record, [event for event in record.events() if isinstance(event, Turn)]


def test_the_limit_on_people_counts_after_those_left_out(tmp_path):
    vtt(path := tmp_path / "a.vtt", "<v {}>x", [(f"s{n}", n, n + 1) for n in range(21)])
    with pytest.raises(InputError, match=r"17 people.*--exclude"):
        analysed(tmp_path / "no", path, exclude="s0,s1,s2,s3")
    _, turns = analysed(tmp_path / "yes", path, exclude="s0,s1,s2,s3,s4")
    assert len({turn.participant for turn in turns}) == 16


def hum(hertz, person):
    time = np.arange(7 * RATE) / RATE
    speaks = sum((time >= a) & (time < b) for who, a, b in SPEECH if who == person)
    return sum(np.sin(2 * np.pi * hertz * n * time) / n for n in range(1, 9)) * speaks / 10


@pytest.mark.parametrize("shared", [False, True])
def test_turns_come_from_the_timings_and_prosody_from_the_audio(tmp_path, shared):
    ana, zoe = hum(110, "Ana Silva"), hum(220, "Zoë")
    sound = ana + zoe if shared else np.column_stack([zoe + ana / 30, ana + zoe / 30])
    sound += np.random.default_rng(0).normal(0, 1e-4, sound.shape)
    paths = tmp_path / "a.vtt", save(tmp_path / "a.wav", sound)
    WRITERS["teams.vtt"](paths[0])
    with opened(*paths) as source:
        assert [source.channel_of(0), source.channel_of(1)] == ([None, None] if shared else [1, 0])
    record, turns = analysed(tmp_path / "out", *paths)
    assert [(turn.start, turn.end) for turn in turns] == [span[1:] for span in SPEECH]
    assert [turn.f0_median for turn in turns] == pytest.approx([110, 220, 110], rel=0.03)
    assert [track.path for track in record.header.audio] == [str(paths[1])]


def test_timings_that_far_outlast_their_audio_are_refused(tmp_path):
    (tmp_path / "a.json").write_text(
        json.dumps([{"start": 0, "end": 90, "speaker": x} for x in "ab"])
    )
    with pytest.raises(InputError, match="run to 90 s, and the audio ends at 7 s"):
        opened(tmp_path / "a.json", save(tmp_path / "a.wav", hum(110, "Zoë")))
