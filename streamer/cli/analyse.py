"""`srr analyse`: recordings at full speed, with no server."""

from typing import Annotated

import typer
from typer import Option

from streamer.cli import options
from streamer.cli.help import SectionedHelp

app = typer.Typer()


@app.command(cls=SectionedHelp)
def analyse(
    sources: options.Sources,
    out: options.Out = None,
    each: Annotated[
        bool, Option("--each", help="Make each SOURCE a meeting, with its own folder under --out.")
    ] = False,
    jobs: Annotated[
        int | None, Option(min=1, metavar="N", help="Meetings at a time (one for each core).")
    ] = None,
    config: options.Config = None,
    title: options.Title = None,
    date: options.Date = None,
    names: options.Names = None,
    people: options.People = None,
    segmentation_model: options.SegmentationModel = None,
    chair: options.Chair = None,
    formal_roles: options.FormalRoles = None,
    exclude: options.Exclude = None,
    channels: options.Channels = None,
    offsets: options.Offsets = None,
    model: options.Model = None,
    hop: options.Hop = None,
    window: options.Window = None,
    roles: options.Roles = None,
    keep_audio: options.KeepAudio = None,
    raw_rate: options.RawRate = None,
    raw_channels: options.RawChannels = None,
    raw_encoding: options.RawEncoding = None,
    yes: options.Yes = False,
) -> None:
    """Analyse recordings at full speed, and write their tables and reports."""
    settings = options.settings_from(**locals())
    if each:
        from streamer.bulk.many import analyse_each

        raise typer.Exit(0 if analyse_each(sources, settings, out, jobs=jobs, yes=yes) else 1)
    from streamer.bulk.one import analyse_one

    analyse_one(sources, settings, out, yes=yes)
