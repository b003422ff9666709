"""The `srr` command. Each module here imports the work behind its commands only when one runs."""

import io
import os
import sys
from typing import Annotated

import typer

from srr.errors import SrrError
from streamer.cli import ami, analyse, devices, research, results, serve
from streamer.cli.repeats import NoRepeats
from streamer.signals import interrupt_on_signals

app = typer.Typer(
    cls=NoRepeats,
    help="Live social roles in meetings, from who speaks when and how.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (serve, devices, analyse, results, research):
    app.add_typer(module.app)
app.add_typer(ami.app, name="ami")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"srr {version('srr')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show srr's version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # The arrays are small: more BLAS threads would only spin.
    for library in ("OPENBLAS", "OMP", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can show every name
    interrupt_on_signals()
    try:
        app(prog_name="srr")
    except SrrError as error:
        sys.exit(f"srr: {error}")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(
            f"srr: {where}{error.strerror or error}. Put that right and run the command again."
        )
