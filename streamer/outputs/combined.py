"""roles.csv and turns.csv for a folder of meetings: every meeting's rows in one table."""

import csv
from pathlib import Path

from streamer.outputs.files import replacing
from streamer.outputs.finding import meetings_under
from streamer.outputs.tables import (
    ROLE_COLUMNS,
    SPREADSHEET,
    TURN_COLUMNS,
    as_text,
    role_rows,
    turn_rows,
)
from streamer.record.folder import RECORD, REPORT
from streamer.record.reading import read_record
from streamer.text import printable

_TABLES = {
    "roles.csv": ((*ROLE_COLUMNS, "meeting", "folder"), role_rows),
    "turns.csv": ((*TURN_COLUMNS, "folder"), turn_rows),
}


def write_combined(folder: Path) -> list[Path]:
    """Write the tables, and return them. A file that is not an earlier one of them stays."""
    paths = [folder / name for name in _TABLES]
    if (folder / RECORD).exists() or any(p.exists() and not is_combined(p) for p in paths):
        return []
    finished = [path for path in meetings_under(folder, 1) if (path / REPORT).exists()]
    for path, (columns, rows) in zip(paths, _TABLES.values(), strict=True):
        with replacing(path, SPREADSHEET) as file:
            table = csv.DictWriter(file, columns)
            table.writeheader()
            for meeting in finished:
                record = read_record(meeting)
                which = {
                    "meeting": as_text(record.header.title),
                    "folder": as_text(printable(meeting.name)),
                }
                table.writerows(row | which for row in rows(record))
    return paths


def refresh_combined(folder: Path) -> None:
    """Bring a folder's combined tables up to date, if it has them."""
    if any(is_combined(folder / name) for name in _TABLES):
        write_combined(folder)


def is_combined(path: Path) -> bool:
    """Whether a file is one of these tables, going by its name and columns."""
    if path.name not in _TABLES or not path.is_file():
        return False
    heading = ",".join(_TABLES[path.name][0]).encode(SPREADSHEET) + b"\r\n"
    with path.open("rb") as file:
        return file.read(len(heading)) == heading
