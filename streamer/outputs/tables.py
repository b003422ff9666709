"""roles.csv, turns.csv and speech.rttm."""

import csv
import heapq
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from srr.events import ROLES, Event, Roles, Turn
from streamer.outputs.files import replacing
from streamer.outputs.tiers import lanes_of
from streamer.record.reading import Record

SPREADSHEET = "utf-8-sig"
"""Excel reads accents properly only after a byte-order mark."""
ROLE_COLUMNS = (
    *("time", "participant", "name", "status", "role"),
    *(f"p_{role}" for role in ROLES),
    *("applies_from", "applies_to"),
)
_MEASURES = (
    *("start", "end", "f0_mean", "f0_sd", "f0_min", "f0_max", "f0_median"),
    *("energy_mean", "energy_sd", "speech_rate"),
)
_FLOOR_MEASURES = ("floor_from", "after", "monologue", "overlap")
TURN_COLUMNS = (
    *("participant", "name", *_MEASURES),
    *("meeting", "role", "f0_range", *_FLOOR_MEASURES),
)
Row = dict[str, object]


def write_tables(record: Record, folder: Path) -> None:
    """Replace all three, or none if the record turns out to be damaged."""
    meeting = _one_word(record.header.title)
    with (
        replacing(folder / "roles.csv", SPREADSHEET) as roles,
        replacing(folder / "turns.csv", SPREADSHEET) as turns,
        replacing(folder / "speech.rttm") as rttm,
    ):
        for file, columns, rows in (
            (roles, ROLE_COLUMNS, role_rows),
            (turns, TURN_COLUMNS, turn_rows),
        ):
            table = csv.DictWriter(file, columns)
            table.writeheader()
            table.writerows(rows(record))
        rttm.writelines(
            f"SPEAKER {meeting} 1 {turn.start:.2f} {turn.end - turn.start:.2f} "
            f"<NA> <NA> {_one_word(turn.participant)} <NA> <NA>\n"
            for turn in _turns_by_start(record.events())
        )


def role_rows(record: Record) -> Iterator[Row]:
    """A row for each person at each update."""
    who = _who(record)
    for update in (event for event in record.events() if isinstance(event, Roles)):
        for person in update.people:
            p = [f"{person.p[role]:.8f}" if person.p else None for role in ROLES]
            judged = (person.status, person.role, *p, *update.applies)
            yield dict(
                zip(ROLE_COLUMNS, (update.t, *who[person.participant], *judged), strict=True)
            )


def turn_rows(record: Record) -> Iterator[Row]:
    """A row for each turn, in order of starting."""
    who, meeting = _who(record), as_text(record.header.title)
    lanes, _ = lanes_of(record)
    for turn in _turns_by_start(record.events()):
        id, name = who[turn.participant]
        yield {m: getattr(turn, m) for m in (*_MEASURES, "f0_range", *_FLOOR_MEASURES)} | {
            "participant": id,
            "name": name,
            "meeting": meeting,
            "role": lanes[turn.participant].role_in(turn.start, turn.end),
            "after": turn.after and as_text(turn.after),
            "overlap": int(turn.overlap),
        }


def _who(record: Record) -> dict[str, tuple[str, str]]:
    return {person.id: (as_text(person.id), as_text(person.name)) for person in record.participants}


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _one_word(text: str) -> str:
    return re.sub(r"\s+", "_", text) or "meeting"


def _turns_by_start(events: Iterable[Event]) -> Iterator[Turn]:
    """The turns, in order of starting rather than of ending.

    A turn is held back for ten minutes, so only one that is longer still can come late.
    """
    waiting: list[tuple[float, int, Turn]] = []
    for order, event in enumerate(events):
        if isinstance(event, Turn):
            heapq.heappush(waiting, (event.start, order, event))
        while waiting and waiting[0][0] < event.t - 600:
            yield heapq.heappop(waiting)[-1]
    yield from (turn for *_, turn in sorted(waiting))
