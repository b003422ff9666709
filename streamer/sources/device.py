"""A live meeting, from one device or several headsets."""

from collections.abc import Iterator

from srr.roster import letters
from streamer.blocks import Block
from streamer.capture import notices, wiring
from streamer.capture.group import DeviceGroup
from streamer.capture.inputs import not_found
from streamer.settings import Settings
from streamer.sources.source import Source


class DeviceSource(Source):
    """The devices open at once. The meeting's clock starts when `blocks` is first read."""

    repeatable = False

    def __init__(self, settings: Settings) -> None:
        seats = wiring.connect(settings.capture, shared=bool(settings.people))
        self.title, self.mode = "Live meeting", "live"
        self.speakers = letters(len(seats))
        self._people = [person.id for person in self.speakers]
        self.absent = {
            who: not_found(seat.stream.inputs, seat.stream.input.name)
            for who, seat in zip(self._people, seats, strict=True)
            if seat.stream.input.is_absent
        }
        told = settings.capture.channels or settings.people
        self._guess = None if told else wiring.describe(seats)
        self._group = DeviceGroup(seats, self._people)

    def blocks(self, seconds: float) -> Iterator[Block]:
        if self._guess:
            yield notices.guessed(self._people, self._guess)
        yield from self._group.blocks(seconds)

    def close(self) -> None:
        self._group.close()
