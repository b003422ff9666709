"""The meetings in a room's folder, newest first. There is no index: the folders are the list."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from srr.errors import SrrError
from srr.events import End, Event, Participant
from streamer.outputs.finding import meetings_under
from streamer.outputs.people import folded, members
from streamer.outputs.shareable import began
from streamer.record.folder import RECORD
from streamer.record.reading import Record, parse, read_record
from streamer.text import printable

RESUMABLE_FOR = timedelta(hours=24)
_TAIL_BYTES = 64 * 1024
_REMEMBERED = 10_000
"""Meetings whose records are read again only when they have changed."""


class PastMeeting(Struct, frozen=True, kw_only=True):
    """One line of the list. `id` is its path within the room's folder; `length` is seconds."""

    id: str
    title: str
    started: datetime
    live: bool = False
    dated: bool = False
    """`started` is when it was held, and not merely when it was analysed."""
    length: float = 0.0
    people: list[Participant] = []
    ended: bool = True
    running: bool = False
    resumable: bool = False
    problem: str | None = None
    """Why its record cannot be read."""

    def mentions(self, text: str) -> bool:
        known = (self.id, self.title, *(person.name for person in self.people))
        return all(word in folded(" ".join(known)) for word in folded(text).split())


def folders_by_id(room: Path) -> dict[str, Path]:
    """Every meeting under the room's folder. A link to a folder elsewhere is not followed."""
    room = room.resolve()
    found = (path for path in meetings_under(room) if path != room and path == path.resolve())
    return {printable(path.relative_to(room).as_posix()): path for path in found}


def newest_first(room: Path) -> list[tuple[str, Path]]:
    """The ids and folders, in an order that takes only each record's first line."""
    return sorted(
        folders_by_id(room).items(),
        key=lambda item: _opened(item[1], _version(item[1])),
        reverse=True,
    )


def describe(id: str, folder: Path, *, running: bool) -> PastMeeting:
    meeting = _read(id, folder, _version(folder))
    recent = datetime.now(UTC) - meeting.started < RESUMABLE_FOR
    cut_short = meeting.live and not meeting.ended and not running
    return replace(meeting, running=running, resumable=cut_short and recent)


def _version(folder: Path) -> tuple[float, int]:
    status = (folder / RECORD).stat()
    return status.st_mtime, status.st_size


@lru_cache(maxsize=_REMEMBERED)
def _opened(folder: Path, version: tuple[float, int]) -> datetime:
    try:
        return read_record(folder).written_header.started.astimezone(UTC)
    except SrrError, OSError:
        return datetime.fromtimestamp(version[0], UTC)


@lru_cache(maxsize=_REMEMBERED)
def _read(id: str, folder: Path, version: tuple[float, int]) -> PastMeeting:
    try:
        record = read_record(folder)
        last, header = _last_event(record), record.header
        return PastMeeting(
            id=id,
            title=header.title,
            started=began(record).astimezone(UTC),
            live=header.mode == "live",
            dated=header.mode == "live" or header.dated,
            length=last.t,
            people=members(record),
            ended=isinstance(last, End),
        )
    except (SrrError, OSError) as error:
        started = _opened(folder, version)
        return PastMeeting(id=id, title=id, started=started, problem=printable(str(error)))


def _last_event(record: Record) -> Event:
    """The last line that is whole, found without reading those before it."""
    with record.path.open("rb") as file:
        file.seek(max(file.seek(0, 2) - _TAIL_BYTES, 0))
        events = map(parse, reversed(file.read().splitlines()))
    return next((event for event in events if not isinstance(event, str)), record.header)
