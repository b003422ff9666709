"""Finds a user's files of labels: tables in Sapru's layout, and ELAN or Praat tiers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from srr.corpus import tiers
from srr.corpus.labels import read_labels
from srr.corpus.role_tiers import Tiers, by_person, labels_in
from srr.corpus.text import natural
from srr.errors import InputError
from srr.events import Label
from streamer.record.folder import RECORD
from streamer.sources.files.listing import is_hidden

_TABLES = (".csv", ".tsv")
_EXPORTED = re.compile(r"(labels|meeting)(-[0-9]+)?")
"""The stems that `srr export` gives its files, with --blank and without."""
_OUR_TABLES = ("roles.csv", "turns.csv", "predictions.csv")
_OUR_COLUMNS = {"p_gatekeeper", "f0_median"}
"""Each of those tables has one of these, under whatever name it is saved."""


@dataclass(frozen=True, slots=True)
class MeetingLabels:
    """One meeting's labels, as a file gives them."""

    id: str
    labels: list[Label]
    file: Path
    names: set[str]
    """The names that its recording or RTTM file may have, case-folded."""
    from_estimates: bool
    tiers: Tiers = field(default_factory=dict)


def tree_of(path: Path) -> list[Path]:
    """A folder and everything under it, or a file's folder and what is in it."""
    folder = path if path.is_dir() else path.parent
    entries = [
        entry
        for entry in folder.glob("**/*" if path.is_dir() else "*")
        if not any(map(is_hidden, entry.relative_to(folder).parts))
    ]
    return [folder, *sorted(entries, key=lambda entry: natural(str(entry)))]


def find_labels(path: Path, tree: Sequence[Path]) -> list[MeetingLabels]:
    """The labels in one file, or in every file under a folder.

    A folder's scan skips srr's own tables, and its estimates of a meeting that has other labels.
    """
    if not path.is_dir():
        if found := list(_read(path)):
            return found
        raise InputError(f"{path} holds no labels. Write roles in tiers named `NAME{tiers.ROLE}`.")
    files = [file for file in tree if file.suffix.lower() in (*_TABLES, *tiers.SUFFIXES)]
    files = [file for file in files if not (file.name in _OUR_TABLES and _is_our_table(file))]
    found = [meeting for file in files if file.is_file() for meeting in _read(file)]
    labelled = {meeting.id for meeting in found if not meeting.from_estimates}
    return [meeting for meeting in found if not (meeting.from_estimates and meeting.id in labelled)]


def _read(file: Path) -> Iterator[MeetingLabels]:
    if file.suffix.lower() in tiers.SUFFIXES:
        yield from _read_tiers(file)
        return
    meetings = read_labels(file)
    for id, labels in meetings.items():
        names = {id.casefold(), *([file.stem.casefold()] if len(meetings) == 1 else [])}
        yield MeetingLabels(id, labels, file, names, _is_our_table(file))


def _read_tiers(file: Path) -> Iterator[MeetingLabels]:
    """A file that keeps the name of an export is the meeting that its folder is named for."""
    found, exported = tiers.read_tiers(file), _EXPORTED.fullmatch(file.stem)
    if labels := labels_in(found, file):
        id = file.resolve().parent.name if exported else file.stem
        # The first release wrote its estimates with no mark.
        unmarked = bool(exported and exported[1] == "meeting" and file.with_name(RECORD).exists())
        ours = tiers.ESTIMATES in found or unmarked
        speech = found if by_person(found, tiers.SPEECH) else {}
        yield MeetingLabels(id, labels, file, {id.casefold()}, ours, speech)


def _is_our_table(file: Path) -> bool:
    with file.open(encoding="utf-8-sig", errors="replace") as text:
        return not _OUR_COLUMNS.isdisjoint(re.findall(r"\w+", text.readline(2000)))
