import os
import signal
import socket
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

import psutil
import pytest
import soundfile
from websockets import ConnectionClosed

from streamer.outputs import write_outputs
from tests.support.browser import chromium
from tests.support.discussion import discussion, write_rttm
from tests.support.meetings import live, raw, refusal, talk
from tests.support.serving import recorded, serve, stalled_client, wait_for

linux = pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_finishes_the_meeting(number):
    with live() as srr, srr.connect() as client:
        client.until("roles")
        assert srr.stop(number) == 0
        assert client.until("end") == recorded(srr.folder)[-1]
    assert srr.folder.parent == Path(os.environ["SRR_MEETINGS"])
    assert (srr.folder / "report.html").exists() and not list(srr.folder.glob("*.wav"))


def test_the_host_runs_a_meeting_from_lobby_to_end():
    with live("--lobby") as srr, srr.connect() as client:
        assert client.hello["state"] == "lobby"
        assert [client.until("levels")["t"] for _ in range(5)] == [0] * 5
        for command, code in [("start", "started"), ("pause", "paused"), ("resume", "resumed")]:
            client.send(command)
            client.until("notice", code=code)
            client.until("roles")
        client.send("end")
        client.until("end")
        assert srr.wait() == 0
    assert [event for event in client.events if "seq" in event] == recorded(srr.folder)[1:]


def test_a_killed_meeting_loses_nothing_and_carries_on():
    with live("--keep-audio") as srr, srr.connect() as client:
        assert client.hello["keeps_audio"]
        client.send("rename", participant="A", name="Zoë")
        client.until("roles", t=2)
        assert "still writing" in refusal(
            "live", *raw(), "--resume", srr.folder, "--port", 0, input=bytes(64_000)
        )
        srr.stop(signal.SIGKILL)
        with pytest.raises(ConnectionClosed):
            client.until("end")
    seen = [event for event in client.events if "seq" in event]
    assert recorded(srr.folder)[1 : len(seen) + 1] == seen
    assert soundfile.info(srr.folder / "audio.wav").duration >= client.of("levels")[-1]["t"] - 0.01
    write_outputs(srr.folder)

    time.sleep(1)
    began = datetime.fromisoformat(next(e["value"] for e in seen if e.get("code") == "started"))
    restart = (datetime.now(UTC) - began).total_seconds()
    with live("--resume", srr.folder) as srr, srr.connect(since=seen[-1]["seq"]) as again:
        assert again.hello["meeting"] == client.hello["meeting"]
        assert again.hello["participants"][0]["name"] == "Zoë"
        again.until("notice", code="continued")
        assert again.until("notice", code="heard")["t"] >= restart - 0.3
        srr.stop()
        end = again.until("end")
    assert seen + [event for event in again.events if "seq" in event] == recorded(srr.folder)[1:]
    assert soundfile.info(srr.folder / "mix.wav").duration == pytest.approx(end["t"], abs=0.011)

    with chromium() as browser:
        page = browser.new_page()
        page.goto((srr.folder / "report.html").as_uri())
        heard = """path => new Promise((resolve, reject) => Object.assign(new Audio(path), {
            oncanplay() { resolve(this.duration) }, onerror: reject }))"""
        track = recorded(srr.folder)[0]["audio"][0]["path"]
        assert page.evaluate(heard, track) == pytest.approx(end["t"], abs=0.011)


def leave_room(srr, size):
    """No file of the process may grow past this size."""
    psutil.Process(srr.process.pid).rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))


@linux
def test_a_full_disk_stops_nothing_and_writing_resumes():
    with live("--keep-audio") as srr, srr.connect() as client:
        client.until("roles")
        full = (srr.folder / "events.jsonl").stat().st_size + 100
        leave_room(srr, full)
        client.until("notice", code="disk_full", level="warning")
        srr.printed("Warning.*disk is full")
        unwritten = [client.until("roles") for _ in range(2)]
        assert unwritten[-1] not in recorded(srr.folder) and srr.health()["status"] == "disk_full"
        with srr.connect() as late:
            assert unwritten[-1] in late.events
        leave_room(srr, psutil.RLIM_INFINITY)
        client.until("notice", code="disk_full", value=False)
        assert srr.stop() == 0
        end = client.until("end")
    assert [event for event in client.events if "seq" in event] == recorded(srr.folder)[1:]
    assert soundfile.info(srr.folder / "audio.wav").duration == pytest.approx(end["t"], abs=0.011)


@linux
def test_ending_on_a_full_disk_says_what_is_missing(tmp_path):
    with live(env=os.environ | {"TMPDIR": str(tmp_path)}) as srr, srr.connect() as client:
        leave_room(srr, 100)
        client.until("notice", code="disk_full")
        assert srr.stop() == 1
    assert "lacks the meeting's last events" in srr.output
    assert recorded(srr.folder)[0]["type"] == "header"
    assert not list(tmp_path.glob("srr-rescued-*"))


def test_health_counts_audio_that_was_lost():
    with live(audio=talk() * [1, 1, 1, 0]) as srr:
        lost = wait_for(lambda: (health := srr.health())["lost_audio"] > 1 and health)
    assert lost["lost_audio"] == lost["lost_audio_by_participant"]["D"] <= lost["t"] + 0.2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--port", "busy"], "is in use"),
        (["--port", 0, "--names", "Ann,Bo"], "4 people and 2 names"),
        (["--port", 0, "--chair", "Ann"], "Nobody here"),
        (["--speed", "nan"], "--speed must be"),
    ],
)
def test_a_failure_at_the_start_leaves_no_folder(tmp_path, options, cause):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        options = [busy.getsockname()[1] if option == "busy" else option for option in options]
        assert cause in refusal("demo", "--out", tmp_path / "new/meeting", *options)
    assert not list(tmp_path.iterdir())


def altered(change):
    """The `srr` command, with one of its constants changed so that a test can reach it."""
    imports = "from streamer import cli, server; import streamer.server.limits"
    return [sys.executable, "-c", f"{imports}; {change}; cli.main()"]


def test_a_client_that_takes_nothing_is_dropped(tmp_path):
    rttm = write_rttm(tmp_path / "long.rttm", discussion(16, 900))
    program = altered("server.limits.STALL_SECONDS = 3")
    with serve("replay", rttm, "--speed", 1e6, "--hop", 10, program=program) as srr:
        srr.printed("The meeting is over")
        with stalled_client(srr, since=0) as stalled:
            assert stalled.recv(12) == b"HTTP/1.1 101"
            wait_for(lambda: srr.health()["clients"] == 0, seconds=30)  # before any ping could
        assert "Traceback" not in srr.output


def test_a_connection_that_never_finishes_its_request_is_dropped():
    with (
        serve("demo", program=altered("server.limits.STALL_SECONDS = 1")) as srr,
        socket.create_connection(("127.0.0.1", srr.port), timeout=60) as idle,
        srr.connect() as client,
    ):
        idle.sendall(b"GET / HTTP/1.1\r\n")
        assert idle.recv(1) == b""
        client.until("roles")


def test_downloads_count_until_they_are_taken():
    with serve("demo", program=altered("server.limits.MAX_DOWNLOADS = 1")) as srr:
        with socket.socket() as slow:
            slow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            slow.connect(("127.0.0.1", srr.port))
            slow.sendall(b"GET /audio?seconds=30 HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert slow.recv(12) == b"HTTP/1.1 200"
            assert srr.call("GET", "/events").status_code == 503
        wait_for(lambda: srr.call("GET", "/events").status_code == 200)


def test_the_report_is_there_when_a_pipe_ends(tmp_path):
    soundfile.write(tmp_path / "talk.wav", talk(), 16_000)
    with (
        (tmp_path / "talk.wav").open("rb") as pipe,
        serve(
            "replay", "-", "--speed", 99, "--keep-audio", "--out", tmp_path / "m", stdin=pipe
        ) as srr,
    ):
        srr.printed("Report: .*report.html")
        assert srr.health()["state"] == "ended"
    assert soundfile.info(srr.folder / "audio.wav").duration == recorded(srr.folder)[-1]["t"] == 30
