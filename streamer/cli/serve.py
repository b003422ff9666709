"""`srr demo`, `srr live`, `srr room` and `srr replay`: meetings with a page and a websocket."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from srr.errors import SettingsError
from streamer.cli import options
from streamer.cli.help import SectionedHelp

app = typer.Typer()

Host = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Where to listen (127.0.0.1). Any other address needs tokens."),
]
Port = Annotated[int | None, Option(metavar="N", help="The port (8765). 0 takes any free one.")]
Browser = Annotated[bool | None, Option("--browser/--no-browser", help="Open the page.")]
Speed = Annotated[float, Option(metavar="N", help="The multiple of real time to play at.")]


@app.command(cls=SectionedHelp)
def demo(
    speed: Speed = 4,
    out: options.Out = None,
    config: options.Config = None,
    names: options.Names = None,
    chair: options.Chair = None,
    formal_roles: options.FormalRoles = None,
    exclude: options.Exclude = None,
    model: options.Model = None,
    hop: options.Hop = None,
    window: options.Window = None,
    roles: options.Roles = None,
    host: Host = None,
    port: Port = None,
    browser: Browser = None,
) -> None:
    """Play a simulated meeting, with no download or microphone."""
    settings = options.settings_from(**locals())
    from streamer.hosting.session import Plan
    from streamer.hosting.single import serve_meeting
    from streamer.sources.demo import DemoSource

    serve_meeting(Plan(out=out, speed=speed), DemoSource(), settings)


@app.command(cls=SectionedHelp)
def live(
    pipe: Annotated[
        str | None, Argument(metavar="-", help="Give - to read a pipe instead of a device.")
    ] = None,
    device: options.Device = None,
    channels: options.Channels = None,
    lobby: Annotated[
        bool | None,
        Option("--lobby/--no-lobby", help="Begin with a sound check; start from the page."),
    ] = None,
    join: Annotated[
        bool | None,
        Option("--join/--no-join", help="Let phones and programs join as microphones."),
    ] = None,
    keep_audio: options.KeepAudio = None,
    resume: Annotated[
        Path | None, Option(metavar="DIR", help="Carry on the meeting in this folder.")
    ] = None,
    out: options.Out = None,
    config: options.Config = None,
    title: options.Title = None,
    names: options.Names = None,
    people: options.People = None,
    segmentation_model: options.SegmentationModel = None,
    chair: options.Chair = None,
    formal_roles: options.FormalRoles = None,
    exclude: options.Exclude = None,
    model: options.Model = None,
    hop: options.Hop = None,
    window: options.Window = None,
    roles: options.Roles = None,
    raw_rate: options.RawRate = None,
    raw_channels: options.RawChannels = None,
    raw_encoding: options.RawEncoding = None,
    host: Host = None,
    port: Port = None,
    browser: Browser = None,
) -> None:
    """Capture a meeting from headsets, phones or one microphone, and record its events."""
    settings = options.settings_from(**locals())
    if pipe not in (None, "-"):
        raise SettingsError(
            f"`srr live` takes no {pipe!r}. Choose a device with --device, give - for a pipe, "
            "or play a recording with `srr replay`."
        )
    if pipe and device:
        raise SettingsError("Both a pipe and --device are given. Choose one of them.")
    from streamer.hosting.live_input import live_input
    from streamer.hosting.session import Plan
    from streamer.hosting.single import serve_meeting
    from streamer.meeting.resuming import as_before

    plan = Plan(out=out, resume=resume, linger=False)
    if resume:
        settings = as_before(settings, resume, keep_audio)
    source, microphones = live_input(settings, pipe=bool(pipe), resume=resume)
    serve_meeting(plan, source, settings, microphones)


@app.command(cls=SectionedHelp)
def room(
    config: options.Config = None,
    model: options.Model = None,
    hop: options.Hop = None,
    window: options.Window = None,
    host: Host = None,
    port: Port = None,
    browser: Browser = None,
) -> None:
    """Stay up, and run meetings, uploads and reports from a home page."""
    settings = options.settings_from(**locals())
    from streamer.room.serving import serve_room

    serve_room(settings)


@app.command(cls=SectionedHelp)
def replay(
    sources: options.Sources,
    speed: Speed = 1,
    out: options.Out = None,
    config: options.Config = None,
    date: options.Date = None,
    title: options.Title = None,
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
    raw_rate: options.RawRate = None,
    raw_channels: options.RawChannels = None,
    raw_encoding: options.RawEncoding = None,
    keep_audio: options.KeepAudio = None,
    yes: options.Yes = False,
    host: Host = None,
    port: Port = None,
    browser: Browser = None,
) -> None:
    """Play a recording as a paced stream, and go on serving when it ends."""
    settings = options.settings_from(**locals())
    from streamer.hosting.session import Plan
    from streamer.hosting.single import serve_meeting
    from streamer.progress import progress_bar
    from streamer.sources.opening import open_source

    with closing(open_source(sources, settings, yes=yes)) as source:
        for line in source.plan.lines() if source.plan else ():
            print(line)
        with progress_bar(source.title) as show:
            source.first_pass(lambda done: show(done, source.duration))
        serve_meeting(Plan(out=out, speed=speed), source, settings)
