"""The front end for shared channels beside channels of people's own."""

from collections.abc import Mapping

import numpy as np

from srr.frames import Bools, Floats, Frames, Samples
from srr.frontend import FrontEnd


class SharedBesideOwn:
    """Puts the speakers of each shared channel in the place of that channel's column.

    `own` hears every channel, so that it can tell crosstalk from the shared ones. `shared` has a
    front end for each of those, by channel, whose speakers are all there from the start.
    """

    def __init__(self, own: FrontEnd, shared: Mapping[int, FrontEnd]) -> None:
        self._own, self._shared = own, shared
        self._waiting: list[Frames] = []
        self.delay = max(part.delay for part in (own, *shared.values()))

    def feed(self, samples: Samples) -> Frames:
        parts = [part.feed(samples[:, [channel]]) for channel, part in self._shared.items()]
        return self._together([self._own.feed(samples), *parts])

    def finish(self) -> Frames:
        return self._together([part.finish() for part in (self._own, *self._shared.values())])

    def meters(self) -> tuple[Floats, Bools]:
        level, speaking = self._own.meters()
        speakers = [
            self._shared[channel].meters()[1] if channel in self._shared else speaking[[channel]]
            for channel in range(len(level))
        ]
        return level.repeat([*map(len, speakers)]), np.concatenate(speakers)

    def _together(self, parts: list[Frames]) -> Frames:
        if self._waiting:
            parts = [Frames.join(pair) for pair in zip(self._waiting, parts, strict=True)]
        count = min(map(len, parts))
        self._waiting = [part[count:] for part in parts]
        own, *rest = (part[:count] for part in parts)
        own.others[:] = False  # whoever has no microphone of their own is on a shared one
        shared = dict(zip(self._shared, rest, strict=True))
        return Frames.beside(
            [shared[c] if c in shared else own.columns([c]) for c in range(own.people)]
        )
