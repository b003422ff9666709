"""The list of inputs and their meters, in the terminal."""

import math
import sys
from collections.abc import Sequence

from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from streamer.capture.check import channel_states
from streamer.capture.inputs import Input
from streamer.capture.monitor import TICK, Monitor, Reading
from streamer.text import columns

_BAR = 24
_BOTTOM = -72.0


def terminal() -> Console:
    """Where names of devices and people are only ever text."""
    return Console(markup=False, emoji=False, highlight=False, soft_wrap=not sys.stdout.isatty())


def show_inputs(console: Console, inputs: Sequence[Input]) -> None:
    rows = [("Input", "Channels", "Rate", "")] + [
        (
            each.label,
            str(each.channels or "virtual"),
            f"{each.rate / 1000:g} kHz",
            "the default" * each.is_default,
        )
        for each in inputs
    ]
    console.print(*columns(rows, left=(0, 3)), sep="\n")


def meters(monitor: Monitor, readings: Sequence[Reading], hold: int = 3) -> Group:
    """A bar for each channel, at its highest in the last `hold` readings, and any fault."""
    table = Table.grid(padding=(0, 2))
    table.add_column(overflow="fold")
    for _ in range(4):
        table.add_column(no_wrap=True)
    for seat, (level, fault) in zip(monitor.seats, channel_states(readings, hold), strict=True):
        filled = round(_BAR * min(1 - level / _BOTTOM, 1)) if level > _BOTTOM else 0
        table.add_row(
            Text(seat.stream.input.label if seat.channel == 1 else ""),
            f"{seat.channel:>2}",
            Text.assemble(
                ("#" * filled, "red" if fault else "green"), ("." * (_BAR - filled), "dim")
            ),
            f"{level:4.0f} dB" if math.isfinite(level) else " " * 7,
            Text(fault.ljust(9), "red"),
        )
    return Group(table, *(Text(problem, "yellow") for problem in monitor.problems[-2:]))


def watch(console: Console, monitor: Monitor, seconds: float | None) -> None:
    """Moving meters for so long, or until Ctrl-C; then each channel at its highest."""
    with Live(console=console, auto_refresh=False, transient=True) as live:
        ticks = 0
        try:
            while seconds is None or ticks * TICK < seconds:
                monitor.next()
                ticks += 1
                live.update(meters(monitor, monitor.readings()), refresh=True)
        except KeyboardInterrupt:
            pass
    if readings := monitor.readings():
        console.print(meters(monitor, readings, hold=len(readings)), soft_wrap=False)
