import os
import signal

import pytest
from hypothesis import settings

from tests.support.needs import DATA, need

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# Under nohup or in the background, commands would inherit ignored signals. They inherit no handler.
for number in (signal.SIGHUP, signal.SIGINT):
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


@pytest.fixture(scope="session")
def data():
    """The folder of public data: AMI, voices and pitch references."""
    need((DATA / "ami").is_dir(), f"no corpus in {DATA}; set SRR_DATA to its folder")
    return DATA


@pytest.fixture(scope="session")
def real_minute(data):
    """One real minute of four headsets. Its reference is the .rttm beside it."""
    return data / "ami/headsets/ES2004a_750-810.flac"


@pytest.fixture(autouse=True)
def away_from_users_files(tmp_path, monkeypatch):
    """No test, and no command that it starts, touches the user's files or the network."""
    monkeypatch.setenv("SRR_CACHE", str(tmp_path / "srr-cache"))
    monkeypatch.setenv("SRR_MEETINGS", str(tmp_path / "srr-meetings"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("SRR_AMI_MIRROR", "no-mirror")
