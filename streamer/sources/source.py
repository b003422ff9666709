"""What every source of a meeting offers: files, timelines, devices, a pipe, the demo."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime

from srr.errors import SrrError
from srr.events import Label, Mode, Participant, Track
from srr.frames import Samples
from srr.timeline import Timeline
from streamer.blocks import Block
from streamer.sources.plan import Plan


class Source(ABC):
    """One meeting's audio, by channel.

    It is checked when made, so that bad input fails before anything is written.
    """

    title: str
    mode: Mode
    """A "live" source sets its own pace; the others yield as fast as they are read."""
    speakers: Sequence[Participant]
    """Who the input says is on it at the start: one for each channel, or the timeline's."""
    timeline: Timeline | None = None
    """Who speaks when, where another tool has found that."""
    duration: float | None = None
    held = 0.0
    """The seconds for which a live source kept its latest block back, waiting for late audio."""
    repeatable = True
    """It can be read again, so a meeting that fails half-way is not worth keeping."""
    paths: Sequence[str] = ()
    """The SOURCEs as typed, if the audio can be read from them again."""
    tracks: Sequence[Track] = ()
    """The audio files that the meeting uses and that will still be there afterwards."""
    plan: Plan | None = None
    """How a recording's files are read."""
    shared: Sequence[int] = ()
    """The channels that several people share. `with_voices` finds who they are."""
    date: datetime | None = None
    """When the meeting began, if the recording says."""
    absent: Mapping[str, SrrError] = {}
    """Whose device is not there. A new meeting starts only if they are left out."""
    reference: Sequence[Label] = ()
    corpus_id: str | None = None
    """Its id in a corpus, to tell whether a model was trained on it."""

    @property
    def channels(self) -> int:
        """The width of its samples at the start. A timeline alone has none."""
        return len(self.speakers)

    def channel_of(self, speaker: int) -> int | None:
        """The channel that this speaker speaks into, which is silenced if they are left out."""
        return None if self.timeline else speaker

    def first_pass(self, progress: Callable[[float], None] | None = None) -> None:  # noqa: B027
        """Do any long listening that `speakers` needs. `progress` is told the seconds done."""

    @abstractmethod
    def blocks(self, seconds: float) -> Iterator[Block]:
        """The meeting in pieces about this long. A live source yields at least that often."""

    @property
    def audible(self) -> bool:
        """Whether `read` gives sound."""
        return False

    def read(self, start: float, seconds: float) -> Samples:
        """A stretch of the channels, cut short at the end. Safe to call beside `blocks`."""
        raise NotImplementedError

    def close(self) -> None:  # noqa: B027
        """Release files and devices, within a second."""
