"""Reads role labels in Sapru's CSV layout, as people type it and spreadsheets save it.

meeting, clip,            start, end, participant, role
ES2002d, ES2002d_179_212, 179,   212, B,           Gatekeeper
"""

import csv
import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from srr.corpus.text import NUMBER, read_lines, seconds
from srr.errors import InputError
from srr.events import ROLES, Label

MAX_MIB = 8
LABELLED_ROLES = (*ROLES, "attacker")
_LAYOUT = "Give six columns: meeting, clip, start, end, participant, role."
_SEPARATORS = ",;\t| "
# The words by which a header names each column. The first column that fits wins.
_HEADINGS = {
    "start": "start|begin|from",
    "end": r"end|stop|\bto\b",
    "role": "role|label",
    "participant": "participant|speaker|person|agent|name|who",
    "clip": "clip",
    "meeting": "meeting",
}
_SAPRU_COLUMNS = {"meeting": 0, "clip": 1, "start": 2, "end": 3, "participant": 4, "role": 5}


def read_labels(path: str | Path) -> dict[str, list[Label]]:
    """Each meeting's labels, in order of time, with roles in lower case."""
    path = Path(path)
    columns = _SAPRU_COLUMNS
    spellings: dict[str, str] = {}
    found: dict[tuple[str, float, float, str], tuple[Label, int]] = {}
    for number, cells in _rows(read_lines(path, max_mib=MAX_MIB)):
        if not any(NUMBER.fullmatch(cell) or cell.lower() in LABELLED_ROLES for cell in cells):
            if (named := _header(cells)) or not found:  # a header, or a title above the labels
                columns = named or columns
                continue
        elif not found and sum(map(bool, cells)) < 3:
            continue  # a title with a number in it
        row = {name: cells[at] if at < len(cells) else "" for name, at in columns.items()}
        try:
            label = _label(row)
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        meeting = row.get("meeting") or path.stem
        meeting = spellings.setdefault(meeting.casefold(), meeting)
        key = (meeting, label.start, label.end, label.participant.casefold())
        first, line = found.setdefault(key, (label, number))
        if first.role != label.role:
            raise InputError(
                f"{path}, line {number}: {label.participant} is {label.role} here, and "
                f"{first.role} in the same clip on line {line}. Keep one of them."
            )
    if not found:
        raise InputError(f"{path} holds no labels. {_LAYOUT}")
    meetings: dict[str, list[Label]] = {}
    for key in sorted(found):
        meetings.setdefault(key[0], []).append(found[key][0])
    return meetings


def _rows(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """The numbered rows that hold something, less any empty columns to their left."""
    filled = [(n, line) for n, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "#")]

    def split(line: str, separator: str) -> list[str]:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        return [cell.strip().lstrip("\ufeff") for cell in cells]

    def fit(separator: str) -> int:
        rows = (split(line, separator) for _, line in filled[:200])
        return sum(len(row) > 3 and any(c.lower() in LABELLED_ROLES for c in row) for row in rows)

    separator = max(_SEPARATORS, key=fit)
    rows = [(n, cells) for n, line in filled if any(cells := split(line, separator))]
    table = [cells for _, cells in rows if sum(map(bool, cells)) > 3]
    margin = min((next(i for i, cell in enumerate(cells) if cell) for cells in table), default=0)
    return ((n, cells[margin:]) for n, cells in rows)


def _header(cells: list[str]) -> dict[str, int] | None:
    """Where each column is, if this row names those that a label needs."""
    columns: dict[str, int] = {}
    for at, cell in enumerate(cells):
        names = [name for name, words in _HEADINGS.items() if re.search(words, cell.lower())]
        if names:
            columns.setdefault("meeting" if names == ["participant", "meeting"] else names[0], at)
    return columns if {"start", "end", "participant", "role"} <= set(columns) else None


def _label(row: dict[str, str]) -> Label:
    if missing := [name for name in ("start", "end", "participant", "role") if not row[name]]:
        raise ValueError(f"the {missing[0]} is missing. {_LAYOUT}")
    role = row["role"].lower()
    if role not in LABELLED_ROLES:
        close = get_close_matches(role, LABELLED_ROLES, n=1)
        remedy = f"Did you mean {close[0]}?" if close else f"Use {', '.join(LABELLED_ROLES)}."
        raise ValueError(f"{row['role'][:40]!r}, in the role's column, is not a role. {remedy}")
    start, end = (_time(row[name], row.get("clip", "")) for name in ("start", "end"))
    if end <= start:
        raise ValueError(
            f"the clip ends at {end:g} s, not after its start at {start:g} s. {_LAYOUT}"
        )
    return Label(row["participant"], start, end, role)


def _time(text: str, clip: str) -> float:
    """Seconds. Only the clip's id can tell that 1,189 or 1.189 has a thousands separator."""
    if grouped := re.fullmatch(r"([1-9][0-9]{0,2})([,.'’\s])([0-9]{3})", text):
        thousands, mark, units = grouped.groups()
        if mark not in ",." or thousands + units in clip.split("_"):
            return seconds(thousands + units)
        if mark == ",":
            raise ValueError(
                f"{text} may mean {thousands}{units} or {thousands}.{units} seconds. "
                "Write it one of those ways."
            )
    return seconds(text)
