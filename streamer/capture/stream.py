"""Starts a device's reader process, and receives its packets."""

import json
import queue
import subprocess
import sys
import threading
from collections import deque
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from srr.errors import DeviceError
from srr.frames import Samples
from streamer.capture import reader
from streamer.capture.inputs import Input, from_portaudio

_START_SECONDS = 15
_BACKLOG_PACKETS = round(10 / reader.PACKET_SECONDS)
_VIRTUAL_WIDTH = 8
_NO_PORTAUDIO = (
    "Live capture needs the PortAudio library. Install libportaudio2 (Debian, Ubuntu) or portaudio "
    "(Fedora, Arch, Homebrew), or pipe audio in with `srr live -`."
)
PERMISSION = (
    "Allow this terminal to use the microphone (macOS: System Settings, Privacy & Security, "
    "Microphone; Windows: Settings, Privacy & security, Microphone)"
)


class Packet(NamedTuple):
    stamp: float
    """When its last sample arrived, by `reader.now`."""
    samples: Samples
    """At the device's own rate and width."""


class Stream:
    """A reader process with its own PortAudio. It lists the `inputs`, and can `open` one."""

    input: Input
    width: int

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", reader.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=1 << 17,
        )
        self._replies: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._packets: deque[Packet] = deque(maxlen=_BACKLOG_PACKETS)
        self.ended = False
        self.last_sound = b""
        """The latest bytes that were not silence, by which to tell this device from its twin."""
        threading.Thread(target=self._receive, name="capture", daemon=True).start()
        reply = self._reply()
        if "devices" not in reply:
            self.close()
            raise DeviceError(
                _NO_PORTAUDIO
                if "no_portaudio" in reply
                else f"The sound system did not start ({reply.get('error', 'no answer')}). "
                "Restart it, or pipe audio in with `srr live -`."
            )
        self.inputs = from_portaudio(reply["devices"], reply["hosts"])

    def open(self, device: Input, highest: int = 1) -> None:
        """Start capturing, wide enough to hold channel `highest`.

        Devices are opened at their own rate and width: asked for less, some refuse and others mix
        their channels together.
        """
        self.input, self.width = device, device.channels or max(_VIRTUAL_WIDTH, highest)
        if device.is_absent:
            self.close()
            return
        request = {
            "form": {"device": device.index, "samplerate": device.rate, "channels": self.width},
            "watch": device.channels is None and not device.is_alias,
        }
        assert self._process.stdin
        with suppress(OSError, ValueError):  # it has ended, as `wait` will say
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()

    def wait(self) -> None:
        """Return once audio flows, or at once if the device is absent."""
        reply = self._reply()
        if "flowing" not in reply and not self.input.is_absent:
            raise DeviceError(
                f"{self.input.label} gives no audio ({reply.get('error', 'no answer')}). Close any "
                f"program that holds it, or plug it in again. {PERMISSION}."
            )

    def peek(self) -> Samples:
        """The audio that `drain` would give."""
        pieces = [packet.samples for packet in self._packets.copy()]
        return np.concatenate([np.zeros((0, self.width), np.float32), *pieces])

    def drain(self) -> list[Packet]:
        """The packets since the last call. Only the latest ten seconds wait."""
        return [self._packets.popleft() for _ in range(len(self._packets))]

    def close(self) -> None:
        self._process.kill()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def _reply(self) -> dict[str, Any]:
        try:
            return self._replies.get(timeout=_START_SECONDS)
        except queue.Empty:
            return {}

    def _receive(self) -> None:
        assert self._process.stdout
        flowing = False
        with self._process.stdout as pipe:
            while len(header := pipe.read(reader.HEADER.size)) == reader.HEADER.size:
                is_audio, stamp, size = reader.HEADER.unpack(header)
                if len(data := pipe.read(size)) < size:
                    break
                if not is_audio:
                    self._replies.put(json.loads(data))
                    continue
                samples = np.frombuffer(data, np.float32).reshape(-1, self.width)
                self._packets.append(Packet(stamp, samples))
                self.last_sound = data.rstrip(b"\0")[-1024:] or self.last_sound
                if not flowing:
                    flowing = True
                    self._replies.put({"flowing": True})
        self.ended = True
        self._replies.put({})
        self._process.wait()


def list_inputs() -> list[Input]:
    stream = Stream()
    stream.close()
    return stream.inputs
