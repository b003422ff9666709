"""Reads a meeting's record, events.jsonl, whether it was finished, killed or is still growing."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from srr.errors import InputError
from srr.events import RECORD_FORMAT, Event, Header, Notice, Participant, Reference, Roles, Turn
from srr.roster import Roster
from streamer.record.folder import RECORD
from streamer.record.merges import merged
from streamer.record.open_turns import with_open_turns

MAX_LINE = 1024 * 1024
_decode = msgspec.json.Decoder(Event).decode
_UNREADABLE = (ValueError, RecursionError, msgspec.DecodeError)


class _Versioned(msgspec.Struct):
    """All that the header of every format has."""

    format: int


@dataclass(frozen=True)
class Record:
    """A meeting's events.jsonl, read as it is asked for."""

    path: Path
    written_header: Header

    @cached_property
    def roster(self) -> Roster:
        """As it stands at the record's end."""
        roster = Roster(self.written_header.participants)
        for event in self._events(mentioning=b'"notice"'):
            roster.follow(event)
        return roster

    @property
    def participants(self) -> list[Participant]:
        """Everyone who took part, under the names that they had last."""
        return self.roster.participants

    @cached_property
    def header(self) -> Header:
        """The header, in which people who were merged later are one."""
        header, into = self.written_header, self.roster.merged
        if not into:
            return header
        first = {into.get(person.id, person.id) for person in header.participants}
        return replace(header, participants=[p for p in self.participants if p.id in first])

    def events(self) -> Iterator[Event]:
        """The events after the header, with merges applied and a killed meeting's turns closed."""
        if into := self.roster.merged:
            first = [person.id for person in self.written_header.participants]
            return merged(lambda: with_open_turns(self.written()), into, first)
        return with_open_turns(self.written())

    def written(self) -> Iterator[Event]:
        """The events after the header, as they stand. A torn last line is left out."""
        return self._events(mentioning=b"")

    def _events(self, mentioning: bytes) -> Iterator[Event]:
        ids = {person.id for person in self.written_header.participants}
        for number, line in islice(_lines(self.path), 1, None):
            if mentioning not in line:
                continue
            event = parse(line)
            if isinstance(event, str) and not line.endswith(b"\n"):
                return
            if isinstance(event, Notice) and event.code == "joined":
                ids.update(event.participants)
            if isinstance(event, Header):
                event = "a second header"
            elif not isinstance(event, str) and not ids.issuperset(_people(event)):
                event = "it names someone who has not joined"
            if isinstance(event, str):
                raise InputError(
                    f"{self.path}, line {number}: this is not one of the meeting's events "
                    f"({event}). Restore the file, or delete that line."
                )
            yield event


def read_record(folder: Path) -> Record:
    path = folder / RECORD
    if not path.is_file():
        raise InputError(f"There is no {RECORD} in {folder}. Give the folder of a meeting.")
    _, line = next(_lines(path), (1, b""))
    try:
        version = msgspec.json.decode(line, type=_Versioned).format
    except _UNREADABLE:
        version = RECORD_FORMAT
    if version != RECORD_FORMAT:
        raise InputError(
            f"{path} is in format {version}, and this srr reads format {RECORD_FORMAT}. "
            "Use the version of srr that wrote it."
        )
    header = parse(line)
    if not isinstance(header, Header):
        why = "it is empty" if not line else header if isinstance(header, str) else "it is missing"
        raise InputError(
            f"{path} does not start with a meeting's header ({why}). Restore it as srr wrote it."
        )
    return Record(path, header)


def parse(line: bytes) -> Event | str:
    """The line's event, or what is wrong with it."""
    try:
        event: Event = _decode(line)
    except _UNREADABLE as error:
        return str(error)[:100]
    return event


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    with path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), b""), 1):
            if len(line) == MAX_LINE:
                raise InputError(
                    f"{path}, line {number}: no event is as long as {MAX_LINE >> 20} MiB. "
                    "Restore the file, or delete that line."
                )
            if (line := line.removeprefix(BOM_UTF8)).strip():
                yield number, line


def _people(event: Event) -> list[str]:
    match event:
        case Turn():
            return [event.participant, event.after or event.participant, *event.open]
        case Roles():
            return [person.participant for person in event.people] + [*event.open]
        case Notice(code="merged"):
            return [*event.participants, str(event.value)]
        case Notice():
            return event.participants
        case Reference():
            return [label.participant for label in event.labels]
    return []
