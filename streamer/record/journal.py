"""The record as it is written: one thread appends to it, and any other may read it back."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import IO

import msgspec

from srr.errors import InputError
from srr.events import Event
from streamer.record.folder import RECORD, lock, open_private, taken
from streamer.record.reading import MAX_LINE, parse

TAIL = 256 * 1024
"""The latest bytes, which readers get from memory."""
_SEQ = re.compile(rb'"seq": ?(\d+)')
_encode = msgspec.json.Encoder().encode_lines


class Journal:
    """A run of bytes in whole lines. What the disk refuses waits in memory until there is room.

    0 ───── on disk ───── tail ─── on disk and in memory ─── written ── in memory ── size
    """

    def __init__(self, path: Path, file: IO[bytes], size: int) -> None:
        self.path = path
        self.size = size
        self.last_seq = -1
        self.trouble: OSError | None = None
        """Why the latest events are not on disk."""
        self._file = file
        self._written = size
        self._tail = bytearray()
        self._tail_lock = Lock()

    @classmethod
    def create(cls, folder: Path) -> Journal:
        try:
            file = open_private(folder / RECORD, "xb", buffering=0)
        except FileExistsError:
            raise taken(folder, RECORD) from None
        return cls(folder / RECORD, _locked(file, folder), 0)

    @classmethod
    def reopen(cls, folder: Path) -> Journal:
        """Take over a record to carry it on. Nothing in it changes until `mend`."""
        file = _locked(open_private(folder / RECORD, "r+b", buffering=0), folder)
        return cls(folder / RECORD, file, file.seek(0, 2))

    def mend(self, last_seq: int) -> None:
        """Drop a line that was torn by a kill, or end one that lacks only its line end."""
        self.last_seq = last_seq
        self._file.seek(max(self.size - MAX_LINE, 0))
        unended = self._file.read().rpartition(b"\n")[2]
        if not isinstance(parse(unended), str):
            self._add(b"\n")
        elif unended:
            self.size = self._written = self._file.truncate(self.size - len(unended))

    def append(self, events: Sequence[Event]) -> None:
        """Number the events and write them, and only then let them be read."""
        for seq, event in enumerate(events, self.last_seq + 1):
            event.seq = seq
        if events or self.trouble:
            self._add(_encode(events))
            self.last_seq += len(events)

    def read(self, offset: int, most: int) -> bytes:
        """Up to so many bytes from an offset."""
        with self._tail_lock:
            first = self.size - len(self._tail)
            if offset >= first:
                return bytes(self._tail[offset - first : offset - first + most])
        with self.path.open("rb") as file:
            file.seek(offset)
            older = file.read(min(most, first - offset))
        return older + self.read(first, offset + most - first) if offset + most > first else older

    def lines(self, offset: int, about: int) -> bytes:
        """Whole lines from an offset: about so many bytes of them, and one at least if any."""
        chunk = self.read(offset, about)
        if b"\n" not in chunk:
            chunk = self.read(offset, MAX_LINE)
            return chunk[: chunk.find(b"\n") + 1]
        return chunk[: chunk.rfind(b"\n") + 1]

    def line_start(self, offset: int) -> int:
        """Where the first line starts that does so at or after an offset, the header aside."""
        offset = max(offset - 1, 0)
        return offset + len(self.lines(offset, 1024).partition(b"\n")[0]) + 1

    def offset_after(self, seq: int) -> int:
        """Where the first event with a higher seq starts. It bisects, so it needs no index."""

        def seq_from(offset: int) -> int:
            found = _SEQ.search(self.read(self.line_start(offset), 256))
            return int(found[1]) if found else seq + 1

        return self.line_start(bisect_right(range(self.size), seq, key=seq_from))

    def close(self) -> None:
        """Stop writing. It can still be read."""
        self._file.close()

    def _add(self, lines: bytes) -> None:
        waiting = self._tail[len(self._tail) - (self.size - self._written) :] + lines
        try:
            self._file.seek(self._written)
            while waiting:
                count = self._file.write(waiting)
                self._written += count
                del waiting[:count]
            self.trouble = None
        except OSError as error:
            self.trouble = error.with_traceback(None)
        with self._tail_lock:
            self._tail += lines
            self.size += len(lines)
            del self._tail[: -max(TAIL, self.size - self._written)]


def _locked(file: IO[bytes], folder: Path) -> IO[bytes]:
    if not lock(file):
        file.close()
        raise InputError(f"Another srr is still writing {folder / RECORD}. Stop that one first.")
    return file
