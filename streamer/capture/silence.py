"""Dead microphones. A live one always hisses a little, so exact zeros mean nothing is heard."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.events import Notice
from srr.frames import Bools, Samples
from streamer.capture import notices

_DEAD_AFTER = 3 * SAMPLE_RATE
_REMIND_AFTER = 300 * SAMPLE_RATE
"""A headset with a noise gate falls silent after every turn: it is not reported every time."""


class DeadChannels:
    """Turns a long run of zeros into NaN, until the channel gives a signal again."""

    def __init__(self, people: Sequence[str]) -> None:
        self._people = people
        self._zeros = np.zeros(len(people), int)
        self._dead = np.zeros(len(people), bool)
        self._next_notice = np.zeros(len(people), int)
        self._position = 0

    def check(self, block: Samples) -> Iterator[Samples | Notice]:
        """The block, after a notice of any channels that have just died."""
        if not len(block):
            yield block
            return
        self._position += len(block)
        signal = (np.abs(block) > 0).any(axis=0)  # NaN is neither a signal nor a zero
        self._zeros = np.where(signal, 0, self._zeros + (block == 0).sum(axis=0))
        dead = self._zeros > _DEAD_AFTER
        died = dead & ~self._dead & (self._next_notice <= self._position)
        if died.any():
            # Channels that fell silent together may cross the line a block apart.
            if (self._zeros > _DEAD_AFTER // 2).all():
                died[:] = True
                yield notices.all_dead(self._people)
            else:
                yield notices.dead(list(compress(self._people, died)))
            self._next_notice[died] = self._position + _REMIND_AFTER
        self._dead = dead
        yield np.where(dead, np.float32(np.nan), block) if dead.any() else block


def without_unused(blocks: Iterable[Samples], unused: Bools) -> Iterator[Samples]:
    """A recording's channel that may be unused is not heard until its first signal.

    After that its zeros are silence, as an editor or a call leaves them.
    """
    position = 0
    for block in blocks:
        if len(block) and unused.any():
            so_far = np.logical_and.accumulate(block == 0) & unused
            unused = so_far[-1].copy()
            so_far[: max(_DEAD_AFTER - position, 0)] = False
            block = np.where(so_far, np.float32(np.nan), block)
        position += len(block)
        yield block
