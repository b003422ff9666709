"""Whole commands on real devices and pipes, with real signals."""

import os
import signal
import subprocess
import time
from collections import Counter

import psutil
import pytest
import soundfile

from tests.support.meetings import refusal
from tests.support.needs import SRR
from tests.support.serving import recorded, serve, wait_for
from tests.support.virtual_room import tones, virtual_room  # noqa: F401


@pytest.fixture
def room(virtual_room):  # noqa: F811
    return virtual_room


def analyse(source, out, **options):
    command = [*SRR, "analyse", source, "--out", out]
    done = subprocess.run(command, capture_output=True, check=True, timeout=120, **options)
    assert b"Warning" not in done.stderr
    return recorded(out)


def talk(events):
    seconds = Counter(dict.fromkeys("ABCD", 0.0))
    for turn in (event for event in events if event["type"] == "turn"):
        seconds[turn["participant"]] += turn["end"] - turn["start"]
    return seconds


@pytest.mark.realtime
def test_the_real_minute_through_a_device_has_the_same_talkers_as_its_file(
    room, real_minute, tmp_path
):
    expected = talk(analyse(real_minute, tmp_path / "file"))
    room.plug("room")
    with serve("live", "--device", "room", "--channels", "1,2,3,4") as srr:
        assert room.play("room", real_minute).wait(200) == 0
        assert srr.stop() == 0
        heard = talk(recorded(srr.folder))
    talkers = {person for person, seconds in heard.items() if seconds > 3}
    assert talkers == {person for person, seconds in expected.items() if seconds > 3}
    assert "C" not in talkers and len(talkers) >= 2
    assert heard == pytest.approx(expected, rel=0.15, abs=1.5)


def test_a_missing_headset_stops_only_a_new_meeting_that_counts_its_wearer(room):
    room.plug("left", 1)
    room.play("left", tones([200]))
    devices = "--device", "left", "--device", "right", "--channels", "1,1"
    assert "No input is called 'right'" in refusal("live", *devices, "--port", 0)
    with serve("live", *devices, "--exclude", "B") as srr, srr.connect() as client:
        assert client.until("notice", code="device_lost")["participants"] == ["B"]
        client.until("levels")
    with serve("live", "--resume", srr.folder) as srr, srr.connect() as client:
        assert "Left out: B" in srr.printed("Ctrl-C").string
        client.until("notice", code="continued")
        client.until("notice", code="device_lost")
        room.plug("right", 1)
        room.play("right", tones([300]))
        assert client.until("notice", code="device_back")["participants"] == ["B"]
        client.send("exclude", participant="B", excluded=False)
        wait_for(lambda: client.until("levels")["people"][1]["level"])


def test_after_a_suspend_the_clock_is_true_and_the_time_is_not_heard(room):
    room.plug("room")
    room.play("room", tones([200, 300, 400, 500]))
    with serve("live", "--device", "room", start_new_session=True) as srr, srr.connect() as client:

        def lateness():
            t = client.until("levels")["t"]
            return time.monotonic() - t

        client.until("levels")
        before = min(lateness() for _ in range(10))
        os.killpg(srr.process.pid, signal.SIGSTOP)
        time.sleep(5)
        os.killpg(srr.process.pid, signal.SIGCONT)

        def unheard():
            client.until("levels")
            notices = [n for n in client.of("notice") if n["participants"] == list("ABCD")]
            edges = [n for n in notices if n["code"] in ("unheard", "heard")]
            spans = zip(edges[::2], edges[1::2], strict=False)
            return sum(end["t"] - start["t"] for start, end in spans)

        wait_for(lambda: unheard() > 3, "the time to be marked")
        wait_for(lambda: abs(lateness() - before) < 0.5, "the clock to be true")
        assert "lost_audio" in [notice["code"] for notice in client.of("notice")]


def test_killing_srr_releases_the_device(room):
    room.plug("room")
    with serve("live", "--device", "room", "--channels", "1,2") as srr:
        children = psutil.Process(srr.process.pid).children()
        assert children
        srr.stop(signal.SIGKILL)

        def running(child):
            try:
                return child.status() != psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return False

        wait_for(lambda: not any(map(running, children)), "the readers to exit")


def test_a_pipe_gives_the_turns_of_its_file(real_minute, tmp_path):
    def turns(events):
        return [(e["participant"], e["start"], e["end"]) for e in events if e["type"] == "turn"]

    piped = analyse("-", tmp_path / "pipe", input=real_minute.read_bytes())
    assert turns(piped) == turns(analyse(real_minute, tmp_path / "file")) != []


@pytest.mark.parametrize("command", ["live", "replay"])
def test_a_pipe_is_served_as_it_arrives_and_stops_while_its_writer_is_silent(
    command, real_minute, tmp_path
):
    reading, writing = os.pipe()
    samples = soundfile.read(real_minute, 8000, dtype="int16")[0]
    os.write(writing, samples[:4000].tobytes())
    raw = ["--raw-rate", 16_000, "--raw-channels", 4]
    with (
        serve(command, "-", *raw, "--out", tmp_path / "out", stdin=reading) as srr,
        srr.connect() as client,
    ):
        assert len(client.hello["participants"]) == 4
        os.write(writing, samples[4000:].tobytes())
        wait_for(lambda: client.until("levels")["t"] > 0.4)
        assert srr.stop() == 0
        assert recorded(srr.folder)[-1]["type"] == "end"
    os.close(reading)
    os.close(writing)
