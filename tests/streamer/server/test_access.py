import ssl
from contextlib import ExitStack
from urllib.error import HTTPError

import pytest
import trustme
from websockets import InvalidStatus

from streamer.server import limits
from tests.support.meetings import refusal
from tests.support.serving import limit_open_files, serve, stalled_client, token_of, wait_for

PRIVATE = ["/events", "/audio", "/health"]
GUEST = "https://intranet.example"


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    config = tmp_path_factory.mktemp("local") / "settings.yaml"
    config.write_text(f"server:\n  origins: [{GUEST}]\n")
    with serve("demo", "--speed", 0.1, "--config", config, preexec_fn=limit_open_files) as srr:
        yield srr


@pytest.fixture(scope="module")
def shared():
    with serve("demo", "--speed", 0.1, "--host", "0.0.0.0") as srr:
        yield srr


def status(srr, path, headers=None, **query):
    try:
        srr.get(path, headers, **query)
    except HTTPError as error:
        return error.code
    return 200


def handshake(srr, options=None, **query):
    try:
        with srr.connect(options, **query) as client:
            return "control" if client.hello["can_control"] else "watch"
    except InvalidStatus as error:
        return error.response.status_code


def test_the_local_user_controls_with_no_token(local):
    assert local.url == f"http://127.0.0.1:{local.port}/"
    assert handshake(local) == handshake(local, {"origin": local.url.rstrip("/")}) == "control"


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://127.0.0.1:1"])
def test_another_website_cannot_listen(local, origin):
    assert handshake(local, {"origin": origin}) == 403
    for path in PRIVATE:
        assert status(local, path, {"Origin": origin}) == 403
        assert status(local, path, {"Sec-Fetch-Site": "cross-site"}) == 403


def test_the_terminal_says_which_setting_admits_a_website(local):
    assert handshake(local, {"origin": "http://localhost:5173"}) == 403
    local.printed("add http://localhost:5173 to server.origins")


def test_a_listed_website_may_watch(local):
    assert handshake(local, {"origin": GUEST}) == "watch"
    assert status(local, "/events", {"Origin": GUEST}) == 200


@pytest.mark.parametrize("host", ["other.example", "127.0.0.1.other.example", "[", ""])
def test_a_foreign_name_is_refused(local, shared, host):
    assert {status(s, p, {"Host": host}) for s in (local, shared) for p in ["/", *PRIVATE]} == {403}


def test_the_machines_own_names_are_known(local, shared):
    assert status(local, "/", {"Host": f"localhost:{local.port}"}) == 200
    link = shared.printed(r"Watch: +http://(\S+?)/")
    assert status(shared, "/", {"Host": link[1]}) == 200


@pytest.mark.parametrize("path", ["/../pyproject.toml", "/%2e%2e/report.py", "/events.jsonl"])
def test_only_the_packages_files_are_served(local, path):
    assert status(local, path) == 404


def test_off_loopback_everyone_needs_a_token(shared):
    for token in (None, "wrong", "é"):
        assert handshake(shared, token=token) == 401
        assert {status(shared, path, token=token) for path in PRIVATE} == {401}
    assert status(shared, "/", token=None) == 200
    assert handshake(shared) == "control"
    assert status(shared, "/health", {"Authorization": f"Bearer {shared.token}"}, token=None) == 200


def test_watching_is_not_controlling(shared):
    token = token_of(shared.printed(r"Watch: +(\S+)")[1])
    with shared.connect(token=token) as client:
        assert not client.hello["can_control"] and shared.token not in str(client.hello)
        client.send("end")
        assert "host" in client.until("error")["message"]
    assert shared.health()["state"] == "listening"


def test_clients_are_limited_and_not_by_the_limit_open_files(local):
    wait_for(lambda: local.health()["clients"] == 0)
    with ExitStack() as clients:
        for _ in range(limits.MAX_CLIENTS):
            clients.enter_context(stalled_client(local, types="notice"))
        wait_for(lambda: local.health()["clients"] == limits.MAX_CLIENTS)
        assert handshake(local) == 503
    wait_for(lambda: handshake(local) == "control")


def test_tls_from_a_certificate_beside_the_settings(tmp_path):
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "room.crt")
    certificate.private_key_pem.write_to_path(tmp_path / "room.key")
    config = tmp_path / "settings.yaml"
    config.write_text("server:\n  certificate: room.crt\n  key: room.key\n")
    trusting = ssl.create_default_context()
    authority.configure_trust(trusting)
    with serve("demo", "--config", config) as srr:
        assert srr.url.startswith("https://")
        assert handshake(srr, {"ssl": trusting}) == "control"
        assert len(srr.get("/audio", tls=trusting, seconds=30)) > 30 * 16_000 * 2
        with srr.connect({"ssl": trusting}) as client:
            assert not client.socket.socket.session.has_ticket

    (tmp_path / "room.key").write_text("not a key")
    assert "room.key: not a certificate and its key" in refusal("demo", "--config", config)
