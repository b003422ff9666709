"""The judgements of the guided check: whose channel is whose, and what is wrong with it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import yaml

from srr.frames import Floats
from streamer.capture.monitor import TICK, Reading
from streamer.capture.wiring import Seat

_QUIETEST = -90.0
"""dB. A noise gate's silence counts as this, or the least sound would stand out against it."""
_SPEECH_RISE = 15.0
_SPEECH_TICKS = round(1.5 / TICK)
_STATE_TICKS = round(2 / TICK)
_FAINT = -50.0
_GAIN_SHARE = 0.75
"""How much of the difference between two noise floors is put down to their gains."""
_NEARER = 10.0
_TIE = 0.5


@dataclass(frozen=True, slots=True)
class Voice:
    """Where someone was heard. Channels are indices of the monitor's seats."""

    channel: int
    level: float
    clipping: bool
    noisy: bool
    copies: list[int]

    @property
    def is_faint(self) -> bool:
        return self.level < _FAINT

    def outshouts(self, other: Voice) -> bool:
        """Whether this is the wearer of the channel, and the other only a neighbour."""
        return self.level > other.level + _NEARER


def _levels(readings: Sequence[Reading]) -> Floats:
    return np.fmax([reading.level for reading in readings], _QUIETEST)


def find_voice(take: Sequence[Reading], history: Sequence[Reading]) -> Voice | None:
    """The channel of the one person who spoke in `take`; None until they have said enough.

    Every microphone hears them, and a neighbour's with more gain may be the louder. Their own is
    the one that rises furthest above its floor in `history`.
    """
    past = np.array([reading.level for reading in history])
    heard = [column[~np.isnan(column)] for column in past.T]
    floor = np.array([np.percentile(np.fmax(c, _QUIETEST), 10) if len(c) else 0 for c in heard])
    levels = _levels(take)
    spoken = levels[(levels > floor + _SPEECH_RISE).any(axis=1)]
    if len(spoken) < _SPEECH_TICKS:
        return None
    level = np.median(spoken, axis=0)
    score = np.where(level > floor + _SPEECH_RISE / 2, level - _GAIN_SHARE * floor, -np.inf)
    if not np.isfinite(score).any():
        return None
    channel = int(np.argmax(score > score.max() - _TIE))
    copied = np.any([reading.duplicated for reading in take], axis=0)
    follows = (spoken - spoken[:, [channel]]).std(axis=0) < _TIE
    twins = np.flatnonzero(follows & (copied | copied[channel])).tolist()
    channel = min([channel, *twins])
    return Voice(
        channel=channel,
        level=float(level[channel]),
        clipping=any(reading.clipping[channel] for reading in take),
        noisy=bool(take[-1].noisy[channel]),
        copies=[twin for twin in twins if twin != channel],
    )


def dead_channels(readings: Sequence[Reading]) -> list[int]:
    """The channels that gave nothing but digital silence."""
    signal = np.isfinite(np.array([reading.level for reading in readings])).any(axis=0)
    return [int(channel) for channel in np.flatnonzero(~signal)]


def channel_states(readings: Sequence[Reading], hold: int = 3) -> list[tuple[float, str]]:
    """Each channel's highest level in the last `hold` readings, and its fault of late, or ""."""
    levels = np.fmax.reduce([reading.level for reading in readings[-hold:]]).tolist()
    lately = readings[-max(hold, _STATE_TICKS) :]
    dead = dead_channels(lately)
    states = []
    for i, level in enumerate(levels):
        faults = {
            "not heard": np.isnan(level),
            "no signal": i in dead,
            "clipping": any(reading.clipping[i] for reading in lately),
            "a copy": any(reading.duplicated[i] for reading in lately),
            "too noisy": readings[-1].noisy[i],
        }
        states.append((level, next((name for name, present in faults.items() if present), "")))
    return states


def room_yaml(names: Sequence[str], seats: Sequence[Seat]) -> str:
    """A settings file that puts these people on these seats."""
    devices = [seat.stream.input.label for seat in seats]
    capture = {
        "device": devices if len(set(devices)) > 1 else devices[:1],
        "channels": [seat.channel for seat in seats],
    }
    settings = {"names": list(names), "capture": capture}
    body = yaml.safe_dump(settings, allow_unicode=True, sort_keys=False, default_flow_style=None)
    return f"# Written by `srr devices --check`. Every list is in the order of the names.\n{body}"
