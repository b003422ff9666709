"""Reads role labels in Sapru's CSV layout, as people type it and spreadsheets save it.

meeting, clip,            start, end, participant, role
ES2002d, ES2002d_179_212, 179,   212, B,           Gatekeeper
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from unicodedata import normalize

from srr.corpus.text import NUMBER, read_lines, seconds
from srr.errors import InputError
from srr.events import ROLES, Label

MAX_MIB = 8
CLIP_SECONDS = (1, 3600)
LABELLED_ROLES = (*ROLES, "attacker")
_LAYOUT = "Give six columns: meeting, clip, start, end, participant, role."
_SEPARATORS = ",;\t| "
_SAMPLE = 200  # rows that show the separator and the columns
_NEEDED = ("start", "end", "participant", "role")
# The words by which a header names each column, the surest first.
_HEADINGS = {
    "start": ("start", "starting", "starttime", "begin", "from"),
    "end": ("end", "ending", "endtime", "stop", "to"),
    "role": ("role", "socialrole", "label"),
    "clip": ("clip", "clipid"),
    "meeting": ("meeting", "meetingid"),
    "participant": ("participant", "participantid", "speaker", "person", "agent", "who", "name"),
}
_Columns = dict[str, int]


def read_labels(path: str | Path) -> dict[str, list[Label]]:
    """Each meeting's labels, in order of time, with roles in lower case."""
    path = Path(path)
    lines = enumerate(read_lines(path, max_mib=MAX_MIB), 1)
    filled = [(number, line) for number, line in lines if line.strip()[:1] not in ("", "#")]
    separator, columns = _layout([line for _, line in filled[:_SAMPLE]])

    meeting = path.stem
    spellings: dict[str, str] = {}
    found: dict[tuple[str, float, float, str], tuple[Label, int]] = {}
    for number, line in filled:
        cells = _split(line, separator)
        if not any(NUMBER.fullmatch(cell) or cell.lower() in LABELLED_ROLES for cell in cells):
            with _at(path, number):
                named = _header(cells)
            if named or not (found and any(cells)):
                columns = named or columns
                continue  # a header, a title or an empty row
        elif not found and sum(map(bool, cells)) < 3:
            continue  # a title with a number in it
        row = {name: cells[at] if at < len(cells) else "" for name, at in columns.items()}
        with _at(path, number):
            label = _label(row)
        meeting = row.get("meeting") or meeting  # an empty cell stands for the one above
        meeting = spellings.setdefault(meeting.casefold(), meeting)
        key = (meeting, label.start, label.end, label.participant.casefold())
        first, first_line = found.setdefault(key, (label, number))
        if first.role != label.role:
            raise InputError(
                f"{path}, line {number}: {label.participant} is {label.role} here, and "
                f"{first.role} in the same clip on line {first_line}. Keep one of them."
            )
    if not found:
        raise InputError(f"{path} holds no labels. {_LAYOUT}")
    meetings: dict[str, list[Label]] = {}
    for key in sorted(found):
        meetings.setdefault(key[0], []).append(found[key][0])
    return meetings


def role_named(text: str, where: str = "") -> str:
    """The role that the text names, in lower case. ValueError suggests what was meant."""
    if (role := text.lower()) in LABELLED_ROLES:
        return role
    close = get_close_matches(role, LABELLED_ROLES, n=1)
    remedy = f"Did you mean {close[0]}?" if close else f"Use {', '.join(LABELLED_ROLES)}."
    raise ValueError(f"{text[:40]!r}{where} is not a role. {remedy}")


@contextmanager
def _at(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"{path}, line {line}: {error}") from None


def _split(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([normalize("NFKC", line)], delimiter=separator, skipinitialspace=True))
    return [cell.lstrip("\ufeff").strip() for cell in cells]  # joined files keep their BOMs


def _layout(lines: list[str]) -> tuple[str, _Columns]:
    """The separator that gives the most rows a role, and the columns if no header names them.

    They are the filled ones up to the role's, so the clip's may be left out, and the meeting's too.
    """

    def labelled(separator: str) -> list[list[str]]:
        rows = (_split(line.lower(), separator) for line in lines)
        return [row for row in rows if len(row) > 3 and set(row) & set(LABELLED_ROLES)]

    separator = max(_SEPARATORS, key=lambda separator: len(labelled(separator)))
    cells = [(at, cell) for row in labelled(separator) for at, cell in enumerate(row) if cell]
    roles = Counter(at for at, cell in cells if cell in LABELLED_ROLES)
    filled = sorted({at for at, _ in cells if at <= roles.most_common(1)[0][0]})
    names = {4: _NEEDED, 5: ("meeting", *_NEEDED)}.get(len(filled), ("meeting", "clip", *_NEEDED))
    # A seventh column may be row numbers; any more are numbers that a decimal comma has split.
    places = filled[-len(names) :] if 4 <= len(filled) <= 7 else range(len(names))
    return separator, dict(zip(names, places, strict=True))


def _header(cells: list[str]) -> _Columns | None:
    """Where each column is, if this row names those that a label needs."""
    fits: dict[str, list[tuple[int, int, int]]] = {}
    for at, cell in enumerate(cells):
        words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower())
        for name, known in _HEADINGS.items():
            if ranks := [rank for rank, word in enumerate(known) if word in words]:
                fits.setdefault(name, []).append((ranks[0], len(words), at))
                break
    if not set(_NEEDED) <= set(fits):
        return None
    for name in _NEEDED:
        best, *rest = sorted(fits[name])
        if rest and rest[0][:2] == best[:2]:
            raise ValueError(
                f"both {cells[best[2]][:40]!r} and {cells[rest[0][2]][:40]!r} could be the "
                f"{name}. Head the right column {name!r}, and no other."
            )
    return {name: min(found)[2] for name, found in fits.items()}


def _label(row: dict[str, str]) -> Label:
    if missing := [name for name in _NEEDED if not row[name]]:
        raise ValueError(f"the {missing[0]} is missing. {_LAYOUT}")
    role = role_named(row["role"], ", in the role's column,")
    start, end = (_time(row[name], row.get("clip", "")) for name in ("start", "end"))
    shortest, longest = CLIP_SECONDS
    if not shortest <= round(end - start, 6) <= longest:
        raise ValueError(
            f"the clip runs from {start:g} to {end:g} s, and must last {shortest} to {longest} s. "
            "Give its start, then its end."
        )
    return Label(row["participant"], start, end, role)


def _time(text: str, clip: str) -> float:
    """Seconds. Only the clip's id can tell that 1,189 or 1.189 has a thousands separator."""
    grouped = re.fullmatch(r"([1-9][0-9]{0,2})([,.'’ ])([0-9]{3})((?!\2)[.,][0-9]+)?", text)
    if grouped:
        thousands, mark, units, fraction = grouped.groups("")
        if fraction or mark not in ",." or thousands + units in clip.split("_"):
            return seconds(thousands + units + fraction)
        if mark == ",":
            raise ValueError(
                f"{text} may mean {thousands}{units} or {thousands}.{units} seconds. "
                "Write it one of those ways."
            )
    return seconds(text)
