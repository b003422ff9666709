"""Finds what a record lacks, so that a damaged one does not replace tables made from the whole."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import msgspec

from srr.errors import InputError
from streamer.record.reading import Record

_UPDATE_TIME = re.compile(rb"^(\d+(?:\.\d+)?),", re.MULTILINE)
_TURN_TIMES = re.compile(rb"^SPEAKER \S+ 1 (\d+\.\d+) (\d+\.\d+) ", re.MULTILINE)
_ROUNDING = 0.015


class _Line(msgspec.Struct):
    type: str
    t: float
    seq: int | None = None


@dataclass(frozen=True, slots=True)
class Extent:
    """How much of a meeting a record holds. `until` is its latest time, in seconds."""

    until: float
    ended: bool
    last_seq: int
    missing: int
    """Events that the gaps in `seq` show to be gone."""
    counts: Counter[str]
    """Events by type."""

    @property
    def flaw(self) -> str | None:
        """What is wrong, in words that follow the record's name."""
        if self.missing:
            return f"lacks {self.missing} of its lines"
        return None if self.ended else f"breaks off at {self.until:.0f} s"


def extent_of(record: Record) -> Extent:
    decode = msgspec.json.Decoder(_Line).decode
    counts: Counter[str] = Counter()
    until, last, missing, seq = 0.0, "", 0, 0
    with record.path.open("rb") as file:
        for text in file:
            try:
                line = decode(text)
            except ValueError, msgspec.DecodeError:  # reading the events names such a line
                continue
            counts[line.type] += 1
            until, last = max(until, line.t), line.type
            if line.seq is not None:
                missing, seq = missing + max(line.seq - seq - 1, 0), max(seq, line.seq)
    return Extent(until, last == "end", seq, missing, counts)


def protect_tables(record: Record, extent: Extent) -> None:
    """Refuse to go on if the folder's tables hold more than the record still does."""
    folder = record.path.parent
    updates = {float(time) for time in _UPDATE_TIME.findall(_content(folder / "roles.csv"))}
    turns = _TURN_TIMES.findall(_content(folder / "speech.rttm"))
    latest = max((*updates, *(float(start) + float(length) for start, length in turns)), default=0)
    more_turns = extent.missing and len(turns) > extent.counts["turn"]
    if latest > extent.until + _ROUNDING or len(updates) > extent.counts["roles"] or more_turns:
        raise InputError(
            f"{record.path} {extent.flaw or f'ends at {extent.until:.0f} s'}, and the tables "
            "beside it hold more, so they were left as they are. Restore the record, or move "
            "roles.csv, turns.csv, speech.rttm and report.html away to report what is left."
        )


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
