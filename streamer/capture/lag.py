"""Keeps a live pipe's count of samples from falling behind the clock. It does no I/O."""

from srr.clock import SAMPLE_RATE

_TOLERATED = 1.0
"""Seconds that a pipe may run behind: containers and networks deliver in bursts."""
_CONFIRM = 2.0
"""How long it must stay further behind, while srr is awake, before the audio counts as lost."""


class Lag:
    """Tracks how far a pipe is behind the clock. Audio that is long overdue counts as lost."""

    def __init__(self) -> None:
        self._start: float | None = None
        self._last = 0.0
        self._samples = 0
        self._overdue = 0.0
        self.stalled = False
        """Whether nothing comes at all, so that the clock runs on without it."""

    def missing(self, now: float, arrived: int, backlog: int) -> int:
        """The samples to count as not heard before those that `arrived`; `backlog` more wait."""
        if self._start is None:
            self._start = self._last = now - arrived / SAMPLE_RATE
        awake, self._last = min(now - self._last, _CONFIRM / 4), now
        self._samples += arrived
        behind = max(round((now - self._start) * SAMPLE_RATE) - self._samples - backlog, 0)
        self._overdue = self._overdue + awake if behind > _TOLERATED * SAMPLE_RATE else 0.0
        if self._overdue < _CONFIRM and (arrived or not self.stalled):
            self.stalled = False
            return 0
        self.stalled, self._overdue = not arrived, 0.0
        self._samples += behind
        return behind
