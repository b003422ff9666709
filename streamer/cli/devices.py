"""`srr devices`, and the options that say where live audio comes from."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from streamer.cli.options import Device, Names

app = typer.Typer()


@app.command()
def devices(
    device: Device = None,
    check: Annotated[
        bool, Option("--check", help="Have each person speak, and write the room's settings.")
    ] = False,
    names: Names = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Where the check writes (room.yaml).")
    ] = None,
    seconds: Annotated[
        float | None,
        Option(metavar="N", min=0, help="Show the meters for so long, and not until Ctrl-C."),
    ] = None,
) -> None:
    """List the inputs, show their levels, and check a room's wiring."""
    from streamer.capture import guide, meters
    from streamer.capture.inputs import find, require_any
    from streamer.capture.monitor import Monitor, worth_hearing
    from streamer.capture.stream import list_inputs

    console, inputs = meters.terminal(), require_any(list_inputs())
    chosen = list(dict.fromkeys(find(inputs, name) for name in device or ()))
    if check or names or out:
        path, replace = guide.ask_path(out or Path("room.yaml"))
        people = guide.ask_names(console, names)
        with closing(Monitor(chosen or worth_hearing(inputs))) as monitor:
            guide.guide(console, monitor, people, path, replace)
        return
    meters.show_inputs(console, inputs)
    if seconds is None and not console.is_terminal:
        seconds = 3 if chosen else 0  # a script cannot press Ctrl-C
    if seconds != 0:
        console.print("\nSpeak, and watch the levels." + " Ctrl-C ends." * (seconds is None))
        with closing(Monitor(chosen or worth_hearing(inputs))) as monitor:
            meters.watch(console, monitor, seconds)
    console.print("\nTo find who is on which channel, run: srr devices --check")
