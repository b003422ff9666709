"""The work of `srr report`. It prints each file that it writes."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from streamer.outputs import write_outputs
from streamer.outputs.combined import is_combined, refresh_combined
from streamer.outputs.damage import Extent, extent_of
from streamer.outputs.finding import find_meetings
from streamer.outputs.personal import render_personal, seats_of
from streamer.outputs.report import render_comparison, srr_title, write_document
from streamer.outputs.sound import keep_mix
from streamer.record.folder import REPORT
from streamer.record.reading import Record, read_record


def report_meetings(paths: Sequence[Path], out: Path | None, *, keep_audio: bool) -> None:
    """Rebuild each meeting's outputs, and compare the meetings if there are several."""
    records = _records(paths)
    folders = [record.path.parent for record in records]
    for folder, record in zip(folders, records, strict=True):
        if keep_audio:
            keep_mix(record)
        _note_flaw(record, write_outputs(folder))
        print(folder / REPORT)
    for parent in dict.fromkeys(folder.resolve().parent for folder in folders):
        refresh_combined(parent)
    if len(records) > 1 or out:
        path = _document_path(out or folders[0].resolve().parent, "comparison")
        write_document(render_comparison(records), path)
        print(path)


def report_person(paths: Sequence[Path], name: str, out: Path | None) -> None:
    """Write one person's report: in their only meeting's folder, or beside the first of several."""
    records = _records(paths)
    seats = seats_of(records, name)
    attended = [record for record, _ in seats]
    for record in records:
        if record in attended:
            _note_flaw(record, extent_of(record))
        else:
            _note(f"{name} is not in {record.path.parent}.")
    first = records[0].path.parent
    stem = "report-" + (re.sub(r"\W+", "-", name)[:40].strip("-") or "person")
    path = _document_path(out or (first.resolve().parent if records[1:] else first), stem)
    write_document(render_personal(seats), path)
    print(path)


def _records(paths: Sequence[Path]) -> list[Record]:
    folders, unused = find_meetings(paths)
    for path in unused:
        if not srr_title(path) and not is_combined(path):
            _note(f"{path} holds no meeting, and is skipped.")
    return [read_record(folder) for folder in folders]


def _document_path(out: Path, stem: str) -> Path:
    return out if out.suffix.lower() in (".html", ".htm") else out / f"{stem}.html"


def _note_flaw(record: Record, extent: Extent) -> None:
    if extent.flaw:
        _note(f"{record.path} {extent.flaw}. This reports what it holds.")


def _note(text: str) -> None:
    print(f"Note: {text}", file=sys.stderr)
