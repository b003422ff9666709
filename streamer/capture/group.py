"""The room's open devices as one stream of blocks, whatever happens to each of them."""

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


class _Feed:
    """One device, through all its streams."""

    def __init__(
        self, stream: Stream, channels: list[int], lane: JitterBuffer, people: list[str]
    ) -> None:
        self.stream, self.channels, self.lane, self.people = stream, channels, lane, people
        self.input, self.inputs = stream.input, stream.inputs
        self.lost = False
        self.found: Stream | None = None  # left here by the search
        self.tries = 0
        self.starved = 0.0
        self.has_twin = sum(model(each.name) == model(self.input.name) for each in self.inputs) > 1


class DeviceGroup:
    """Devices with one column for each seat. `people` names the columns in notices."""

    def __init__(self, seats: Sequence[Seat], people: Sequence[str]) -> None:
        self._feeds = []
        for stream in dict.fromkeys(seat.stream for seat in seats):
            columns = [i for i, seat in enumerate(seats) if seat.stream is stream]
            channels = [seats[i].channel - 1 for i in columns]
            lane = JitterBuffer(stream.input.rate, columns)
            self._feeds.append(_Feed(stream, channels, lane, [people[i] for i in columns]))
        self._closed = threading.Event()
        self._searching = threading.Lock()
        self._trying: Stream | None = None
        self._next_loss_notice = 0.0

    def blocks(self, seconds: float) -> Iterator[Samples | Gap | Notice]:
        """Every so many seconds, what has been heard since. It never waits for a device."""
        aligner = Aligner([feed.lane for feed in self._feeds])
        start = due = reader.now()
        while True:
            due = max(due + seconds, reader.now())
            if self._closed.wait(due - reader.now()):
                return
            elapsed = reader.now() - start
            for feed in self._feeds:
                yield from self._poll(feed, start, seconds)
            yield from aligner.take(elapsed)
            yield from self._losses(elapsed)

    def close(self) -> None:
        self._closed.set()
        streams = [stream for feed in self._feeds for stream in (feed.stream, feed.found)]
        for stream in filter(None, [*streams, self._trying]):
            stream.close()

    def _poll(self, feed: _Feed, start: float, seconds: float) -> Iterator[Notice]:
        if feed.found:
            feed.stream, feed.found = feed.found, None
            feed.lost, feed.starved, feed.tries = False, 0.0, 0
            feed.lane.rejoin(feed.stream.input.rate)
            yield notices.device_back(feed.people, feed.stream.input.label, feed.has_twin)
        if feed.lost:
            return
        packets = feed.stream.drain()
        for stamp, samples in packets:
            feed.lane.add(stamp - start, samples.take(feed.channels, axis=1))
        # Counted in turns of this loop, so that time in which srr itself slept does not count.
        feed.starved = 0.0 if packets else feed.starved + seconds
        if (feed.stream.ended or feed.starved > _STALLED_SECONDS) and not self._closed.is_set():
            feed.stream.close()
            feed.lost = True
            feed.lane.leave()
            threading.Thread(target=self._search, args=[feed], name="rejoin", daemon=True).start()
            yield notices.device_lost(feed.people, feed.stream.input.label)

    def _losses(self, elapsed: float) -> Iterator[Notice]:
        """One notice for all that was lost since the last, so that a bad spell is no flood."""
        feeds = [feed for feed in self._feeds if feed.lane.lost]
        if feeds and elapsed >= self._next_loss_notice:
            self._next_loss_notice = elapsed + _LOSS_NOTICE_SECONDS
            people = sorted(person for feed in feeds for person in feed.people)
            seconds = max(feed.lane.lost for feed in feeds)
            for feed in feeds:
                feed.lane.lost = 0.0
            yield notices.lost_audio(people, seconds)

    def _search(self, feed: _Feed) -> None:
        """Look for a lost device until it is back. Each look starts a process, so they thin out."""
        pause, longest = _RETRY_SECONDS
        while not self._closed.wait(pause):
            with self._searching, suppress(DeviceError, OSError):
                if self._try(feed):
                    return
            pause = min(pause * 1.05, longest)

    def _try(self, feed: _Feed) -> bool:
        self._trying = stream = Stream()
        try:
            candidates = [
                each
                for each in returned(feed.input, feed.inputs, stream.inputs)
                if each.channels is None or each.channels > max(feed.channels)
            ]
            if not candidates or self._closed.is_set():
                return False
            feed.tries += 1
            stream.open(candidates[(feed.tries - 1) % len(candidates)], feed.stream.width)
            stream.wait()
            if feed.has_twin and self._may_be_worn(stream):
                return False
            feed.found, self._trying = stream, None
            return True
        finally:
            if self._trying or self._closed.is_set():
                stream.close()

    def _may_be_worn(self, stream: Stream) -> bool:
        """Whether this twin could be someone else's: it gives their very samples, or none."""
        self._closed.wait(_COMPARE_SECONDS)
        if not stream.last_sound:
            return True
        self._closed.wait(_COMPARE_SECONDS)
        theirs = [(feed.found or feed.stream).last_sound for feed in self._feeds]
        self._closed.wait(_COMPARE_SECONDS)
        heard = stream.peek().tobytes()
        return any(sound in heard for sound in theirs if sound)
