"""The sound check: whose microphone has been heard to work, and advice on those that have not."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from srr.analysis.microphones import MIC_OF_CODE
from srr.events import Levels, Notice, PersonLevel

type Finding = Literal["checked", "faint", "hiss"]

READING = 0.1
"""Seconds between readings of the meters. The counts below are of readings."""
FEW_WORDS = 5
REMEMBERED = 50
FAINT = -55.0
"""dB below full scale, for the upper quartile of speech. AMI's headsets are 10 to 25 dB louder."""
HYSTERESIS = 3.0
STEADY = 4.0
"""dB. A microphone in the room varies by more than this while other people speak."""

_NOTICES: dict[Finding, tuple[Literal["info", "warning"], str]] = {
    "checked": ("info", "Heard in the sound check."),
    "faint": (
        "warning",
        "The voice is very faint. Turn the microphone's gain up, or move it nearer the mouth.",
    ),
    "hiss": (
        "warning",
        "Only hiss or silence comes in. Say a few words: if this stays, check that the "
        "microphone is plugged in and switched on.",
    ),
}


@dataclass(slots=True)
class _Microphone:
    """One person's latest levels, in dB: while they spoke, and while only others did."""

    own: deque[float] = field(default_factory=lambda: deque(maxlen=REMEMBERED))
    others: deque[float] = field(default_factory=lambda: deque(maxlen=REMEMBERED))
    finding: Finding | None = None

    def judge(self, meter: PersonLevel) -> Finding | None:
        if len(self.own) >= FEW_WORDS:
            if np.percentile(self.own, 75) < FAINT + HYSTERESIS * (self.finding == "faint"):
                return "faint"
            return "checked" if meter.learnt in (None, 1) else None
        if len(self.others) == REMEMBERED and np.ptp(self.others) < STEADY and meter.learnt is None:
            return "hiss"
        return None


class SoundCheck:
    """Judges each microphone from the lobby's meters. A change in its state starts it afresh."""

    def __init__(self) -> None:
        self._microphones: defaultdict[str, _Microphone] = defaultdict(_Microphone)
        self._unread = 0.0

    def follow(self, notices: Sequence[Notice], levels: Levels, seconds: float) -> list[Notice]:
        """Take the notices and the meters after so many more seconds; return the new findings."""
        for notice in notices:
            for participant in notice.participants if notice.code in MIC_OF_CODE else ():
                self._microphones.pop(participant, None)
        self._unread += seconds
        if self._unread < READING - 1e-6:
            return []
        self._unread = min(self._unread - READING, READING)
        return list(self._read(levels.people))

    def _read(self, meters: Sequence[PersonLevel]) -> Iterator[Notice]:
        anyone_speaks = any(meter.speaking for meter in meters)
        for meter in meters:
            microphone = self._microphones[meter.participant]
            if meter.level is not None and anyone_speaks:
                (microphone.own if meter.speaking else microphone.others).append(meter.level)
            finding = microphone.judge(meter)
            if finding and finding != microphone.finding:
                microphone.finding = finding
                level, message = _NOTICES[finding]
                who = [meter.participant]
                yield Notice(t=0.0, code=finding, level=level, message=message, participants=who)
