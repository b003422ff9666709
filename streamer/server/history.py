"""Finds a client's events in the record, as the lines that were written."""

from collections.abc import Iterable

from streamer.record.journal import Journal

CHUNK = 64 * 1024
SEARCHED = 4 * 1024 * 1024
"""How far back the latest events of rare types are looked for."""


class Cursor:
    """A client's byte offset in the record, and the types that it wants."""

    def __init__(self, journal: Journal, types: Iterable[str], since: int | None) -> None:
        self._journal = journal
        self._starts = tuple(b'{"type":"%s"' % name.encode() for name in types if name != "levels")
        self._from_end = since is None
        self._offset = journal.size if since is None else journal.offset_after(since)

    @property
    def behind(self) -> bool:
        return self._offset < self._journal.size

    def history(self, room: int) -> list[bytes]:
        """What fits in so many bytes with commas: the latest, or the first after `since`."""
        if not self._starts:
            return []
        return self._latest(room) if self._from_end else self._first(room)

    def advance(self) -> list[bytes]:
        """The next events. There may be none of the client's types, though more lie ahead."""
        chunk = self._journal.lines(self._offset, CHUNK)
        self._offset += len(chunk)
        return self._wanted(chunk)

    def _first(self, room: int) -> list[bytes]:
        found = []
        for line in self._journal.lines(self._offset, SEARCHED // 8).splitlines(keepends=True):
            if line.startswith(self._starts):
                if (room := room - len(line)) < 0:
                    break
                found.append(line.rstrip())
            self._offset += len(line)
        return found

    def _latest(self, room: int) -> list[bytes]:
        found: list[bytes] = []
        first, end = self._journal.line_start(self._offset - SEARCHED), self._offset
        reach = end
        while end > first:
            reach -= CHUNK
            start = max(self._journal.line_start(reach), first)
            for line in reversed(self._wanted(self._journal.read(start, end - start))):
                if (room := room - len(line) - 1) < 0:
                    return found[::-1]
                found.append(line)
            end = start
        return found[::-1]

    def _wanted(self, chunk: bytes) -> list[bytes]:
        return [line for line in chunk.splitlines() if line.startswith(self._starts)]
