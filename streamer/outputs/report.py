"""report.html for one meeting, and the comparison of several."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from dashboard.report import render, title_of
from srr.errors import InputError
from streamer.outputs.damage import extent_of
from streamer.outputs.files import replacing
from streamer.outputs.people import match_keys
from streamer.outputs.playback import has_audio, local_script
from streamer.outputs.shareable import shareable
from streamer.record.folder import AUDIO_LINKS, REPORT
from streamer.record.reading import Record

_HEAD_BYTES = 2048


def write_report(record: Record) -> None:
    """Write the report and, beside it, its links to the audio."""
    with replacing(record.path.with_name(REPORT)) as file:
        file.writelines(render_report(record))
    if has_audio(record):
        with replacing(record.path.with_name(AUDIO_LINKS)) as file:
            file.write(local_script(record))


def render_report(record: Record) -> Iterator[str]:
    """The pieces of one meeting's report."""
    packed = shareable(record, audible=has_audio(record), missing=extent_of(record).missing)
    return render("report", record.header.title, [packed])


def render_comparison(records: Sequence[Record]) -> Iterator[str]:
    """The pieces of a report on how a group changes over its meetings."""
    packed = (shareable(record, keys=match_keys(record)) for record in records)
    return render("comparison", f"{len(records)} meetings compared", packed)


def write_document(pieces: Iterable[str], path: Path) -> None:
    """Write a document to a path that the user chose. Only an earlier one like it is replaced."""
    rest = iter(pieces)
    head = next(rest)
    if path.exists() and _kind(srr_title(path)) != _kind(title_of(head.encode())):
        raise InputError(
            f"{path} exists, and is not an earlier version of this report. Give --out another name."
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(head)
        file.writelines(rest)


def srr_title(path: Path) -> str | None:
    """The title of a file, if it is a document that srr wrote."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return title_of(file.read(_HEAD_BYTES))


def _kind(title: str | None) -> str | None:
    """A title, less the number of meetings."""
    return title and re.sub(r"^\d+ (?=meetings compared$)", "", title)
