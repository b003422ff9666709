"""What every source of a meeting offers: files, timelines, devices, a pipe, the demo."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from srr.events import Label, Mode, Notice, Participant, Track
from srr.frames import Frames, Samples


@dataclass(frozen=True, slots=True)
class Gap:
    """A stretch in which nobody was heard, too long to hand over as samples."""

    samples: int


Block = Samples | Frames | Gap | Notice
"""The next piece of a meeting. A notice is given its time when it is recorded."""


class Source(ABC):
    """One meeting. It is checked when made, so that bad input fails before anything is written."""

    title: str
    mode: Mode
    """A "live" source sets its own pace; the others yield as fast as they are read."""
    participants: Sequence[Participant]
    duration: float | None = None
    tracks: Sequence[Track] = ()
    """The audio files that a report can play."""
    reference: Sequence[Label] = ()
    corpus_id: str | None = None
    """Its id in a corpus, to tell whether a model was trained on it."""

    @abstractmethod
    def blocks(self, seconds: float) -> Iterator[Block]:
        """The meeting in pieces about this long. A live source yields at least that often."""

    @property
    def audible(self) -> bool:
        """Whether `mix` gives sound."""
        return False

    def mix(self, start: float, seconds: float) -> Samples:
        """Everyone's audio as one channel, to listen to. Safe to call beside `blocks`."""
        raise NotImplementedError

    def close(self) -> None:  # noqa: B027
        """Release files and devices, within a second."""
