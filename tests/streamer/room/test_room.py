"""`srr room` through its HTTP API."""

import os
import signal
from pathlib import Path

import numpy as np
import pytest
import soundfile
from websockets import ConnectionClosed

from srr.clock import SAMPLE_RATE
from tests.support.meetings import stretch
from tests.support.microphones import microphone, phones_port
from tests.support.serving import recorded, room, token_of, wait_for
from tests.support.virtual_room import virtual_room  # noqa: F401


def test_only_the_host_runs_the_room_even_on_loopback():
    with room() as srr:
        watch = token_of(srr.printed(r"Watch: +(\S+)")[1])
        assert "/home/?token=" in srr.url and srr.call("GET", "/health").status_code == 404
        for method, path in [
            ("GET", "/room"),
            ("POST", "/room/meeting"),
            ("POST", "/room/resume"),
            ("GET", "/room/devices"),
            ("POST", "/room/check"),
            ("POST", "/room/uploads"),
            ("PUT", "/room/uploads/any/files/a.wav"),
            ("GET", "/room/meetings"),
        ]:
            refusals = [srr.call(method, path, token=token).status_code for token in (None, watch)]
            assert refusals == [401, 403], path


def test_one_meeting_follows_another_and_the_set_up_is_remembered():
    with room() as srr:
        folder = Path(srr.call("GET", "/room").json()["folder"])
        assert srr.call("POST", "/room/meeting", {"kind": "radio"}).status_code == 400
        first = srr.call("POST", "/room/meeting", {"kind": "phones", "title": "One"}).json()
        assert srr.call("POST", "/room/meeting", {"kind": "phones"}).status_code == 409
        old_link = phones_port(srr)
        with srr.connect() as host, microphone(old_link, name="Ana"):
            assert host.hello["room"] and host.hello["state"] == "lobby"
            host.until("notice", code="joined")
            host.send("start")
            host.until("notice", code="started")
            host.send("end")
            host.until("outcome", report=True)
            setup = {"kind": "phones", "title": "Two", "roles": False}
            second = srr.call("POST", "/room/meeting", setup).json()
            with pytest.raises(ConnectionClosed):
                host.until("hello")
        with srr.connect() as host:
            assert (host.hello["title"], host.hello["participants"]) == ("Two", [])
        assert old_link.call("GET", "/invitation").status_code == 401
        with srr.connect() as host:
            host.send("end")
            host.until("outcome")
        assert srr.call("DELETE", f"/room/meetings/{second['id']}").is_success
        assert srr.call("GET", "/events").status_code == 404
        assert srr.stop() == 0
    assert [path.parent.name for path in folder.glob("*/report.html")] == [first["id"]]
    with room() as srr:
        assert srr.call("GET", "/room").json()["setup"].items() >= setup.items()


def test_a_meeting_that_a_crash_cut_short_is_resumed():
    with room() as srr:
        id = srr.call("POST", "/room/meeting", {"kind": "phones"}).json()["id"]
        link = phones_port(srr)
        with srr.connect() as host, microphone(link, name="Ana") as ana:
            host.until("notice", code="joined")
            srr.stop(signal.SIGKILL)
    with room() as srr:
        assert srr.call("POST", "/room/resume", {"id": f"../{id}"}).status_code == 404
        assert srr.call("POST", "/room/resume", {"id": id}).json()["id"] == id
        phones = phones_port(srr)
        assert phones.token == link.token
        with microphone(phones, key=ana.welcome["key"]) as again:
            assert again.welcome["participant"] == "A"


def test_an_uploaded_folder_is_planned_analysed_and_deleted(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    with room(env=os.environ | {"TMPDIR": str(temporary)}) as srr:
        upload = f"/room/uploads/{srr.call('POST', '/room/uploads').json()['id']}"
        assert "Nothing was uploaded" in srr.call("POST", f"{upload}/plan").text
        for outside in ("%2e%2e/a.wav", "%2Ftmp/a.wav", "..%5Ca.wav", "C:a.wav"):
            assert srr.call("PUT", f"{upload}/files/{outside}", b"x").status_code == 400
        for channel, name in enumerate(["Ana", "Ben", "Cy", "Zoë"]):
            soundfile.write(tmp_path / "track.wav", stretch(0, 30)[:, channel], SAMPLE_RATE)
            track = (tmp_path / "track.wav").read_bytes()
            assert srr.call("PUT", f"{upload}/files/call/{name}.wav", track).status_code == 204
        assert srr.call("POST", f"{upload}/analyse").status_code == 409
        assert "2 names" in srr.call("POST", f"{upload}/plan", {"names": ["P", "Q"]}).text
        plan = srr.call("POST", f"{upload}/plan", {"title": "Call"})
        assert plan.json()["people"] == ["Ana", "Ben", "Cy", "Zoë"]
        assert "Zoë.wav" in " ".join(plan.json()["plan"]) and str(temporary) not in plan.text
        srr.call("POST", f"{upload}/analyse")
        done = wait_for(lambda: (s := srr.call("GET", upload).json())["state"] != "analysing" and s)
        assert (done["state"], done["done"]) == ("done", 30)
        folder = Path(os.environ["SRR_MEETINGS"], done["meeting"])
        assert recorded(folder)[0]["title"] == "Call" and (folder / "report.html").exists()
        assert not list(folder.glob("*.wav"))
        wait_for(lambda: not list(temporary.iterdir()))

        upload = f"/room/uploads/{srr.call('POST', '/room/uploads').json()['id']}"
        srr.call("PUT", f"{upload}/files/notes.wav", b"no sound")
        refusal = srr.call("POST", f"{upload}/plan")
        assert refusal.status_code == 400 and refusal.text.startswith("notes.wav")
        assert srr.stop() == 0 and not list(temporary.iterdir())


def test_the_sound_check_finds_a_voice_and_the_meeting_uses_its_channel(virtual_room):  # noqa: F811
    virtual_room.plug("desk")
    speech = np.zeros((20 * 48_000, 4), np.float32)
    noise = np.random.default_rng(0).normal(0, 1, speech.shape)
    speech += 1e-4 * noise
    speech[:, 2] += 0.05 * noise[:, 2] * (np.arange(len(speech)) // 48_000 % 3 > 0)
    with room() as srr:
        assert any("desk" in each["label"] for each in srr.call("GET", "/room/devices").json())
        assert srr.call("GET", "/room/check").status_code == 404
        virtual_room.play("desk", speech)
        channels = srr.call("POST", "/room/check", {"device": ["desk"]}).json()["channels"]
        srr.call("POST", "/room/check/listen")
        voice = wait_for(lambda: srr.call("GET", "/room/check").json()["voice"])
        assert channels[voice["index"]]["channel"] == 3 and not voice["faint"]
        device = channels[0]["device"]
        setup = {"kind": "headsets", "names": ["Cy", "Ana"], "channels": [3, 1]}
        assert srr.call("POST", "/room/meeting", setup | {"device": [device] * 2}).is_success
        assert srr.call("GET", "/room/check").status_code == 404
        assert srr.call("POST", "/room/check").status_code == 409
        with srr.connect() as host:
            assert [person["name"] for person in host.hello["participants"]] == ["Cy", "Ana"]
