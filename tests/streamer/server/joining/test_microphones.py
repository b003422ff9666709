import csv
import signal
import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import pytest
import soundfile
from websockets import ConnectionClosed, InvalidStatus

from srr.clock import SAMPLE_RATE
from srr.settings import MAX_PEOPLE
from tests.support.meetings import live, stretch
from tests.support.microphones import joinable, microphone, packet, phones_port, play
from tests.support.needs import ROOT
from tests.support.serving import PATIENCE, token_of, wait_for

SILENCE = np.zeros(160, np.float32)


def handshake(srr, options=None, **query):
    try:
        with microphone(srr, options, **query) as socket:
            return socket.welcome["participant"]
    except InvalidStatus as error:
        return error.response.status_code


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.recv(PATIENCE)
    return closed.value.rcvd.code


def test_the_join_link_admits_a_microphone_and_nothing_more(tmp_path):
    (tmp_path / "room.yaml").write_text("server:\n  watch_token: a-watch-token-for-the-wall\n")
    with joinable("--config", tmp_path / "room.yaml") as srr:
        phones, watch = phones_port(srr), token_of(srr.printed(r"Watch: +(\S+)")[1])
        assert phones.call("GET", "/invitation").json()["keeps_audio"] is False
        assert handshake(phones, name="Ana") == "A"
        assert handshake(srr, name="Ben", token=phones.token) == "B"
        assert handshake(srr, name="Cy") == "C"
        assert handshake(srr, name="X", token=watch) == 403
        assert handshake(phones, {"origin": "https://other.example"}, name="X") == 403
        for token in (None, "wrong", watch, srr.token):
            assert handshake(phones, name="X", token=token) == 401
        for path in ("/events", "/health", "/audio", "/report.html", "/join"):
            assert srr.call("GET", path, token=phones.token).status_code == 401
            assert phones.call("GET", path).status_code == 404
        with pytest.raises(InvalidStatus, match="401"), srr.connect(token=phones.token):
            pass
        assert srr.call("POST", "/join/door", {"open": False}, token=watch).status_code == 403
        panel = srr.call("GET", "/join").json()
        assert panel["link"] == phones.url and panel["qr"].startswith("data:image/svg+xml")
        assert [each["name"] for each in panel["microphones"]] == ["Ana", "Ben", "Cy"]


def test_people_return_leave_and_are_removed_even_after_a_crash():
    with joinable() as srr, srr.connect() as host:
        assert host.hello["participants"] == [] and host.hello["joining"]
        link = phones_port(srr).url
        with microphone(srr, name="Ana") as ana, microphone(srr, name="Ben") as ben:
            keys = ana.welcome["key"], ben.welcome["key"]
            with microphone(srr, key=keys[0]) as again:
                assert (again.welcome["participant"], close_code(ana)) == ("A", 1008)
                srr.call("POST", "/me/leave", key=keys[0])
                assert close_code(again) == 1000
            host.until("notice", code="left", participants=["A"])
            assert handshake(srr, key=keys[0]) == "A"
            host.until("notice", code="joined", participants=["A"])
            srr.call("POST", "/join/remove", {"participant": "B"})
            assert close_code(ben) == 1008
        host.until("notice", code="left", participants=["B"])
        srr.call("POST", "/join/door", {"open": False})
        srr.stop(signal.SIGKILL)
    with joinable("--resume", srr.folder) as srr:
        phones = phones_port(srr)
        assert phones.url == link
        assert [handshake(phones, key=key) for key in (*keys, "unknown")] == ["A", 403, 404]
        assert handshake(phones, name="Cy") == 403
        srr.call("POST", "/join/door", {"open": True})
        with microphone(phones, name="Cy") as cy, srr.connect() as host:
            host.until("notice", code="joined", participants=["C"], value="Cy")
            host.send("end")
            assert close_code(cy) == 1000
        assert srr.wait() == 0


def test_someone_who_joined_twice_can_be_merged_and_then_leave():
    with joinable() as srr, srr.connect() as host:
        with microphone(srr, name="Ana") as first, microphone(srr, name="Ana") as second:
            host.until("notice", code="joined", participants=["B"])
        host.send("merge", participant="B", into="A")
        host.until("notice", code="merged")
        srr.call("POST", "/me/leave", key=second.welcome["key"])
        assert handshake(srr, key=second.welcome["key"]) == "B"
        srr.call("POST", "/me/leave", key=first.welcome["key"])
        assert handshake(srr, name="Cy") == "C"
        host.until("notice", code="joined", participants=["C"])


def test_bad_packets_and_too_many_people_are_refused():
    with joinable() as srr, ExitStack() as stack:
        for query in ({}, {"name": " "}, {"name": "x" * 81}, {"name": "A", "rate": 100}):
            assert handshake(srr, **query) == 400
        for messages, code in [
            (["text"], 1003),
            ([bytes(11)], 1003),
            ([packet(2**63, SILENCE)], 1008),
            ([packet(0, SILENCE[:1])] * 20_000, 1008),
        ]:
            with microphone(srr, name="Bad") as socket, pytest.raises(ConnectionClosed) as closed:
                for message in messages:
                    socket.send(message)
                socket.recv(PATIENCE)
            assert closed.value.rcvd.code == code
        for _ in range(MAX_PEOPLE - 4):
            last = stack.enter_context(microphone(srr, name="Good"))
        assert handshake(srr, name="One too many") == 503
        srr.call("POST", "/me/leave", key=last.welcome["key"])
        assert handshake(srr, name="In her place") == "Q"
        with srr.connect() as host:
            host.until("notice", code="joined", participants=["Q"])
        assert srr.stop() == 0 and "Traceback" not in srr.output


def test_plain_requests_carry_audio_and_show_each_person_only_their_own():
    with joinable("--hop", 1, "--keep-audio") as srr, srr.connect() as host:
        phones = phones_port(srr)
        ana, ben = (
            phones.call("POST", "/mic", name=name, rate=SAMPLE_RATE).json()
            for name in ("Ana", "Benedikt")
        )
        assert phones.call("POST", "/me/mute", {"muted": True}, key=ben["key"]).status_code == 204

        def send(data):
            for who in (ana, ben):
                stream = {"key": who["key"], "stream": who["stream"]}
                assert phones.call("POST", "/mic/audio", data, **stream).status_code == 204

        sound, step = stretch(0, 8)[:, 0], SAMPLE_RATE // 2
        starts = range(0, len(sound), step)
        play(send, [((i + step) / SAMPLE_RATE, i, sound[i : i + step]) for i in starts])
        host.until("turn", participant="A")
        own = phones.call("GET", "/me", key=ana["key"])
        assert own.json()["estimate"]["participant"] == "A" and "Benedikt" not in own.text
        assert own.json()["estimate"]["talk"]["seconds"] > 0
        muted = phones.call("GET", "/me", key=ben["key"]).json()
        assert (muted["microphone"], muted["estimate"]["status"]) == ("muted", "unheard")
        assert phones.call("GET", "/me", key="").status_code == 404
        stale = phones.call("POST", "/mic/audio", packet(0, SILENCE), key=ana["key"], stream=0)
        assert stale.status_code == 409

        srr.call("GET", "/me", key=ana["key"])
        host.send("end")
        wait_for(lambda: phones.call("GET", "/me", key=ana["key"]).json()["report"])
        report = phones.call("GET", "/me/report.html", key=ana["key"])
        assert report.status_code == 200 and "Ana" in report.text
        assert srr.wait() == 0


def test_the_example_joins_beside_wired_channels(tmp_path):
    soundfile.write(tmp_path / "eve.wav", stretch(0, 6)[:, 0], SAMPLE_RATE)
    quiet = np.random.default_rng(0).normal(0, 1e-4, (SAMPLE_RATE, 4)).astype("f4")
    with live("--join", "--host", "127.0.0.1", audio=quiet) as srr, srr.connect() as host:
        command = [sys.executable, "microphone.py", srr.url, "Eve", tmp_path / "eve.wav"]
        said = subprocess.check_output(command, cwd=ROOT / "examples", timeout=PATIENCE, text=True)
        assert said.startswith("Joined as E")
        host.until("turn", participant="E")
        assert srr.stop() == 0
    with (srr.folder / "turns.csv").open(encoding="utf-8-sig") as table:
        assert {row["name"] for row in csv.DictReader(table)} == {"Eve"}
