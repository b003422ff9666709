"""report.html for one meeting, and the comparison of several."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from dashboard.report import render_comparison, render_report
from srr.events import Track
from streamer.outputs.files import replacing
from streamer.record.folder import REPORT
from streamer.record.reading import Record


def write_report(record: Record, folder: Path) -> None:
    audio = [Track(audio_url(track, folder), track.start) for track in record.header.audio]
    with replacing(folder / REPORT) as file:
        file.writelines(render_report(record.header, record.participants, record.events(), audio))


def write_comparison(records: Sequence[Record], path: Path) -> None:
    meetings = [(record.header, record.participants, record.events()) for record in records]
    with replacing(path) as file:
        file.writelines(render_comparison(meetings))


def audio_url(track: Track, folder: Path) -> str:
    """Where a file in the meeting's folder finds the track.

    The way there is relative, so a shared report does not spell out its owner's home folder.
    """
    path = (folder / track.path).resolve()
    try:
        return quote(os.path.relpath(path, folder.resolve()).replace(os.sep, "/"))
    except ValueError:  # on another Windows drive
        return path.as_uri()
