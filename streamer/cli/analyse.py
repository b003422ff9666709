"""`srr analyse`: recordings at full speed, with no server."""

import signal
from typing import Annotated

import typer
from typer import Option

from streamer.cli import devices, options

app = typer.Typer()


@app.command()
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
    names: options.Names = None,
    chair: options.Chair = None,
    formal_roles: options.FormalRoles = None,
    exclude: options.Exclude = None,
    channels: devices.Channels = None,
    offsets: options.Offsets = None,
    model: options.Model = None,
    hop: options.Hop = None,
    window: options.Window = None,
    roles: options.Roles = None,
    keep_audio: Annotated[
        bool | None, Option("--keep-audio", help="Store the audio too, for the report to play.")
    ] = None,
    raw_rate: devices.RawRate = None,
    raw_channels: devices.RawChannels = None,
    raw_encoding: devices.RawEncoding = None,
    yes: options.Yes = False,
) -> None:
    """Analyse recordings at full speed, and write their tables and reports."""
    from streamer.capture.settings import from_options
    from streamer.settings import load_settings

    settings = load_settings(
        config,
        names=names,
        chair=chair,
        formal_roles=formal_roles,
        exclude=exclude,
        offsets=offsets,
        model=model,
        hop=hop,
        window=window,
        roles=roles,
        keep_audio=keep_audio,
        capture=from_options(
            channels=channels,
            raw_rate=raw_rate,
            raw_channels=raw_channels,
            raw_encoding=raw_encoding,
        ),
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # tidy up, as after Ctrl-C
    if each:
        from streamer.bulk.many import analyse_each

        raise typer.Exit(0 if analyse_each(sources, settings, out, jobs=jobs, yes=yes) else 1)
    from streamer.bulk.one import analyse_one

    analyse_one(sources, settings, out, yes=yes)
