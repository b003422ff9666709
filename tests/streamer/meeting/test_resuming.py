import re
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
import soundfile

from srr.clock import SAMPLE_RATE
from srr.errors import SrrError
from streamer.meeting.commands import Exclude, Pause, Rename
from streamer.meeting.hosting import obey
from streamer.meeting.opening import new_meeting
from streamer.meeting.resuming import as_before, resumed_meeting
from streamer.meeting.runner import Runner
from streamer.outputs import write_outputs
from streamer.record.reading import read_record
from streamer.settings import Settings
from streamer.settings.capture import CaptureSettings
from tests.support.meetings import Scripted, check_kept, stretch
from tests.support.serving import recorded

DESK = CaptureSettings(device=["Desk, left: 2"], channels=[1, 2, 3, 5])


def begin(folder, *commands, ago=60, finish=False):
    """Twelve seconds of a meeting that began so long ago."""
    settings = Settings(hop=5, keep_audio=True, capture=DESK)
    with new_meeting(Scripted(), settings, folder) as meeting:
        meeting.take(stretch(0, 11))
        for command in commands:
            obey(meeting, command)
        meeting.take(stretch(11, 12))
        if finish:
            meeting.finish()
    path, began = folder / "events.jsonl", datetime.now(UTC) - timedelta(seconds=ago)
    started = f'"value":"{began.isoformat()}"'.encode()
    path.write_bytes(re.sub(rb'"value":"\d{4}-.*?"', started, path.read_bytes()))
    return began


def carry_on(folder, source=None, **options):
    source = source or Scripted([stretch(12, 12.1), stretch(12.1, 30)])
    with resumed_meeting(source, Settings(**options), folder) as meeting:
        Runner(meeting, source, resumed=True).run()
    return recorded(folder)


@pytest.mark.parametrize("ending", ["killed", "torn", "unended", "clean"])
def test_the_same_meeting_goes_on_with_its_clock_true(tmp_path, ending):
    began = begin(tmp_path, Rename("B", "李伟"), Exclude("D"), finish=ending == "clean")
    path = tmp_path / "events.jsonl"
    before = path.read_bytes()
    path.write_bytes({"torn": before + b'{"type":"tu', "unended": before[:-1]}.get(ending, before))

    record = carry_on(tmp_path)
    assert path.read_bytes().startswith(before)
    assert [event["seq"] for event in record] == list(range(len(record)))
    assert [event["t"] for event in record] == sorted(event["t"] for event in record)
    back = record[-1]["t"] - 18
    assert 59.8 <= back <= (datetime.now(UTC) - began).total_seconds()
    roles = {e["t"]: [p["status"] for p in e["people"]] for e in record if e["type"] == "roles"}
    assert list(roles) == list(range(5, int(record[-1]["t"]) + 1, 5))
    assert roles[40] == ["unheard"] * 3 + ["excluded"]
    assert roles[max(roles)] == ["ok"] * 3 + ["excluded"]
    assert read_record(tmp_path).participants[1].name == "李伟"

    audio, _ = soundfile.read(tmp_path / "audio.wav")
    assert len(audio) / SAMPLE_RATE == pytest.approx(record[-1]["t"], abs=0.011)
    assert np.abs(audio[: 11 * SAMPLE_RATE] - stretch(0, 11)).max() < 1e-4
    assert not audio[12 * SAMPLE_RATE : -18 * SAMPLE_RATE].any()
    check_kept(audio[-18 * SAMPLE_RATE :], stretch(12, 30) * [1, 1, 1, 0])
    write_outputs(tmp_path)
    assert "李伟" in (tmp_path / "roles.csv").read_text("utf-8-sig")


def test_a_paused_meeting_stays_paused(tmp_path):
    begin(tmp_path, Pause())
    assert max(e["end"] for e in carry_on(tmp_path) if e["type"] == "turn") <= 11


def test_a_microphone_mended_while_the_lobby_was_down_is_heard_again(tmp_path):
    with new_meeting(Scripted(), Settings(lobby=True), tmp_path) as meeting:
        meeting.take(stretch(0, 2) * np.float32([1, 1, np.nan, 1]))
    notices = [(e["t"], e["code"], e["participants"]) for e in carry_on(tmp_path)[1:-1]]
    assert notices == [(0, "unheard", ["C"]), (0, "continued", []), (0, "heard", ["C"])]


def test_a_clock_set_back_writes_over_no_audio(tmp_path):
    begin(tmp_path, ago=-100)
    assert carry_on(tmp_path)[-1]["t"] == 30


def test_the_devices_are_remembered(tmp_path):
    begin(tmp_path)
    assert as_before(Settings(), tmp_path).capture == DESK
    other = CaptureSettings(device=["Other"])
    moved = as_before(Settings(capture=other), tmp_path).capture
    assert DESK.channels
    assert (moved.device, moved.channels) == (["Other"], DESK.channels)


def test_only_a_live_meeting_is_resumed(tmp_path):
    with (
        new_meeting(Scripted(mode="replay"), Settings(), tmp_path),
        pytest.raises(SrrError, match="was not live"),
    ):
        as_before(Settings(), tmp_path)


def test_audio_is_not_kept_against_the_hosts_word(tmp_path):
    begin(tmp_path)
    with pytest.raises(SrrError, match="keeps its audio"):
        as_before(Settings(), tmp_path, keep_audio=False)


@pytest.mark.parametrize(
    ("ago", "options", "cause"),
    [
        (60, {"hop": 7}, "hop set to 5"),
        (60, {"source": Scripted(people=3)}, "has 4 people"),
        (60, {"exclude": ["Nobody"]}, "Nobody"),
        (50 * 3600, {}, "48 hours"),
    ],
)
def test_what_does_not_fit_leaves_the_record_alone(tmp_path, ago, options, cause):
    begin(tmp_path, ago=ago)
    before = (tmp_path / "events.jsonl").read_bytes()
    with pytest.raises(SrrError, match=cause):
        carry_on(tmp_path, **options)
    assert (tmp_path / "events.jsonl").read_bytes() == before
