import os
import signal
import subprocess
import sys

import pytest
from hypothesis import settings

from tests.support.needs import DATA, ROOT, need

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["HF_HUB_CACHE"] = str(ROOT / ".pytest_cache/hub")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# Under nohup or in the background, commands would inherit ignored signals. They inherit no handler.
for number in (signal.SIGHUP, signal.SIGINT):
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.get_closest_marker("realtime"))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Other tests yield the processor to real-time ones. Priority cannot be raised again."""
    if not item.get_closest_marker("realtime"):
        os.setpriority(os.PRIO_PROCESS, 0, 19)


@pytest.fixture(scope="session")
def data():
    """The folder of public data: AMI, voices and pitch references."""
    need((DATA / "ami").is_dir(), f"no corpus in {DATA}; set SRR_DATA to its folder")
    return DATA


@pytest.fixture(scope="session")
def real_minute(data):
    """One real minute of four headsets. Its reference is the .rttm beside it."""
    return data / "ami/headsets/ES2004a_750-810.flac"


@pytest.fixture(scope="session")
def segmentation_model():
    """The model's file, which is downloaded into the checkout once. Commands find it there."""
    code = "from streamer.segmenter import model_file; print(model_file())"
    online = os.environ | {"HF_HUB_OFFLINE": "0"}
    done = subprocess.run([sys.executable, "-c", code], env=online, capture_output=True, text=True)
    need(not done.returncode, f"no segmentation model: {done.stderr[-300:]}")
    return done.stdout.strip()


@pytest.fixture(autouse=True)
def away_from_users_files(tmp_path, monkeypatch):
    """No test, and no command that it starts, touches the user's files or the network."""
    monkeypatch.setenv("SRR_CACHE", str(tmp_path / "srr-cache"))
    monkeypatch.setenv("SRR_MEETINGS", str(tmp_path / "srr-meetings"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("SRR_AMI_MIRROR", "no-mirror")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
