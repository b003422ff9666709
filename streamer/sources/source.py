"""What every source of a meeting offers: files, timelines, devices, a pipe, the demo."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence

from srr.errors import SrrError
from srr.events import Label, Mode, Participant, Track
from srr.frames import Samples
from streamer.blocks import Block


class Source(ABC):
    """One meeting. It is checked when made, so that bad input fails before anything is written."""

    title: str
    mode: Mode
    """A "live" source sets its own pace; the others yield as fast as they are read."""
    speakers: Sequence[Participant]
    duration: float | None = None
    has_audio = True
    repeatable = True
    """It can be read again, so a meeting that fails half-way is not worth keeping."""
    paths: Sequence[str] = ()
    """The SOURCEs as typed, if the audio can be read from them again."""
    tracks: Sequence[Track] = ()
    """The audio files that a report can play: one for all, or one for each participant."""
    absent: Mapping[str, SrrError] = {}
    """Whose device is not there. A new meeting starts only if they are left out."""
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

    def mix(self, start: float, seconds: float, without: Collection[int] = ()) -> Samples:
        """The audio of all but these people, as one channel. Safe to call beside `blocks`."""
        raise NotImplementedError

    def close(self) -> None:  # noqa: B027
        """Release files and devices, within a second."""
