"""Front ends, which turn channels of audio into speakers' frames, and their stages."""

from typing import Protocol, runtime_checkable

from srr.frames import Bools, Floats, Frames, Samples


class FrontEnd(Protocol):
    """Turns channels into speakers' frames. It knows nothing of files, names or roles.

    A speaker keeps their column for the whole meeting. A new speaker makes the frames wider.
    """

    @property
    def delay(self) -> float:
        """The most seconds by which the frames are behind the samples."""

    def feed(self, samples: Samples) -> Frames:
        """Take 16 kHz samples shaped (samples, channels), and return the frames now final."""

    def finish(self) -> Frames:
        """Return the frames that were waiting for later audio."""

    def meters(self) -> tuple[Floats, Bools]:
        """Each speaker's latest level in dB (NaN if unknown), and whether they seem to speak."""


@runtime_checkable
class LearnsVoices(Protocol):
    """A front end that tells speakers apart by voice, and learns them as it goes."""

    def learnt(self) -> Floats:
        """How far each speaker's voice is learnt, from 0 to 1."""
