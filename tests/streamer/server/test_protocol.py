import io
import json
import shutil
import socket
import subprocess
import sys
import time
from itertools import pairwise
from urllib.error import HTTPError

import jsonschema
import pytest
import soundfile
from websockets import ConnectionClosed, InvalidStatus

from srr.clock import SAMPLE_RATE
from streamer.server import limits
from tests.support.discussion import discussion, write_rttm
from tests.support.meetings import stretch, talk
from tests.support.needs import ROOT, need
from tests.support.serving import PATIENCE, recorded, serve, stalled_client, wait_for

NODE = ["node"]


@pytest.fixture(scope="module")
def hour(tmp_path_factory):
    """An hour of sixteen people: several megabytes of events."""
    return write_rttm(tmp_path_factory.mktemp("hour") / "hour.rttm", discussion(16, 3600))


@pytest.fixture(scope="module")
def over(hour):
    with serve("replay", hour, "--speed", 1e6, "--hop", 10) as srr:
        srr.printed("The meeting is over")
        yield srr


def test_the_real_minute_gives_roles_every_twenty_seconds(real_minute):
    with serve("replay", real_minute, "--speed", 30) as srr, srr.connect() as client:
        client.until("end")
        assert [event["t"] for event in client.of("roles")] == [20, 40, 60]
        assert [event for event in client.events if "seq" in event] == recorded(srr.folder)[1:]


def test_a_meeting_that_the_model_was_trained_on_says_so(data):
    with serve("replay", data / "ami/forced_aligned/ES2002d.rttm") as srr, srr.connect() as client:
        client.until("notice", code="trained_on")
        srr.printed("Warning.*trained on ES2002d")
        assert client.of("reference")[0]["labels"]


def test_all_traffic_fits_the_schema():
    with serve("demo", "--hop", 2) as srr, srr.connect() as client:
        schema = json.loads(srr.get("/schema.json"))
        commands = [
            {"type": "rename", "participant": "A", "name": "Zoë"},
            {"type": "exclude", "participant": "D", "excluded": True},
            {"type": "wall_roles", "shown": True},
            {"type": "speed", "speed": 20},
            {"type": "start"},
        ]
        for command in commands:
            jsonschema.validate(command, {"$ref": "#/$defs/Command", "$defs": schema["$defs"]})
            client.send(**command)
        client.until("error")
        client.until("roles", t=30)
        client.send("end")
        client.until("end")
        jsonschema.validate(srr.health(), {"$ref": "#/$defs/Health", "$defs": schema["$defs"]})
        with srr.connect() as late:
            hello = late.hello
    validator = jsonschema.Draft202012Validator(schema)
    for message in [hello, *client.events]:
        validator.validate(message)
    assert not validator.is_valid(client.of("roles")[0] | {"people": [{}]})
    kinds = {"levels", "turn", "roles", "notice", "error", "end"}
    assert {event["type"] for event in client.events} == kinds
    assert (hello["mode"], hello["state"], hello["speed"]) == ("simulated", "ended", 20)
    assert (hello["participants"][0]["name"], hello["excluded"]) == ("Zoë", ["D"])
    assert hello["page"]["wall_roles"]


def test_a_late_client_gets_the_latest_events_that_fit(over):
    with over.connect({"max_size": limits.MAX_MESSAGE}) as client:
        client.until("end")
    assert 100 < len(client.events) < 1000
    assert client.events == recorded(over.folder)[-len(client.events) :]


@pytest.mark.parametrize(("types", "since"), [(None, 0), ("roles", 0), ("roles,turn", 2500)])
def test_since_resumes_without_a_gap(over, types, since):
    with over.connect({"max_size": limits.MAX_MESSAGE}, types=types, since=since) as client:
        client.until("end")
    missed = recorded(over.folder)[since + 1 :]
    assert client.events == [e for e in missed if not types or e["type"] in f"{types},end"]


def test_the_end_always_comes(over):
    with over.connect(types="levels", since=10**9) as client:
        assert client.events == [] and client.until("end")


def test_the_past_comes_over_http_in_pages(over):
    events, pages = [], 0
    while page := over.get("/events", since=events[-1]["seq"] if events else 0):
        assert len(page) <= limits.EVENTS_PAGE
        events += map(json.loads, page.splitlines())
        pages += 1
    assert pages > 1 and events == recorded(over.folder)[1:]


@pytest.mark.parametrize("query", [{"types": "role"}, {"since": "x"}, {"since": "nan"}])
def test_a_wrong_query_is_explained(over, query):
    with pytest.raises(InvalidStatus) as refusal, over.connect(**query):
        pass
    assert refusal.value.response.status_code == 400
    assert next(iter(query)).encode() in refusal.value.response.body


@pytest.mark.parametrize("command", [[sys.executable, "client.py"], [*NODE, "client.mjs"]])
def test_the_example_clients_print_every_update(over, command):
    need(shutil.which(command[0]), "no Node.js on PATH")
    options = {"cwd": ROOT / "examples", "timeout": PATIENCE, "text": True}
    lines = subprocess.check_output([*command, over.url], **options).splitlines()
    assert [line.split()[0] for line in lines] == [str(t) for t in range(10, 3601, 10)]
    last = [event for event in recorded(over.folder) if event["type"] == "roles"][-1]
    assert lines[-1].split()[1:] == [f"{p['participant']}={p['role']}" for p in last["people"]]


def test_a_replay_can_be_held_sped_up_and_listened_to(tmp_path):
    soundfile.write(tmp_path / "talk.flac", talk(), SAMPLE_RATE)
    with serve("replay", tmp_path / "talk.flac", "--speed", 0.1) as srr, srr.connect() as client:
        client.send("pause")
        client.until("notice", code="paused")
        held = srr.health()
        client.send("exclude", participant="B")
        client.until("notice", code="excluded")
        client.send("speed", speed=1000)
        client.until("notice", code="speed")
        time.sleep(0.3)
        assert (srr.health()["t"], held["state"]) == (held["t"], "paused")
        client.send("resume")
        assert client.until("end")["t"] == 30
        assert "unheard" not in {notice["code"] for notice in client.of("notice")}

        sound, rate = soundfile.read(io.BytesIO(srr.get("/audio", start=3, seconds=2)))
        mixed = stretch(3, 5).sum(axis=1)
        assert rate == SAMPLE_RATE
        assert sound @ mixed > 0.8 * (sound @ sound * (mixed @ mixed)) ** 0.5
        with pytest.raises(HTTPError, match="400"):
            srr.get("/audio", seconds=31)
        client.send("pause")
        assert "over" in client.until("error")["message"]


@pytest.mark.parametrize("speed", [0.2, 500])
def test_levels_follow_the_wall_clock_and_not_the_meetings(hour, speed):
    with serve("replay", hour, "--speed", speed) as srr:
        start = time.monotonic()
        with srr.connect(types="levels") as client:
            times = [client.until("levels")["t"] for _ in range(12)]
        assert len(times) <= (time.monotonic() - start) * 10 + 5
        assert min(later - t for t, later in pairwise(times)) <= speed / 2


def test_a_stalled_client_holds_nobody_up_and_misses_nothing(hour):
    with serve("replay", hour, "--hop", 10) as srr, srr.connect() as host:
        narrow = socket.socket()
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        narrow.connect(("127.0.0.1", srr.port))
        with srr.connect({"sock": narrow, "max_queue": 1}) as slow:
            host.send("speed", speed=300)
            host.until("roles", t=600)
            host.send("end")
            host.until("end")
            slow.until("end")
        assert [event for event in slow.events if "seq" in event] == recorded(srr.folder)[1:]
        assert len(slow.of("levels")) < len(host.of("levels"))

        with stalled_client(srr, since=0), socket.create_connection(("127.0.0.1", srr.port)):
            assert srr.stop() == 0
        assert "Traceback" not in srr.output and not srr.folder.exists()


@pytest.mark.parametrize(
    "message", ["", "[]", "[" * 2000, b"\xff", '{"type":"speed","speed":0}', '{"type":"dance"}']
)
def test_nonsense_gets_an_error(over, message):
    with over.connect(types="levels") as client:
        client.socket.send(message)
        assert "not a command" in client.until("error")["message"]


@pytest.mark.parametrize(("messages", "code"), [(["x" * 5000], 1009), (["{}"] * 300, 1008)])
def test_too_much_from_a_client_closes_it(over, messages, code):
    with over.connect(types="levels") as client, pytest.raises(ConnectionClosed) as closed:
        for message in messages:
            client.socket.send(message)
        client.until("nothing")
    assert closed.value.rcvd.code == code
    wait_for(lambda: over.health()["clients"] == 0)
