"""Takes the voices of people who are left out from audio that is kept or played."""

from collections.abc import Mapping

import numpy as np

from srr.clock import SAMPLES_PER_FRAME, to_frames
from srr.frames import Bools, Frames, Samples

LeftOut = Mapping[int, int | None]
"""For each speaker who is left out, the channel that is theirs alone, if one is."""
MARGIN = to_frames(0.4)
"""The frames silenced around their speech, for its soft edges, pauses and reverberation."""
_KEPT_AROUND = to_frames(0.05)


class Silencer:
    """A delay line that silences a left-out person's channel, and all channels as they speak alone.

    With no channel of their own, their overlaps are silenced too. Audio waits for the frames that
    tell who speaks in it, but only while someone is left out.
    """

    def __init__(self, position: int = 0) -> None:
        self.position = position
        """The samples released so far."""
        self._held = np.zeros((0, 0), np.float32)
        self._first = position // SAMPLES_PER_FRAME
        self._speech = np.zeros((3, 0), bool)  # from frame `_first`: on own channel, shared, others

    def hear(self, frames: Frames, left_out: LeftOut) -> None:
        """Take the front end's next frames."""
        speech = frames.speech
        own = [who for who in left_out if who < frames.people and left_out[who] is not None]
        shared = [who for who in left_out if who < frames.people and left_out[who] is None]
        rest = np.delete(speech, own + shared, axis=1).any(axis=1) | frames.others
        new = [speech[:, own].any(axis=1), speech[:, shared].any(axis=1), rest]
        self._speech = np.hstack([self._speech, new])

    def release(self, samples: Samples, left_out: LeftOut, *, last: bool = False) -> Samples:
        """Take the next samples, shaped (samples, channels), and return those that are safe."""
        samples = np.where(np.isnan(samples), 0, samples)
        samples[:, [c for c in left_out.values() if c is not None and c < samples.shape[1]]] = 0
        more = (0, 0), (0, samples.shape[1] - self._held.shape[1])
        held = np.concatenate([np.pad(self._held, more), samples])
        known = self._first + self._speech.shape[1]
        count = len(held)
        if left_out and not last:
            count = min(max((known - MARGIN) * SAMPLES_PER_FRAME - self.position, 0), count)
        ready, self._held = held[:count], held[count:]
        if self._speech[:2].any():
            own, shared, rest = self._speech
            silent = _around(own, MARGIN) & ~_around(rest, _KEPT_AROUND) | _around(shared, MARGIN)
            frame = np.arange(self.position, self.position + count) // SAMPLES_PER_FRAME
            ready[silent.take(frame - self._first, mode="clip")] = 0
        self.position += count
        first = min(max(self.position // SAMPLES_PER_FRAME - MARGIN, self._first), known)
        self._speech, self._first = self._speech[:, first - self._first :], first
        return ready


def _around(speech: Bools, frames: int) -> Bools:
    near = np.convolve(speech, np.ones(2 * frames + 1))[frames:-frames]
    return near > 0
