import signal

import pytest
import trustme
import yaml
from websockets import InvalidStatus

from tests.support.meetings import live
from tests.support.serving import token_of, trusting

WATCH = "a-watch-token-for-the-wall"


def test_a_resumed_meeting_keeps_its_tokens_port_and_tls(tmp_path):
    authority = trustme.CA()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        tmp_path / "room.pem"
    )
    config = tmp_path / "room.yaml"
    config.write_text(f"server:\n  certificate: room.pem\n  watch_token: {WATCH}\n")
    tls = {"ssl": trusting(authority.cert_pem.bytes().decode())}
    with live("--config", config) as first, first.connect(tls) as host:
        host.until("roles")
        first.stop(signal.SIGKILL)
    for _ in range(2):
        with live("--resume", first.folder, port=None) as srr:
            assert srr.url == first.url and token_of(srr.printed(r"Watch: +(\S+)")[1]) == WATCH
            with srr.connect(tls, token=WATCH) as watcher:
                assert not watcher.hello["can_control"]
            with pytest.raises(InvalidStatus, match="401"), srr.connect(tls, token=None):
                pass
    assert (first.folder / "settings.yaml").stat().st_mode & 0o077 == 0


def test_a_meeting_needs_a_token_unless_its_folder_says_that_it_had_none():
    with live() as first, first.connect() as host:
        host.until("roles")
    with live("--resume", first.folder, port=None) as srr:
        assert srr.url == first.url and srr.token is None

    kept = yaml.safe_load((first.folder / "settings.yaml").read_text())
    del kept["server"]  # as version 0.1 wrote it
    (first.folder / "settings.yaml").write_text(yaml.safe_dump(kept))
    with live("--resume", first.folder) as srr:
        assert srr.token
