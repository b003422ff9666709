"""One microphone, from the file, pipe or device to the meeting's folder."""

import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import soundfile

from srr.clock import SAMPLE_RATE
from srr.errors import InputError, ModelError, SettingsError
from srr.events import Notice, Roles, Turn
from srr.roles.one_microphone import DOUBT
from streamer.hosting.live_input import live_input
from streamer.meeting import batch
from streamer.meeting.resuming import as_before
from streamer.outputs.sound import clip
from streamer.record.audio import HEADER_BYTES
from streamer.record.reading import read_record
from streamer.segmenter import load_segmenter
from streamer.settings import load_settings
from streamer.sources.opening import open_source
from tests.support import one_microphone as one
from tests.support.background import tune
from tests.support.needs import SRR
from tests.support.recordings import save
from tests.support.serving import serve
from tests.support.spoken import HELD_OUT_VOICES, speak
from tests.support.virtual_room import pitches_in, tones, virtual_room  # noqa: F401

pytestmark = pytest.mark.usefixtures("segmentation_model")


@pytest.fixture(scope="module")
def two(data):
    return one.taking_turns([(0, 0, 10), (1, 10.5, 20.5), (0, 21, 24)])


def analysed(path, **options):
    settings = load_settings(None, **options)
    return batch.analyse(open_source([str(path)], settings), settings, path.parent / "out")


def of(kind, folder):
    return [event for event in read_record(folder).events() if isinstance(event, kind)]


def test_a_laptops_recording_needs_no_option(two, tmp_path):
    path = save(tmp_path / "laptop.m4a", np.column_stack([two.audio, two.audio]), 48_000)
    command = [*SRR, "analyse", path, "--out", tmp_path / "out"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "first sentences, at 0:00, 0:10" in done.stdout

    people = read_record(tmp_path / "out").participants
    assert [(p.name, p.shared) for p in people] == [("Speaker 1", True), ("Speaker 2", True)]
    assert one.score(one.recorded_speech(tmp_path / "out"), two).error < 0.1
    assert of(Turn, tmp_path / "out")[0].f0_mean > 150
    (update,) = of(Roles, tmp_path / "out")
    assert min(min(person.p.values()) for person in update.people) >= DOUBT / 4
    assert any(clip(tmp_path / "out", 1, 2)[HEADER_BYTES:])


def test_names_go_by_first_sentences_and_a_missing_voice_is_reported(two, tmp_path):
    folder = analysed(save(tmp_path / "a.wav", two.audio), names="Ana,Ben,Chi")
    assert [person.name for person in read_record(folder).participants] == ["Ana", "Ben", "Chi"]
    assert one.recorded_speech(folder)[[500, 1500]].tolist() == [[1, 0, 0], [0, 1, 0]]
    assert any("No voice was found for the last 1 of 3" in n.message for n in of(Notice, folder))


@pytest.mark.parametrize("keep_audio", [False, True])
def test_leaving_someone_out_silences_their_whole_microphone(two, tmp_path, keep_audio):
    path = save(tmp_path / "a.wav", two.audio)
    folder = analysed(path, names="Ana,Ben", exclude="Ben", keep_audio=keep_audio)
    assert {turn.participant for turn in of(Turn, folder)} == {"A"}
    assert not any(clip(folder, 0, 24)[HEADER_BYTES:])
    assert not any(soundfile.read(kept)[0].any() for kept in folder.glob("*.wav"))


def test_a_shared_track_beside_one_of_someones_own(data, tmp_path):
    """The room also hears the caller, from its loudspeaker."""
    turns = [(0, 0, 10), (2, 10.5, 18), (1, 18.5, 28.5)]
    room = one.taking_turns(turns)
    save(tmp_path / "call/Room.wav", room.audio * np.where(room.speech[:, 2], 0.3, 1).repeat(160))
    save(tmp_path / "call/Zed.wav", speak(room.speech, HELD_OUT_VOICES)[:, 2])
    tracks = [
        {"file": "Room.wav", "name": "Room", "shared": True},
        {"file": "Zed.wav", "name": "Zed"},
    ]
    folder = analysed(tmp_path / "call", tracks=tracks)
    people = [(person.name, person.shared) for person in read_record(folder).participants]
    assert people == [("Room 1", True), ("Room 2", True), ("Zed", False)]
    assert one.score(one.recorded_speech(folder), room).error < 0.15


def music(seconds):
    return 0.05 * tune(seconds * SAMPLE_RATE, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("sound", "message"),
    [
        (lambda two: np.zeros(12 * SAMPLE_RATE), "digital silence"),
        (lambda two: np.random.default_rng(0).normal(0, 3e-5, 12 * SAMPLE_RATE), "silent"),
        (lambda two: music(18), "No speech .* music"),
        (lambda two: two.audio[: 10 * SAMPLE_RATE], "Only one voice .* --people"),
    ],
    ids=["zeros", "hiss", "music", "one speaker"],
)
def test_what_is_no_meeting_is_refused(two, tmp_path, sound, message):
    with pytest.raises(InputError, match=message):
        analysed(save(tmp_path / "a.wav", sound(two)))
    assert not (tmp_path / "out").exists()


def test_options_that_do_not_fit_are_refused(two, tmp_path, real_minute):
    with pytest.raises(SettingsError, match="3 people and 2 names"):
        analysed(save(tmp_path / "a.wav", two.audio), people=3, names="Ana,Ben")
    with pytest.raises(SettingsError, match="a timing for each"):
        open_source([str(real_minute.with_suffix(".rttm"))], load_settings(None, people=4))
    with pytest.raises(SettingsError, match="--join"):
        live_input(load_settings(None, people=4, join=True))


def test_a_live_pipe_learns_voices_and_cannot_be_resumed(two, tmp_path):
    path = save(tmp_path / "a.wav", np.column_stack([two.audio, two.audio / 2]))
    with (
        path.open("rb") as pipe,
        serve("live", "-", "--people", 2, "--out", tmp_path / "out", stdin=pipe) as srr,
    ):
        assert srr.wait() == 0
    speech = one.recorded_speech(tmp_path / "out")
    assert speech[[500, 1900, 2300]].tolist() == [[1, 0], [0, 1], [1, 0]]
    with pytest.raises(InputError, match="voices are never stored"):
        as_before(load_settings(None), tmp_path / "out")


def test_a_pipe_with_no_speech_says_so(tmp_path):
    command = [*SRR, "analyse", "-", "--people", "2", "--out", tmp_path / "out"]
    audio = save(tmp_path / "a.wav", music(4)).read_bytes()
    assert b"No speech has been found" in subprocess.check_output(command, input=audio)


def test_a_device_is_one_channel_for_everyone(virtual_room):  # noqa: F811
    virtual_room.plug("laptop", channels=2)
    virtual_room.play("laptop", tones([300, 300]))
    options = {"people": 3, "capture": {"device": "laptop"}}
    with pytest.raises(SettingsError, match="before their voice is known"):
        live_input(load_settings(None, exclude="B", **options))
    with closing(live_input(load_settings(None, **options))[0]) as source:
        assert [person.shared for person in source.speakers] == [True] * 3
        blocks = (block for block in source.blocks(0.3) if isinstance(block, np.ndarray))
        assert any(len(block) > 1000 and pitches_in(block) == [300] for block in blocks)


def test_the_model_may_come_from_a_file_but_must_be_the_model(segmentation_model, two, tmp_path):
    path, options = save(tmp_path / "a.wav", two.audio), {"segmentation_model": str(tmp_path / "m")}
    with pytest.raises(ModelError, match="cannot be read"):
        analysed(path, **options)
    (tmp_path / "m").write_bytes(Path(segmentation_model).read_bytes()[:-1])
    with pytest.raises(ModelError, match="SHA-256"):
        analysed(path, **options)

    nothing_cached = os.environ | {"HF_HUB_CACHE": str(tmp_path / "empty")}
    command = [*SRR, "analyse", path, "--out", tmp_path / "out"]
    done = subprocess.run(command, env=nothing_cached, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Downloading onnx-community" in done.stderr
    assert "name it in --segmentation-model" in done.stderr
    subprocess.run(
        [*command, "--segmentation-model", segmentation_model], env=nothing_cached, check=True
    )


def test_without_onnxruntime_it_names_the_python_that_it_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    with pytest.raises(ModelError, match=r"Python 3\.14"):
        load_segmenter()
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
