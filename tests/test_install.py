"""srr as users install it: outside the checkout, with no corpus and no PortAudio."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import numpy as np
import pytest
import soundfile
from websockets.sync.client import connect

from srr.simulation import demo
from tests.support.needs import ROOT, need


def wheel(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", tmp_path, ROOT], check=True)
    return next(tmp_path.glob("*.whl"))


def git_url(tmp_path):
    need((ROOT / ".git").exists(), "this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


def install(tmp_path, package):
    """Install srr alone in a new environment, which borrows the dependencies from this one."""
    home = tmp_path / "env"
    venv.create(home, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", package], check=True)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (packages / "sounddevice.py").write_text('raise OSError("PortAudio library not found")')
    return home / "bin/srr"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_demo_and_analyse_work_once_installed(tmp_path, package, monkeypatch):
    srr = install(tmp_path, package(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.delitem(os.environ, "PYTHONPATH", raising=False)

    blocks = demo.headsets()
    soundfile.write("meeting.wav", np.concatenate([next(blocks) for _ in range(7)]), 16_000)
    subprocess.run([srr, "analyse", "meeting.wav", "--out", "out"], check=True)
    assert len(Path("out/roles.csv").read_text().splitlines()) == 1 + 4
    assert Path("out/report.html").stat().st_size > 10_000

    command = [srr, "demo", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(
                m[1] for line in process.stdout if (m := re.search(r"//([^/\s]+)", line))
            )
            with connect(f"ws://{address}/ws?types=roles", proxy=None) as socket:
                assert json.loads(socket.recv(60))["mode"] == "simulated"
                assert len(json.loads(socket.recv(60))["people"]) == 4
        finally:
            process.terminate()

    refused = subprocess.run([srr, "live"], capture_output=True, text=True)
    assert refused.returncode != 0
    assert "libportaudio2" in refused.stderr
