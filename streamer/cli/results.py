"""`srr report` and `srr export`: what is made from a meeting's record."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


class Format(StrEnum):
    EAF = "eaf"
    TEXTGRID = "textgrid"


@app.command()
def report(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="DIR...", help="Meetings' folders, or folders that hold them."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE|DIR",
            help="Where a comparison goes: comparison.html beside the first meeting if not given.",
        ),
    ] = None,
    keep_audio: Annotated[
        bool,
        typer.Option(
            "--keep-audio", help="Read the recording again, and store an even mix to play."
        ),
    ] = False,
) -> None:
    """Rebuild tables and report from a record; compare several meetings."""
    from streamer.outputs import write_outputs
    from streamer.outputs.finding import find_meetings
    from streamer.outputs.report import render_comparison, srr_title, write_document
    from streamer.outputs.sound import keep_mix
    from streamer.record.folder import RECORD, REPORT
    from streamer.record.reading import read_record

    folders, unused = find_meetings(paths)
    for path in unused:
        if not srr_title(path):
            print(f"Note: {path} holds no meeting, and is skipped.", file=sys.stderr)
    records = [read_record(folder) for folder in folders]
    for folder, record in zip(folders, records, strict=True):
        if keep_audio:
            keep_mix(record)
        if flaw := write_outputs(folder).flaw:
            print(f"Note: {folder / RECORD} {flaw}. This reports what it holds.", file=sys.stderr)
        print(folder / REPORT)
    if len(folders) > 1 or out:
        out = out or folders[0].resolve().parent
        path = out if out.suffix.lower() in (".html", ".htm") else out / "comparison.html"
        write_document(render_comparison(records), path)
        print(path)


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A meeting's folder.")],
    to: Annotated[Format, typer.Option(case_sensitive=False, help="For ELAN, or for Praat.")],
) -> None:
    """Write speech and role tiers for ELAN or Praat into a meeting's folder."""
    from streamer.outputs import exports

    print(exports.export(folder, to.value))
