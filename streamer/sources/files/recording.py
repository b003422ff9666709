"""A meeting whose audio is in files."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from typing import Literal

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.events import Notice, NoticeCode, Participant, Track
from srr.frames import Samples
from srr.settings import MAX_HOURS
from streamer.blocks import Block
from streamer.sources.decoding import Damage, too_long
from streamer.sources.files.strands import Braid, Strand
from streamer.sources.files.tracks import AudioTrack
from streamer.sources.source import Source
from streamer.text import printable

_BROWSERS_PLAY = (".wav", ".flac", ".mp3", ".m4a", ".aac", ".ogg", ".opus", ".webm", ".mp4")


class Recording(Source):
    """Column N of the strands is participant N. It opens its files only while it reads them."""

    def __init__(
        self,
        title: str,
        participants: Sequence[Participant],
        strands: Sequence[Strand],
        notices: Sequence[Notice] = (),
    ) -> None:
        self.title, self.mode, self.speakers = title, "replay", participants
        self.strands, self._notices = strands, notices
        self.cleanup = ExitStack()
        ends = [strand_end(strand) for strand in strands]
        self.duration = None if None in ends else max(end or 0.0 for end in ends)
        if all(_plays_in_browser(strand.track) for strand in strands):
            files = list(dict.fromkeys((s.track.item.origin, s.offset) for s in strands))
            # As many tracks as people are taken to be one each, when somebody is excluded.
            if len(files) != len(participants) or len(files) == len(strands):
                self.tracks = [Track(str(path), offset) for path, offset in files]

    def blocks(self, seconds: float) -> Iterator[Block]:
        yield from self._notices
        with closing(Braid(self.strands, len(self.speakers))) as braid:
            yield from braid.blocks(max(round(seconds * SAMPLE_RATE), 1))
            for strand, damage in zip(self.strands, braid.damage, strict=True):
                ids = [self.speakers[column].id for column in strand.columns]
                yield from _reports(damage, ids)

    @property
    def audible(self) -> bool:
        return True

    def read(self, start: float, seconds: float) -> Samples:
        with closing(Braid(self.strands, len(self.speakers), start)) as braid:
            blocks = braid.blocks(max(round(seconds * SAMPLE_RATE), 1))
            return next(blocks, np.zeros((0, len(self.speakers)), np.float32))

    def close(self) -> None:
        self.cleanup.close()


def _plays_in_browser(track: AudioTrack) -> bool:
    """Browsers play a file's first track alone, and drop channels when there are over four."""
    item = track.item
    is_whole = track.is_only_track and track.channels <= 4
    is_reachable = item.lasting and str(item.origin).isprintable()
    return is_whole and is_reachable and item.name.suffix.lower() in _BROWSERS_PLAY


def strand_end(strand: Strand) -> float | None:
    """The second of the meeting at which a strand ends, if its file tells."""
    end = strand.offset + (strand.track.duration or 0)
    if end > MAX_HOURS * 3600:
        late = ", with its offset," if strand.offset > 0 else ""
        raise too_long(strand.track.item.shown + late)
    return None if strand.track.duration is None else max(end, 0)


def notice(message: str, ids: Sequence[str] = (), code: NoticeCode = "source") -> Notice:
    level: Literal["info", "warning"] = "warning" if ids else "info"
    return Notice(t=0, code=code, level=level, message=printable(message), participants=list(ids))


def _reports(damage: Damage, ids: list[str]) -> Iterator[Notice]:
    remedy = "Use another copy of the file, if there is one."
    if damage.places:
        places = "one place" if damage.places == 1 else f"{damage.places} places"
        loss = (
            f"{damage.seconds:.2f} s were not heard"
            if damage.is_timed
            else "Its format has no times, so what follows may come too early"
        )
        message = f"The file has damage in {places}, from {damage.first:.0f} s in. {loss}. {remedy}"
        yield notice(message, ids, "lost_audio")
    if damage.cut_at is not None:
        yield notice(f"The file is cut off after {damage.cut_at:.0f} s. {remedy}", ids)
