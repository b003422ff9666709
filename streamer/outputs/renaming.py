"""Renames and merges people after a meeting, by adding notices to its record."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from srr.errors import InputError, SettingsError
from srr.events import OTHER_VOICES, End, Event, Notice, NoticeCode, Participant
from srr.roster import find
from streamer.outputs import write_outputs
from streamer.outputs.combined import refresh_combined
from streamer.outputs.damage import extent_of, protect_tables
from streamer.outputs.people import folded, members
from streamer.outputs.sound import left_out
from streamer.record.journal import Journal
from streamer.record.reading import Record, read_record
from streamer.settings import MAX_NAME
from streamer.text import printable


def rename(folder: Path, names: Mapping[str, str]) -> list[str]:
    """Give these ids these names, rebuild the outputs, and say what changed.

    People who come to share a name become one person. Nothing in the record is overwritten.
    """
    read_record(folder)
    with closing(Journal.reopen(folder)) as journal:  # refuses a meeting that is going on
        record = read_record(folder)
        extent = extent_of(record)
        protect_tables(record, extent)
        notices = _notices(record, names, extent.until)
        if notices:
            ending: list[Event] = [End(t=extent.until)] if extent.ended else []
            journal.mend(extent.last_seq)
            journal.append([*notices, *ending])
        if trouble := journal.trouble:
            raise OSError(trouble.errno, trouble.strerror, str(journal.path))
        write_outputs(folder)
    refresh_combined(folder.resolve().parent)
    return [notice.message for notice in notices]


def typed_names(record: Record, pairs: Sequence[str], in_order: Sequence[str]) -> dict[str, str]:
    """New names by id, from OLD=NEW pairs, or from a name for each person with "" to skip one."""
    people = members(record)
    if bool(pairs) == bool(in_order):
        here = ", ".join(f"{printable(person.name)} ({person.id})" for person in people)
        raise SettingsError(f"Give either OLD=NEW or --names. The people are {here}.")
    if in_order and len(in_order) != len(people):
        raise SettingsError(
            f"There are {len(people)} people and {len(in_order)} names. Give one for each, in "
            "order, with nothing between two commas to skip someone."
        )
    names = {person.id: name for person, name in zip(people, in_order, strict=False) if name}
    for pair in pairs:
        old, equals, new = pair[1:].partition("=")  # a name may start with an equals sign
        if not equals:
            raise SettingsError(f"{pair!r} has no =. Write OLD=NEW, as in 'Speaker 1=Ana'.")
        id = record.participants[find(record.participants, printable(pair[0] + old))].id
        if names.setdefault(id, new) != new:
            raise SettingsError(f"{pair[0] + old} is given two names. Give one.")
    return names


def _notices(record: Record, names: Mapping[str, str], t: float) -> list[Notice]:
    def notice(code: NoticeCode, person: Participant, value: str, message: str) -> Notice:
        who = [person.id]
        return Notice(t=t, code=code, level="info", message=message, participants=who, value=value)

    for id in names:
        record.roster.index(id)
    wanted = {p.id: _checked(names[p.id]) if p.id in names else p.name for p in record.participants}
    changed = [person for person in record.participants if wanted[person.id] != person.name]
    apart = left_out(record) | {OTHER_VOICES}
    # A name stays with whoever had it, or else goes to the first who takes it.
    takers = [person for person in changed if folded(wanted[person.id]) != folded(person.name)]
    owners = {folded(p.name): p for p in reversed(record.participants) if p not in takers}
    notices = []
    for person in changed:
        name = wanted[person.id]
        owner = owners.setdefault(folded(name), person) if person in takers else person
        if owner == person:
            notices.append(notice("renamed", person, name, f"{person.name} is now {name}."))
        elif apart & {person.id, owner.id}:
            raise InputError(
                f"Two would be called {name}, which merges them, but Other voices and people who "
                "were left out cannot be merged. Give them different names."
            )
        else:
            message = f"{person.name} is merged into {wanted[owner.id]}."
            notices.append(notice("merged", person, owner.id, message))
    return notices


def _checked(name: str) -> str:
    name = printable(name).strip()
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(f"A name has 1 to {MAX_NAME} characters, and one here has {len(name)}.")
    return name
