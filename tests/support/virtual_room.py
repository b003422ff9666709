"""Real PortAudio devices on a machine with no sound card, from a PulseAudio server of our own.

Import the `virtual_room` fixture into a test module. Commands that the test starts see its devices.
"""

import ctypes.util
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import soundfile

from tests.support.needs import need

# ALSA's own order: a map of aux channels would record silence.
POSITIONS = "front-left front-right rear-left rear-right front-center lfe side-left side-right"


class VirtualRoom:
    def __init__(self, folder):
        self.folder = folder
        self.environment = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "ALSA_CONFIG_PATH": f"/usr/share/alsa/alsa.conf:{folder}/asoundrc",
        }
        self._devices, self._modules, self._names, self._players = {}, {}, {}, []
        self._write_names()
        self._server = subprocess.Popen(
            [
                *("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "-L"),
                f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1",
            ],
            env=os.environ | {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)},
            stderr=subprocess.DEVNULL,
        )
        deadline = time.monotonic() + 30
        while self._pactl("info", check=False).returncode:
            assert time.monotonic() < deadline, "PulseAudio did not start"
            time.sleep(0.05)

    def plug(self, device, channels=4, rate=48_000, name=None):
        """Add a device. PortAudio calls it `name`, if that is given: ALSA allows no colon there."""
        self._devices[device] = channels
        self._load(
            device,
            name or device,
            *("module-null-sink", f"sink_name={device}", f"rate={rate}"),
            *(f"channels={channels}", f"channel_map={self._map(device)}"),
            "norewinds=1",  # or it would be silent for its first two seconds
        )

    def plug_clocked(self, device, rate):
        """Add a mono device whose clock is the pace at which float32 is written to the result."""
        path = self.folder / f"{device}.fifo"
        self._load(
            device,
            device,
            *("module-pipe-source", f"source_name={device}.monitor", f"file={path}"),
            *("format=float32le", f"rate={rate}", "channels=1"),
        )
        return path.open("wb", buffering=0)

    def add_name(self, device, name):
        self._names[name] = device
        self._write_names()

    def unplug(self, device):
        """Remove a device. As on a desktop, the server moves its listeners to another."""
        for player, on in self._players:
            if on == device:
                player.kill()
        self._pactl("unload-module", self._modules.pop(device))

    def play(self, device, audio, rate=48_000):
        """Start a file, or samples shaped (samples, channels), playing into a device."""
        if isinstance(audio, np.ndarray):
            samples, audio = audio, self.folder / f"{len(self._players)}.wav"
            soundfile.write(audio, samples, rate)
        player = subprocess.Popen(
            [
                *("paplay", "-d", device, f"--channel-map={self._map(device)}"),
                *("--no-remix", "--no-remap", "--latency-msec=300", audio),
            ],
            env=os.environ | self.environment,
        )
        self._players.append((player, device))
        return player

    def close(self):
        for process in [*(player for player, _ in self._players), self._server]:
            process.kill()
            process.wait()

    def _load(self, device, name, *module):
        self._modules[device] = self._pactl("load-module", *module).stdout.strip()
        self._names = {old: on for old, on in self._names.items() if on != device}
        self.add_name(device, name)

    def _map(self, device):
        channels = self._devices[device]
        return "mono" if channels == 1 else ",".join(POSITIONS.split()[:channels])

    def _write_names(self):
        lines = [
            f'pcm."{name}" {{ type pulse; device {device}.monitor }}\n'
            for name, device in self._names.items()
        ]
        (self.folder / "next").write_text("".join(lines))
        (self.folder / "next").replace(self.folder / "asoundrc")

    def _pactl(self, *arguments, check=True):
        return subprocess.run(
            ["pactl", *arguments],
            env=os.environ | self.environment,
            capture_output=True,
            text=True,
            check=check,
        )


@contextmanager
def open_room():
    need(
        shutil.which("pulseaudio")
        and shutil.which("paplay")
        and ctypes.util.find_library("portaudio"),
        "no sound server: install pulseaudio, pulseaudio-utils, libasound2-plugins, libportaudio2",
    )
    # Not under tmp_path: a socket's path must be short.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        room = VirtualRoom(Path(folder))
        try:
            yield room
        finally:
            room.close()


@pytest.fixture
def virtual_room(monkeypatch):
    """A room with no devices yet."""
    with open_room() as room:
        for name, value in room.environment.items():
            monkeypatch.setenv(name, value)
        yield room


def tones(pitches, seconds=60, rate=48_000):
    """A channel for each pitch, in Hz, over a hiss of its own; a pitch of 0 is a dead channel."""
    times = np.arange(seconds * rate, dtype=np.float32)[:, None] / rate
    hiss = np.random.default_rng(sum(pitches)).standard_normal((len(times), len(pitches)), "f")
    pitches = np.array(pitches, np.float32)
    return (0.1 * np.sin(2 * np.pi * pitches * times) + 0.002 * hiss) * (pitches > 0)


def pitches_in(samples, rate=16_000):
    """The strongest pitch in each channel, to the nearest 100 Hz; None where it is not heard."""
    peaks = np.abs(np.fft.rfft(np.nan_to_num(samples), axis=0)).argmax(axis=0)
    return [
        None if np.isnan(channel).all() else round(peak * rate / len(samples), -2)
        for peak, channel in zip(peaks.tolist(), samples.T, strict=True)
    ]
