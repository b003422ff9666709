"""A meeting from who spoke when, with no audio."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

import numpy as np

from srr.clock import SAMPLES_PER_FRAME, to_frames
from srr.corpus.rttm import read_rttm
from srr.corpus.timings import TRANSCRIPTS, read_timings
from srr.errors import InputError
from srr.events import Notice, Participant
from srr.roster import check_count
from srr.timeline import Timeline
from streamer.blocks import Block
from streamer.settings import MAX_NAME
from streamer.sources import matching
from streamer.sources.source import Source
from streamer.text import printable

_COARSE = Notice(
    t=0,
    code="source",
    level="info",
    participants=[],
    value="transcript",
    message="A transcript's timing is coarse: it takes in pauses, and loses overlaps and short "
    "remarks. Talk times run long, and roles are less accurate.",
)


class TimelineSource(Source):
    """A timeline as a source, with its labels as ids. `where` names it in error messages."""

    timeline: Timeline
    notices: Sequence[Notice] = ()

    def __init__(self, timeline: Timeline, title: str, where: str) -> None:
        check_count(len(timeline.speakers), where)
        if len(longest := max(timeline.speakers, key=len)) > MAX_NAME:
            raise InputError(
                f"{where} has a speaker label of {len(longest)} characters, and the limit is "
                f"{MAX_NAME}. Shorten it."
            )
        for speaker in timeline.speakers:
            if printable(speaker) != normalize("NFC", speaker):
                raise InputError(
                    f"{where} has a control character in the speaker label {speaker!r}. Remove it."
                )
        self.title, self.mode = printable(title)[:MAX_NAME], "replay"
        self.duration = timeline.duration
        self.speakers = [Participant(x.replace(" ", "_"), x) for x in timeline.speakers]
        if len({person.id for person in self.speakers}) < len(self.speakers):
            raise InputError(f"{where} spells a speaker with both a space and _. Use one spelling.")
        self.timeline = timeline
        self._samples = to_frames(timeline.duration) * SAMPLES_PER_FRAME

    @property
    def channels(self) -> int:
        return 0

    def blocks(self, seconds: float) -> Iterator[Block]:
        """Samples with no channels, which only move the clock."""
        yield from self.notices
        size = max(to_frames(seconds), 1) * SAMPLES_PER_FRAME
        for first in range(0, self._samples, size):
            yield np.zeros((min(size, self._samples - first), 0), np.float32)


def open_timeline(path: Path, chosen: str | None) -> TimelineSource:
    """The file's only meeting, or the chosen one."""
    meetings = meetings_in(path)
    names = [name for name in meetings if chosen is None or name == chosen]
    names = names or [name for name in meetings if name.casefold() == (chosen or "").casefold()]
    if len(names) != 1:
        listed = ", ".join(list(meetings)[:20]) + (", …" if len(meetings) > 20 else "")
        problem = f"no meeting called {chosen!r}" if chosen else f"{len(meetings)} meetings"
        raise InputError(
            f"{path} holds {problem}: it has {listed}. Choose one as "
            f"'{path}#{next(iter(meetings))}', or analyse them all with `srr analyse --each`."
        )
    name, timeline = names[0], meetings[names[0]]
    title = path.stem if name.upper() in ("", "<NA>") else name
    source = TimelineSource(timeline, title, f"{path}#{name}" if chosen else str(path))
    if path.suffix.lower() in TRANSCRIPTS:
        source.notices = [_COARSE]
    if id := matching.id_in(title):
        # An excerpt may keep the meeting's id inside, and say what it is in the file's name.
        excerpt = not path.stem.startswith(f"{id}.") and id in path.stem and path.stem != id
        whole = title.partition(".")[0] == id and not excerpt
        matching.annotate(source, id, matching.corpus_near(path), timeline.speakers, whole=whole)
    return source


def meetings_in(path: Path) -> dict[str, Timeline]:
    """Read once, however many of its meetings are opened in a row."""
    if not path.is_file():
        raise InputError(f"{path} does not exist, or is not an ordinary file. Check the path.")
    status = path.stat()
    return _read(path, (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=1)
def _read(path: Path, _version: object) -> dict[str, Timeline]:
    return read_rttm(path) if path.suffix.lower() == ".rttm" else {"": read_timings(path)}
