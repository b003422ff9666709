"""The room's devices as one stream of blocks, which goes on when a device is lost."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress

from srr.errors import DeviceError
from srr.events import Notice
from srr.frames import Samples
from streamer.blocks import Gap
from streamer.capture import notices, reader
from streamer.capture.alignment import Aligner, JitterBuffer
from streamer.capture.inputs import model, returned
from streamer.capture.stream import Stream
from streamer.capture.wiring import Seat

_STALLED_SECONDS = 3.0
_LOSS_NOTICE_SECONDS = 10.0
_RETRY_SECONDS = (0.5, 5.0)
_COMPARE_SECONDS = 0.4


class _Device:
    """The state of one device, which gets a new stream each time it is plugged in again."""

    def __init__(
        self, stream: Stream, channels: list[int], buffer: JitterBuffer, people: list[str]
    ) -> None:
        self.stream, self.channels, self.buffer, self.people = stream, channels, buffer, people
        self.input, self.inputs = stream.input, stream.inputs
        self.lost = False
        self.found: Stream | None = None  # left here by the search
        self.tries = 0
        self.starved = 0.0
        self.has_twin = sum(model(each.name) == model(self.input.name) for each in self.inputs) > 1


class DeviceGroup:
    """Open devices on one clock, with a column for each seat. `people` are the ids for notices."""

    def __init__(self, seats: Sequence[Seat], people: Sequence[str]) -> None:
        self._devices = []
        for stream in dict.fromkeys(seat.stream for seat in seats):
            columns = [i for i, seat in enumerate(seats) if seat.stream is stream]
            channels = [seats[i].channel - 1 for i in columns]
            buffer = JitterBuffer(stream.input.rate, columns)
            self._devices.append(_Device(stream, channels, buffer, [people[i] for i in columns]))
        self._closed = threading.Event()
        self._searching = threading.Lock()
        self._trying: Stream | None = None
        self._next_loss_notice = 0.0

    def blocks(self, seconds: float) -> Iterator[Samples | Gap | Notice]:
        """Every so many seconds, what has been heard since. It never waits for a device."""
        aligner = Aligner([device.buffer for device in self._devices])
        start = due = reader.now()
        while True:
            due = max(due + seconds, reader.now())
            if self._closed.wait(due - reader.now()):
                return
            elapsed = reader.now() - start
            for device in self._devices:
                yield from self._poll(device, start, seconds)
            yield from aligner.take(elapsed)
            yield from self._losses(elapsed)

    def close(self) -> None:
        self._closed.set()
        streams = [stream for device in self._devices for stream in (device.stream, device.found)]
        for stream in filter(None, [*streams, self._trying]):
            stream.close()

    def _poll(self, device: _Device, start: float, seconds: float) -> Iterator[Notice]:
        if device.found:
            device.stream, device.found = device.found, None
            device.lost, device.starved, device.tries = False, 0.0, 0
            device.buffer.rejoin(device.stream.input.rate)
            yield notices.device_back(device.people, device.stream.input.label, device.has_twin)
        if device.lost:
            return
        packets = device.stream.drain()
        for stamp, samples in packets:
            device.buffer.add(stamp - start, samples.take(device.channels, axis=1))
        # Counted in turns of this loop, so that time in which srr itself slept does not count.
        device.starved = 0.0 if packets else device.starved + seconds
        if (device.stream.ended or device.starved > _STALLED_SECONDS) and not self._closed.is_set():
            device.stream.close()
            device.lost = True
            device.buffer.leave()
            threading.Thread(target=self._search, args=[device], name="rejoin", daemon=True).start()
            yield notices.device_lost(device.people, device.stream.input.label)

    def _losses(self, elapsed: float) -> Iterator[Notice]:
        """One notice for all that was lost since the last, so that a bad spell is no flood."""
        devices = [device for device in self._devices if device.buffer.lost]
        if devices and elapsed >= self._next_loss_notice:
            self._next_loss_notice = elapsed + _LOSS_NOTICE_SECONDS
            people = sorted(person for device in devices for person in device.people)
            seconds = max(device.buffer.lost for device in devices)
            for device in devices:
                device.buffer.lost = 0.0
            yield notices.lost_audio(people, seconds)

    def _search(self, device: _Device) -> None:
        """Look for a lost device until it is back. Each look starts a process, so they thin out."""
        pause, longest = _RETRY_SECONDS
        while not self._closed.wait(pause):
            with self._searching, suppress(DeviceError, OSError):
                if self._try(device):
                    return
            pause = min(pause * 1.05, longest)

    def _try(self, device: _Device) -> bool:
        self._trying = stream = Stream()
        try:
            candidates = [
                each
                for each in returned(device.input, device.inputs, stream.inputs)
                if each.channels is None or each.channels > max(device.channels)
            ]
            if not candidates or self._closed.is_set():
                return False
            device.tries += 1
            stream.open(candidates[(device.tries - 1) % len(candidates)], device.stream.width)
            stream.wait()
            if device.has_twin and self._may_be_in_use(stream):
                return False
            device.found, self._trying = stream, None
            return True
        finally:
            if self._trying or self._closed.is_set():
                stream.close()

    def _may_be_in_use(self, stream: Stream) -> bool:
        """Whether a twin device may be someone else's: it gives their samples, or none."""
        self._closed.wait(_COMPARE_SECONDS)
        if not stream.last_sound:
            return True
        self._closed.wait(_COMPARE_SECONDS)
        theirs = [(device.found or device.stream).last_sound for device in self._devices]
        self._closed.wait(_COMPARE_SECONDS)
        heard = stream.peek().tobytes()
        return any(sound in heard for sound in theirs if sound)
