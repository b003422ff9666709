"""Pausing a live meeting, whose clock runs on."""

import numpy as np

from srr.frames import Samples


class PauseGate:
    """Replaces live audio with NaN while the meeting is paused.

    A pause begins with as much unheard audio as the analyser looks ahead. That settles all that was
    said, so the pause's notice can stand exactly where listening stopped.
    """

    def __init__(self) -> None:
        self.span = range(0)
        """The samples of the latest pause."""
        self._ahead = 0  # samples still to come, in whose place the analyser already has NaN

    def close(self, position: int, look_ahead: int, channels: int) -> Samples:
        """Begin a pause at this sample, and return the audio to analyse at once."""
        if self._ahead:
            return _unheard(0, channels)
        self._ahead, self.span = look_ahead, range(position, position + look_ahead)
        return _unheard(look_ahead, channels)

    def filter(self, position: int, samples: Samples, paused: bool) -> Samples:
        """What the analyser is to hear of the next samples."""
        passed = min(self._ahead, len(samples))
        self._ahead -= passed
        if not paused:
            return samples[passed:]
        self.span = range(self.span.start, position + len(samples) - passed)
        return _unheard(len(samples) - passed, samples.shape[1])


def _unheard(samples: int, channels: int) -> Samples:
    return np.full((samples, channels), np.nan, np.float32)
