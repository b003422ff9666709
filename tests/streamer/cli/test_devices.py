"""`srr devices`, answered as a person would, with simulated headsets on real PortAudio devices."""

import os
import re
import subprocess
import threading
from contextlib import contextmanager

import numpy as np
import pytest

from srr.simulation.room import Room, mix
from streamer.settings import load_settings
from tests.support.needs import SRR
from tests.support.serving import wait_for
from tests.support.spoken import speak
from tests.support.virtual_room import tones, virtual_room  # noqa: F401


@pytest.fixture
def room(virtual_room):  # noqa: F811
    return virtual_room


def srr(*arguments, **options):
    command = [*SRR, "devices", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=90, **options)


class Conversation:
    def __init__(self, process):
        self.process, self.output, self._seen = process, "", 0
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        while data := os.read(self.process.stdout.fileno(), 4096):
            self.output += data.decode(errors="replace")

    def sees(self, text):
        try:
            wait_for(lambda: text in self.output[self._seen :], seconds=60)
        except AssertionError:
            pytest.fail(f"no {text!r} in:\n{self.output}")
        self._seen = self.output.index(text, self._seen) + len(text)

    def answer(self, question, answer=""):
        self.sees(question)
        self.process.stdin.write(f"{answer}\n".encode())
        self.process.stdin.flush()


@contextmanager
def check(*arguments, cwd):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*SRR, "devices", "--check", *arguments], cwd=cwd, **pipes) as process:
        try:
            yield Conversation(process)
        finally:
            process.kill()


def test_the_list_and_the_levels(room):
    room.plug("desk", name="Desk [b]4")
    room.play("desk", tones([200, 300, 0, 500]) * [1, 0.1, 1, 20])
    listed = srr().stdout
    assert re.search(r"^Desk \[b\]4 +virtual +48 kHz$", listed, re.MULTILINE)
    assert "dB" not in listed
    result = srr("--device", "desk", "--seconds", "2")
    assert result.stderr == ""
    levels = result.stdout
    assert re.search(
        r"1 .* -2[23] dB *\n +2 .* -4[23] dB *\n +3 .* no signal\n +4 .* clipping", levels
    )


def test_one_microphone_has_a_meter_but_is_no_room(room, tmp_path):
    room.plug("laptop", 1)
    room.play("laptop", tones([200]))
    assert re.search(r"laptop +1 +#+\.* +-2[23] dB", srr("--seconds", "1").stdout)
    result = srr("--check", "--names", "Ana,Ben", cwd=tmp_path)
    assert result.returncode == 1
    assert "2 people and only channel 1 of laptop" in result.stderr
    assert not (tmp_path / "room.yaml").exists()


def test_a_sound_system_that_cannot_start_gets_a_short_error(monkeypatch, tmp_path, room):
    (tmp_path / "empty").touch()
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "empty"))
    result = srr()
    assert result.returncode == 1
    assert result.stderr.startswith("srr: The sound system did not start")


def test_an_existing_file_is_never_replaced_unasked(room, tmp_path):
    room.plug("desk")
    (tmp_path / "room.yaml").write_text("title: Ours")
    result = srr("--check", "--names", "Ana,Ben", cwd=tmp_path, stdin=subprocess.DEVNULL)
    assert result.returncode == 1
    assert "exists already" in result.stdout
    assert (tmp_path / "room.yaml").read_text() == "title: Ours"


def test_the_check_finds_everyone_and_what_is_wrong(room, tmp_path, data):
    # Six channels: 2 is dead, 4 has far too much gain, and 6 is a copy of 5.
    def wired(microphones, gain=1):
        return (microphones[:, [0, 1, 2, 3, 4, 4]] * [1, 0, 1, gain, 1, 1]).clip(-1, 1)

    @contextmanager
    def speaking(name, microphone, gain=1):
        dry = np.zeros((12 * 16_000, 5), np.float32)
        dry[:, [microphone]] = speak(np.ones((1200, 1), bool), ["19"])
        sound = mix(dry, Room(gain=(0, 0), leakage=(20, 20), knocks_a_minute=0))
        # The dead microphone's wearer sits next to the first.
        sound[:, 0] += sound[:, 1] * 0.1 * (microphone == 1)
        user.answer(f"{name}: press Enter")
        player = room.play("desk", wired(sound, gain), 16_000)
        yield
        player.kill()
        threading.Event().wait(0.5)

    room.plug("desk", 6)
    room.play("desk", wired(np.random.default_rng(0).normal(0, 3e-4, (16_000 * 90, 5))), 16_000)
    (tmp_path / "room.yaml").write_text("title: Ours")
    with check(cwd=tmp_path) as user:
        user.answer("Replace it", "")
        user.answer("Another name", "new.yaml")
        user.answer("Who is in the meeting?", "Ana")
        user.answer("Who is in the meeting?", "Ana; Zoë; Ben; Chen")
        with speaking("Ana", 1):
            user.sees("Ana is on channel 1 of desk")
        with speaking("Zoë", 0):
            user.sees("Ana was only overheard, through Zoë's microphone")
            user.sees("no signal at all on channel 2 of desk")
        user.answer("Try Ana again?")
        with speaking("Ana", 2):
            user.sees("Ana is on channel 3 of desk")
        with speaking("Ben", 4):
            user.sees("Ben is on channel 5 of desk")
            user.sees("duplicated on channel 6 of desk")
        with speaking("Chen", 3, gain=30):
            user.sees("It is clipping")
        user.answer("try again?", "n")
        user.sees("srr live --config new.yaml")
        assert user.process.wait(60) == 0
        assert user.output.rstrip().endswith("new.yaml")
    settings = load_settings(tmp_path / "new.yaml")
    assert settings.names == ["Ana", "Zoë", "Ben", "Chen"]
    assert (settings.capture.device, settings.capture.channels) == (["desk"], [3, 1, 5, 4])
    assert (tmp_path / "room.yaml").read_text() == "title: Ours"
