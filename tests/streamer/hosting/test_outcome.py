from urllib.error import HTTPError

import pytest

from streamer.record.audio import pcm
from tests.support.meetings import live, raw, stretch
from tests.support.serving import serve, token_of


def test_the_host_gets_the_report_before_srr_exits():
    with live("--host", "0.0.0.0") as srr:
        watch = token_of(srr.printed(r"Watch: +(\S+)")[1])
        with srr.connect(hold=1) as host, srr.connect(token=watch) as watcher:
            host.until("roles")
            with pytest.raises(HTTPError, match="404"):
                srr.get("/report.html")
            with srr.connect() as reloaded:
                assert len(reloaded.hello["levels"]["people"]) == 4
            host.send("end")
            outcome = host.until("outcome", reason="host", report=True)
            assert outcome["folder"] == str(srr.folder)
            assert watcher.until("outcome", report=True)["folder"] is None
            with pytest.raises(HTTPError, match="403"):
                srr.get("/report.html", token=watch)
            assert srr.get("/report.html") == (srr.folder / "report.html").read_bytes()
        assert srr.wait() == 0


def test_a_report_that_was_not_written_is_not_claimed():
    with live() as srr, srr.connect() as host:
        host.until("roles")
        (srr.folder / "report.html").mkdir()
        assert srr.stop() == 1
        outcome = host.until("outcome", reason="signal", report=False)
    assert "could not be written" in outcome["message"]


def test_a_meeting_says_that_its_input_ended(tmp_path):
    (tmp_path / "raw").write_bytes(pcm(stretch(0, 2)))
    with (
        (tmp_path / "raw").open("rb") as pipe,
        serve("replay", *raw(), "--speed", 99, stdin=pipe) as srr,
        srr.connect() as host,
    ):
        assert host.until("outcome", reason="input", report=False)["folder"] is None
