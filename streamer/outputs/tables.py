"""roles.csv, turns.csv and speech.rttm."""

import csv
import heapq
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from srr.events import ROLES, Event, Roles, Turn
from streamer.outputs.files import replacing
from streamer.record.reading import Record

SPREADSHEET = "utf-8-sig"
"""Excel reads accents properly only after a byte-order mark."""
ROLE_COLUMNS = (
    *("time", "participant", "name", "status", "role"),
    *(f"p_{role}" for role in ROLES),
    *("applies_from", "applies_to"),
)
MEASURES = (
    *("start", "end", "f0_mean", "f0_sd", "f0_min", "f0_max", "f0_median"),
    *("energy_mean", "energy_sd", "speech_rate"),
)


def write_tables(record: Record, folder: Path) -> None:
    who = {p.id: (as_text(p.id), as_text(p.name)) for p in record.participants}
    meeting = _one_word(record.header.title)
    with (
        replacing(folder / "roles.csv", SPREADSHEET) as roles_file,
        replacing(folder / "turns.csv", SPREADSHEET) as turns_file,
        replacing(folder / "speech.rttm") as rttm,
    ):
        roles, turns = csv.writer(roles_file), csv.writer(turns_file)
        roles.writerow(ROLE_COLUMNS)
        turns.writerow(("participant", "name", *MEASURES))
        for event in _turns_by_start(record.events()):
            if isinstance(event, Turn):
                turns.writerow((*who[event.participant], *(getattr(event, m) for m in MEASURES)))
                rttm.write(
                    f"SPEAKER {meeting} 1 {event.start:.2f} {event.end - event.start:.2f} "
                    f"<NA> <NA> {_one_word(event.participant)} <NA> <NA>\n"
                )
            elif isinstance(event, Roles):
                for person in event.people:
                    p = [f"{person.p[role]:.8f}" if person.p else None for role in ROLES]
                    judged = (person.status, person.role, *p, *event.applies)
                    roles.writerow((event.t, *who[person.participant], *judged))


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _one_word(text: str) -> str:
    return re.sub(r"\s+", "_", text) or "meeting"


def _turns_by_start(events: Iterable[Event]) -> Iterator[Event]:
    """The same events, but with turns in order of starting rather than of ending.

    A turn is held back for ten minutes, so only one that is longer still can come late.
    """
    waiting: list[tuple[float, int, Turn]] = []
    for order, event in enumerate(events):
        if isinstance(event, Turn):
            heapq.heappush(waiting, (event.start, order, event))
        else:
            yield event
        while waiting and waiting[0][0] < event.t - 600:
            yield heapq.heappop(waiting)[-1]
    yield from (turn for *_, turn in sorted(waiting))
