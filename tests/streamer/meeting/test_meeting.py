import os
import resource
import stat
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from srr.clock import SAMPLE_RATE
from srr.errors import InputError, SettingsError, SrrError
from srr.events import Label
from streamer.blocks import Gap
from streamer.meeting import batch
from streamer.meeting.commands import Exclude, Pause, Refused, Rename, Resume, Speed, Start
from streamer.meeting.hosting import obey
from streamer.meeting.opening import new_meeting
from streamer.meeting.runner import Runner
from streamer.meeting.write_up import write_up
from streamer.record import audio
from streamer.settings import Settings
from streamer.sources.opening import open_source
from tests.support.meetings import Scripted, check_kept, stretch, talk
from tests.support.serving import recorded


def hold(folder, steps, **options):
    """A live meeting of blocks and commands, and its record."""
    with new_meeting(Scripted(), Settings(**options), folder) as meeting:
        for step in steps:
            if isinstance(step, np.ndarray | Gap):
                meeting.take(step)
            else:
                obey(meeting, step)
        meeting.finish()
    return recorded(meeting.folder)


def of(record, kind):
    return [event for event in record if kind in (event["type"], event.get("code"))]


def kept(folder):
    return soundfile.read(folder / "audio.wav", dtype="float32")[0]


def test_a_pause_is_unheard_from_its_very_moment_and_the_clock_runs_on(tmp_path):
    steps = [stretch(0, 6), Pause(), stretch(6, 20), Resume(), stretch(20, 30)]
    record = hold(tmp_path, steps, keep_audio=True)
    assert of(record, "paused")[0]["t"] == of(record, "unheard")[0]["t"] == 6
    assert 19.5 <= of(record, "resumed")[0]["t"] <= 20 == of(record, "heard")[0]["t"]
    assert {turn["end"] <= 6 or turn["start"] >= 20 for turn in of(record, "turn")} == {True}
    assert {person["status"] for person in of(record, "roles")[0]["people"]} == {"unheard"}
    assert record[-1]["t"] == 30
    expected = talk().copy()
    expected[6 * SAMPLE_RATE : 20 * SAMPLE_RATE] = 0
    assert np.abs(kept(tmp_path) - expected).max() < 1e-4


@settings(max_examples=15)
@given(st.lists(st.sampled_from([0.013, 0.1, 0.7, 2.0, "pause", "leave", "gap"]), max_size=25))
def test_time_never_goes_backwards_whatever_the_host_does(tmp_path_factory, script):
    steps, clock, paused, out = [], 0, False, False
    for step in [1.0, *script, 1.0]:
        if step == "pause":
            steps.append(Pause() if (paused := not paused) else Resume())
        elif step == "leave":
            steps.append(Exclude("A", out := not out))
        else:
            length = round((1.5 if step == "gap" else step) * SAMPLE_RATE)
            steps.append(Gap(length) if step == "gap" else talk()[clock % 400_000 :][:length])
            clock += length
    folder = tmp_path_factory.mktemp("host")
    record = hold(folder, steps, hop=1, keep_audio=True, roles=False)
    times = [event["t"] for event in record]
    assert times == sorted(times)
    assert [event["seq"] for event in record] == list(range(len(record)))
    assert times[-1] == clock // 160 / 100
    assert len(kept(folder)) == clock


def test_the_lobby_counts_and_keeps_nothing(tmp_path):
    steps = [stretch(0, 10), Exclude("D"), Start(), stretch(10, 15)]
    record = hold(tmp_path, steps, lobby=True, keep_audio=True)
    assert [event.get("code") for event in record[1:3]] == ["excluded", "started"]
    assert record[-1]["t"] == 5
    check_kept(kept(tmp_path), stretch(10, 15) * [1, 1, 1, 0])


def test_the_lobby_tells_of_bad_microphones_once(tmp_path):
    bad = (talk()[:, [0, 0, 2, 3]] * np.float32([1, 1, np.nan, 300])).clip(-1, 1)
    record = hold(tmp_path, [bad, Start(), bad[: 2 * SAMPLE_RATE]], lobby=True)
    assert [(e["t"], e["code"], e["participants"]) for e in of(record, "notice")] == [
        (0, "clipping", ["D"]),
        (0, "unheard", ["C"]),
        (0, "duplicated", ["B"]),
        (0, "started", []),
    ]


def test_someone_left_out_is_neither_analysed_nor_kept(tmp_path):
    record = hold(tmp_path, [talk()], names=["Ann", "", "", ""], exclude=["ann"], keep_audio=True)
    assert of(record, "roles")[0]["people"][0]["status"] == "excluded"
    assert "A" not in {turn["participant"] for turn in of(record, "turn")}
    assert not kept(tmp_path)[:, 0].any()
    mix, _ = soundfile.read(tmp_path / record[0]["audio"][0]["path"])
    assert np.abs(mix - kept(tmp_path).sum(axis=1)).max() < 1e-4


def test_kept_audio_can_be_analysed_again(tmp_path):
    first = hold(tmp_path / "live", [talk()], keep_audio=True)
    source = open_source([str(tmp_path / "live/audio.wav")], Settings())
    again = recorded(batch.analyse(source, Settings(), tmp_path / "again"))
    roles, same = ([p["role"] for p in of(r, "roles")[0]["people"]] for r in (first, again))
    assert roles == same and len(set(roles)) > 1


def test_kept_audio_goes_on_past_four_gibibytes(tmp_path):
    wav, far = audio.GrowingWav(tmp_path / "long.wav", 4), 2**29 + 5
    wav.write(far, stretch(2, 3))
    wav.close()
    with soundfile.SoundFile(tmp_path / "long.wav") as file:
        assert (file.format, file.frames) == ("RF64", far + SAMPLE_RATE)
        file.seek(far)
        assert np.abs(file.read() - stretch(2, 3)).max() < 1e-4


@pytest.mark.parametrize(
    "command", [Start(), Resume(), Speed(2), Rename("A", " \n"), Rename("Z", "Zed"), Exclude("Z")]
)
def test_a_command_that_does_not_fit_changes_nothing(tmp_path, command):
    with new_meeting(Scripted(), Settings(), tmp_path) as meeting:
        with pytest.raises((Refused, SettingsError)):
            obey(meeting, command)
        assert len(recorded(tmp_path)) == 1


def test_a_backlog_from_a_pause_is_not_listened_to(tmp_path):
    answers = []

    def stall(levels):
        if not answers:
            obey(meeting, Pause())
            time.sleep(1.5)
            answers.append(runner.ask(Resume()))

    with new_meeting(Scripted(), Settings(keep_audio=True), tmp_path) as meeting:
        runner = Runner(meeting, Scripted([stretch(0, 1), stretch(1, 1.5), stretch(1.5, 2)]))
        runner.subscribe(lambda events: None, stall)
        runner.run()
    assert isinstance(answers[0].exception(), Refused)  # the source ended before its moment came
    assert kept(tmp_path)[:SAMPLE_RATE].any() and not kept(tmp_path)[SAMPLE_RATE:].any()


def test_the_folder_is_private_and_holds_no_audio_by_default():
    folder = batch.analyse(Scripted([talk()], "replay"), Settings(), None)
    assert folder.parent == Path(os.environ["SRR_MEETINGS"])
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()}
    names = ["events.jsonl", "roles.csv", "turns.csv", "speech.rttm", "report.html"]
    assert modes == dict.fromkeys(names, 0o600)
    assert batch.analyse(Scripted([talk()], "replay"), Settings(), None) != folder


@pytest.mark.parametrize("name", ["events.jsonl", "speech.rttm", "audio.wav"])
def test_nothing_is_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="never overwritten"):
        batch.analyse(Scripted([talk()], "replay"), Settings(), tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("failure", [InputError("cut off"), KeyboardInterrupt()])
def test_a_failed_analysis_leaves_nothing(tmp_path, failure):
    with pytest.raises(type(failure)):
        source = Scripted([stretch(0, 5), failure], "replay")
        batch.analyse(source, Settings(keep_audio=True), tmp_path / "new/meeting")
    assert not list(tmp_path.iterdir())


def test_a_live_meeting_outlives_its_source(tmp_path):
    source = Scripted([stretch(0, 5), InputError("cut off")])
    with pytest.raises(InputError), new_meeting(source, Settings(), tmp_path) as meeting:
        Runner(meeting, source).run()
    assert (recorded(tmp_path)[-1]["type"], recorded(tmp_path)[-1]["t"]) == ("end", 5)


def test_a_record_that_the_disk_never_took_is_put_on_another(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    with new_meeting(Scripted(), Settings(hop=1), tmp_path / "full") as meeting:
        meeting.take(stretch(0, 2))
        resource.setrlimit(resource.RLIMIT_FSIZE, (meeting.journal.size, before[1]))
        try:
            meeting.take(stretch(2, 9))
            meeting.finish()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
    with pytest.raises(SrrError, match="The whole record is in"):
        write_up(meeting.journal)
    [rescued] = tmp_path.glob("srr-rescued-*")
    assert [event["t"] for event in of(recorded(rescued), "roles")] == list(range(1, 10))


def test_labels_and_a_meeting_that_the_model_knows_are_told_of(tmp_path):
    source = Scripted([stretch(0, 1)], "replay")
    source.corpus_id = "ES2002d"
    source.reference = [Label("A", at, at + 1, "neutral") for at in range(5000)]
    record = recorded(batch.analyse(source, Settings(), tmp_path))
    assert "ES2002d" in of(record, "trained_on")[0]["message"]
    assert sum(len(event["labels"]) for event in of(record, "reference")) == 5000
    assert max(map(len, (tmp_path / "events.jsonl").read_bytes().splitlines())) < 256 * 1024
