"""Tells a dead microphone from a noise gate or a call's mute, by what the channel did before.

Both give digital silence. An open microphone hisses while its wearer listens, so one that did so
and then gives zeros is dead. Where a channel has come back from zeros before, they are silence.
"""

from dataclasses import dataclass

import numpy as np

from srr.frames import Bools
from srr.frontend.hops import FRAMES_PER_HOP, HOPS_PER_STEP, Steps

# In steps of 200 ms:
_DEAD_AFTER, _UNUSED_AFTER = 5, 15
"""The zeros after which an open microphone is dead, and one that never gave a signal."""
_GATED_AFTER = 3
"""The zeros from which a channel must come back to count as gated."""
_HOLD = 3
"""A gate may stay open for this long after speech."""
_OPEN, _OPEN_AMONG_GATED = 5, 150
"""The unbroken listening that shows a microphone to be open."""
_TALK = 0.07
"""What a step of talk counts for, against one of listening."""


@dataclass(slots=True)
class _Channel:
    """What one channel has done so far."""

    signalled: bool = False
    gated: bool = False
    zeros: int = 0
    """The steps of digital silence up to now."""
    broken: bool = False
    """The last step held some digital silence."""
    quiet: int = 0
    """The steps since the wearer spoke."""
    open_for: float = 0
    """The steps of listening since the last digital silence."""
    dead: bool = False


class DeadChannels:
    """Follows each channel's digital silence, step by step."""

    def __init__(self) -> None:
        self._steps = Steps(HOPS_PER_STEP * FRAMES_PER_HOP)
        self._channels: list[_Channel] = []

    def update(self, signal: Bools, zeros: Bools, speech: Bools) -> Bools:
        """Which frames are dead. All are shaped (frames, channels); an unheard one has neither."""
        channels = self._channels
        channels += [_Channel() for _ in range(len(channels), signal.shape[1])]
        step, steps = self._steps.add(signal, zeros, speech)
        dead = [[channel.dead for channel in channels]]
        for seen in zip(*(flags.any(axis=1).tolist() for flags in steps), strict=True):
            self._follow(*seen)
            dead.append([channel.dead for channel in channels])
        return np.asarray(np.array(dead).take(step, axis=0) & zeros)

    def _follow(self, signals: list[bool], silences: list[bool], speeches: list[bool]) -> None:
        """Take whether each channel had any signal, any zeros and any speech in a step."""
        all_sounding = not any(silences)
        for channel, signal, zeros, speech in zip(
            self._channels, signals, silences, speeches, strict=True
        ):
            if signal:
                channel.gated |= channel.zeros >= _GATED_AFTER
                channel.quiet = 0 if speech else channel.quiet + 1
                if channel.broken:
                    channel.open_for = 0
                channel.open_for += 1 if channel.quiet > _HOLD else _TALK * all_sounding
                channel.signalled, channel.zeros, channel.dead = True, 0, False
            else:
                channel.zeros += zeros
            channel.broken = zeros or (channel.broken and not signal)
        if not all_sounding:
            self._judge()

    def _judge(self) -> None:
        channels = self._channels
        gated = any(channel.gated for channel in channels)
        needed = _OPEN_AMONG_GATED if gated else _OPEN
        # One that never gave a signal is taken to be of the others' kind.
        others_open = not gated and any(channel.open_for >= _OPEN for channel in channels)
        unused = others_open or not any(channel.signalled for channel in channels)
        for channel in channels:
            if channel.signalled:
                channel.dead |= channel.zeros >= _DEAD_AFTER and channel.open_for >= needed
            else:
                channel.dead = channel.zeros >= _UNUSED_AFTER and unused
