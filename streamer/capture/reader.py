"""The small program that reads one device. It is the only code that touches PortAudio.

Each device gets a process of its own, because PortAudio lists devices only when it starts, cannot
start again without closing every stream, and can hang or abort when a device is unplugged. A
process can always be killed, and its callback never waits for the analysis to release the GIL.

It reports the inputs, takes one request on standard input, and then sends audio until standard
input closes. It imports nothing of srr, and no numpy, so that it starts quickly and stays small.
"""

import json
import os
import queue
import signal
import struct
import sys
import threading
import time
from contextlib import suppress
from typing import Any, BinaryIO

HEADER = struct.Struct("<?dI")
"""Before each message: whether it is audio (float32) or JSON, its time, and its length in bytes."""

PACKET_SECONDS = 0.05
# ALSA and WASAPI take this as room to spare, but Core Audio as the time between its deliveries.
_BUFFER_SECONDS = 0.025 if sys.platform == "darwin" else 0.1
_BACKLOG_PACKETS = 20
_WATCH_SECONDS = 0.25


def now() -> float:
    """Seconds on a clock that all processes share, and that runs on while the machine sleeps.

    `time.monotonic` stops during sleep on Linux and macOS, and ticks only every 16 ms on Windows.
    """
    if sys.platform == "win32":
        return time.perf_counter()
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    return time.clock_gettime(time.CLOCK_MONOTONIC)


def _send(out: BinaryIO, content: bytes | dict[str, Any], stamp: float = 0.0) -> None:
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    out.write(HEADER.pack(data is content, stamp, len(data)) + data)
    out.flush()


def _capture(out: BinaryIO, request: dict[str, Any]) -> None:
    import sounddevice

    form = request["form"] | {"dtype": "float32"}
    size = 4 * form["channels"] * round(form["samplerate"] * PACKET_SECONDS * 0.9)
    gathered = bytearray()
    packets: queue.Queue[tuple[bytes, float]] = queue.Queue(_BACKLOG_PACKETS)

    def enqueue(data: Any, *_: Any) -> None:
        # PortAudio's own timestamps are zero under some host APIs, and its overflow flag does not
        # say how much was lost. The time of arrival tells both.
        gathered.extend(data)
        if len(gathered) >= size:
            with suppress(queue.Full):
                packets.put_nowait((bytes(gathered), now()))
            gathered.clear()

    def present() -> bool:
        try:
            sounddevice.check_input_settings(**form)
        except sounddevice.PortAudioError:
            return False
        return True

    # With a fixed block size PortAudio would hold samples back, and blur their time of arrival.
    with sounddevice.RawInputStream(
        **form, blocksize=0, latency=_BUFFER_SECONDS, callback=enqueue
    ) as stream:
        # When its device goes, a sound server moves the stream to another microphone and says
        # nothing. Only trying the name again shows it, and only where it can be opened twice.
        watch, watched = request["watch"] and present(), now()
        while stream.active:
            with suppress(queue.Empty):
                _send(out, *packets.get(timeout=_WATCH_SECONDS))
            if watch and now() > watched + _WATCH_SECONDS:
                if not present():
                    break
                watched = now()
        os._exit(0)  # closing a stream whose device has gone can hang


def _exit_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


def main() -> None:
    # Ctrl-C reaches the whole process group, and it is for srr to decide when to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    out = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # drivers print
    try:
        import sounddevice
    except OSError:
        _send(out, {"no_portaudio": True})
        return
    except Exception as error:  # importing it starts PortAudio
        _send(out, {"error": str(error)})
        return
    _send(out, {"devices": sounddevice.query_devices(), "hosts": sounddevice.query_hostapis()})
    request = json.loads(sys.stdin.readline())
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        _capture(out, request)
    except sounddevice.PortAudioError as error:
        _send(out, {"error": str(error).partition(": ")[2]})
    finally:
        os._exit(1)


if __name__ == "__main__":
    main()
