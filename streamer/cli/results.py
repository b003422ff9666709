"""`srr report` and `srr export`: what is made from a meeting's record."""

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
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Meetings' folders.")],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE|DIR",
            help="Where a comparison goes: comparison.html beside the first DIR if not given.",
        ),
    ] = None,
) -> None:
    """Rebuild tables and report from a record; compare several meetings."""
    from streamer.outputs import write_outputs
    from streamer.outputs.report import write_comparison
    from streamer.record.folder import REPORT
    from streamer.record.reading import read_record

    records = [read_record(folder) for folder in folders]
    for folder in folders:
        write_outputs(folder)
        print(folder / REPORT)
    if len(folders) > 1 or out:
        out = out or folders[0].resolve().parent
        path = out if out.suffix.lower() in (".html", ".htm") else out / "comparison.html"
        path.parent.mkdir(parents=True, exist_ok=True)
        write_comparison(records, path)
        print(path)


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A meeting's folder.")],
    to: Annotated[Format, typer.Option(case_sensitive=False, help="For ELAN, or for Praat.")],
) -> None:
    """Write speech and role tiers for ELAN or Praat into a meeting's folder."""
    from streamer.outputs import exports

    print(exports.export(folder, to.value))
