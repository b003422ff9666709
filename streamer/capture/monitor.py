"""Listens to every channel of some inputs before a meeting, for the meters and the guided check."""

import threading
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np

from srr.errors import DeviceError
from srr.events import Notice
from srr.frames import Bools, Floats, Mic, Samples
from srr.hearing import Hearing
from streamer.capture import layout
from streamer.capture.group import DeviceGroup
from streamer.capture.inputs import Input, find
from streamer.capture.wiring import Seat, listen, start

TICK = 0.1
_FAULTS = (Mic.CLIPPING, Mic.DUPLICATED, Mic.NOISY)
_REMEMBERED = round(60 / TICK)


@dataclass(frozen=True, slots=True)
class Reading:
    """A tenth of a second of every channel."""

    level: Floats
    """dB below full scale: minus infinity for digital silence, NaN if not heard."""
    clipping: Bools
    duplicated: Bools
    noisy: Bools


def worth_hearing(inputs: Sequence[Input]) -> list[Input]:
    """The inputs that people could be wearing. An alias would hold a device that is listed too."""
    named = [each for each in inputs if not each.is_alias]
    plugged_in = [each for each in named if not each.is_built_in]
    return plugged_in or named or [find(inputs, None)]


class Monitor:
    """Keeps readings coming in the background, so that the terminal is free to ask questions."""

    def __init__(self, devices: Sequence[Input]) -> None:
        self.problems: list[str] = []
        """Why devices did not open, and what has happened to them since."""
        with ExitStack() as on_failure:
            streams = []
            for stream in start(devices, on_failure):
                try:
                    stream.wait()
                    streams.append(stream)
                except DeviceError as error:
                    stream.close()
                    self.problems.append(str(error))
            if not streams:
                raise DeviceError(" ".join(self.problems))
            virtual = [stream for stream in streams if stream.input.channels is None]
            heard = zip(virtual, listen(virtual), strict=True)
            widths = {stream: layout.width(sound) for stream, sound in heard if sound is not None}
            self.seats = [
                Seat(stream, channel + 1)
                for stream in streams
                for channel in range(widths.get(stream, stream.width))
            ]
            self._group = DeviceGroup(self.seats, [""] * len(self.seats))
            on_failure.pop_all()
        self._readings: deque[Reading] = deque(maxlen=_REMEMBERED)
        self._arrived = threading.Event()
        self._thread = threading.Thread(target=self._run, name="monitor", daemon=True)
        self._thread.start()

    def readings(self) -> list[Reading]:
        """The last minute."""
        return list(self._readings.copy())

    def next(self) -> Reading:
        """Wait for a new reading. With every device gone, one still comes each tick."""
        self._arrived.clear()
        while not self._arrived.wait(TICK):  # in short waits, or Windows would not deliver Ctrl-C
            if not self._thread.is_alive():
                raise DeviceError("The inputs can no longer be read. Run the command again.")
        return self._readings[-1]

    def close(self) -> None:
        self._group.close()
        self._thread.join()  # soxr complains at exit of a resampler that a thread still holds

    def _run(self) -> None:
        hearing = Hearing(len(self.seats))
        for block in self._group.blocks(TICK):
            if isinstance(block, Notice):
                self.problems.append(block.message)
            elif isinstance(block, np.ndarray) and len(block):
                mic = hearing.feed(block).mic
                faults = [(mic == fault).any(axis=0) for fault in _FAULTS]
                self._readings.append(Reading(_level(block), *faults))
                self._arrived.set()


def _level(block: Samples) -> Floats:
    with np.errstate(divide="ignore"):
        level: Floats = 10 * np.log10(block.var(axis=0, dtype=float))
    return level
