"""`srr report`, `srr rename` and `srr export`: what is done with a meeting's record."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from streamer.cli import options

app = typer.Typer()
Folder = Annotated[Path, Argument(metavar="DIR", help="A meeting's folder.")]


class Format(StrEnum):
    EAF = "eaf"
    TEXTGRID = "textgrid"


@app.command()
def report(
    paths: Annotated[
        list[Path], Argument(metavar="DIR...", help="Meetings' folders, or folders that hold them.")
    ],
    out: Annotated[
        Path | None,
        Option(metavar="FILE|DIR", help="Where a comparison or a person's report goes."),
    ] = None,
    person: Annotated[
        str | None,
        Option(metavar="NAME", help="Write this person's own report, with nothing on the others."),
    ] = None,
    keep_audio: Annotated[
        bool,
        Option("--keep-audio", help="Read the recording again, and store an even mix to play."),
    ] = False,
) -> None:
    """Rebuild tables and report from a record; compare several meetings."""
    from streamer.outputs.reporting import report_meetings, report_person

    if person is None:
        report_meetings(paths, out, keep_audio=keep_audio)
    elif keep_audio:
        raise typer.BadParameter("a person's report plays no audio.", param_hint="--keep-audio")
    else:
        report_person(paths, person, out)


@app.command()
def rename(
    folder: Folder,
    pairs: Annotated[
        list[str] | None, Argument(metavar="[OLD=NEW]...", help="A name or id, and its new name.")
    ] = None,
    names: options.Names = None,
) -> None:
    """Rename people after a meeting. Giving two people one name merges them."""
    from streamer.outputs import renaming
    from streamer.record.folder import REPORT
    from streamer.record.reading import read_record

    in_order = options.settings_from(None, names=names).names
    wanted = renaming.typed_names(read_record(folder), pairs or [], in_order)
    print(*renaming.rename(folder, wanted) or ["No name has changed."], folder / REPORT, sep="\n")


@app.command()
def export(
    folder: Folder,
    to: Annotated[
        Format, Option(case_sensitive=False, help="For ELAN, or for Praat.")
    ] = Format.EAF,
    blank: Annotated[
        bool, Option("--blank", help="Leave the role tiers empty, to be labelled.")
    ] = False,
) -> None:
    """Write speech and role tiers for ELAN or Praat into a meeting's folder."""
    from streamer.outputs import exports

    print(exports.export(folder, to.value, blank=blank))
