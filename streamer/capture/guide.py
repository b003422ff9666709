"""The guided check: each person speaks in turn, and the room's settings file is written."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

import typer
from rich.console import Console
from rich.live import Live

from srr.analysis.people import check_count
from srr.errors import DeviceError, SettingsError, SrrError
from streamer.capture.check import Voice, dead_channels, find_voice, room_yaml
from streamer.capture.meters import meters
from streamer.capture.monitor import TICK, Monitor, Reading
from streamer.capture.stream import PERMISSION
from streamer.capture.wiring import describe
from streamer.settings import load_settings

_QUIET_TICKS = round(1 / TICK)
_TAKE_TICKS = round(10 / TICK)
_LEAST_TICKS = round(3 / TICK)


def ask_names(console: Console, given: str | None) -> list[str]:
    """The people's names: those given, or else asked for until they will do."""
    while True:
        typed = given or typer.prompt(
            "Who is in the meeting? Type their names, with commas between"
        )
        try:
            names = [name for name in load_settings(names=typed).names if name]
            if len(names) < 2:
                raise SettingsError("A meeting needs two people or more, as in: Ana, Ben, Chen")
            check_count(len(names))
        except SrrError as error:
            if given:
                raise
            console.print(str(error))
        else:
            return names


def ask_path(path: Path) -> tuple[Path, bool]:
    """Where the settings go, and whether the user agreed to replace what is there."""
    while path.exists():
        if path.is_dir():
            path /= "room.yaml"
        elif typer.confirm(f"{path} exists already. Replace it, and every setting in it?"):
            return path, True
        else:
            path = Path(typer.prompt("Another name for the new file")).expanduser()
    if not os.access(path.parent, os.W_OK):
        raise SettingsError(f"{path} cannot be written. Give --out a file in a folder of yours.")
    return path, False


def guide(
    console: Console, monitor: Monitor, names: Sequence[str], path: Path, replace: bool
) -> None:
    for problem in monitor.problems:
        console.print(problem, style="yellow")
    if len(monitor.seats) < len(names):
        raise DeviceError(
            f"There are {len(names)} people and only {describe(monitor.seats)}. Each person needs "
            "a microphone and a channel of their own: plug in more, or choose with --device."
        )
    console.print("Put the headsets on, and keep quiet until it is your turn.")
    for _ in range(_QUIET_TICKS):
        monitor.next()
    found: dict[int, str] = {}
    for name in names:
        while (channel := _seat(console, monitor, name, found)) is None:
            if not typer.confirm(f"Try {name} again? (No leaves them out.)", default=True):
                break
        else:
            found[channel] = name
    if dead := [i for i in dead_channels(monitor.readings()) if i not in found]:
        console.print(f"\nNo signal, and not used: {describe([monitor.seats[i] for i in dead])}.")
    if len(found) < 2:
        raise DeviceError(f"Fewer than two people were heard, so {path} was not written.")
    with path.open("w" if replace else "x", encoding="utf-8") as file:
        file.write(room_yaml(list(found.values()), [monitor.seats[i] for i in found]))
    quoted = subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))
    console.print(f"\nWrote {path} for {', '.join(found.values())}. Start the meeting with:")
    console.print(f"  srr live --config {quoted}", style="bold")


def _seat(console: Console, monitor: Monitor, name: str, found: dict[int, str]) -> int | None:
    """Hear one person, and say how it went. Their channel, unless it will not do."""
    prompt = f"\n{name}: press Enter, then count aloud to ten in your usual voice"
    typer.prompt(prompt, default="", show_default=False, prompt_suffix=". ")
    voice = _listen(console, monitor)
    if voice is None:
        console.print(f"{name} was not heard. {_why_unheard(monitor)}", style="red")
        return None
    where = describe([monitor.seats[voice.channel]])
    if voice.channel in found:
        console.print(
            f"{name} was heard best on {where}, which is {found[voice.channel]}'s. Either someone "
            f"else spoke, or the device mixes its inputs together. {_why_unheard(monitor)}",
            style="red",
        )
        return None
    console.print(f"{name} is on {where}.", style="green")
    if voice.copies:
        copies = describe([monitor.seats[i] for i in voice.copies])
        console.print(
            f"The same signal is duplicated on {copies}, which srr will leave out. If someone is "
            "plugged in there, turn off the device's mono or mix setting.",
            style="yellow",
        )
    if voice.clipping or voice.is_faint:
        console.print(
            "It is clipping: turn its gain down, or move it a little from the mouth."
            if voice.clipping
            else "It is faint: turn its gain up, or move it nearer to the mouth.",
            style="yellow",
        )
        if typer.confirm("Adjust it and try again?", default=True):
            return _seat(console, monitor, name, found)
    return voice.channel


def _listen(console: Console, monitor: Monitor) -> Voice | None:
    take: list[Reading] = []
    with Live(console=console, auto_refresh=False, transient=True) as live:
        while len(take) < _TAKE_TICKS:
            take.append(monitor.next())
            history = monitor.readings()
            live.update(meters(monitor, history), refresh=True)
            if len(take) >= _LEAST_TICKS and (voice := find_voice(take, history)):
                return voice
    return None


def _why_unheard(monitor: Monitor) -> str:
    dead = [monitor.seats[i] for i in dead_channels(monitor.readings()[-_LEAST_TICKS:])]
    if len(dead) == len(monitor.seats):
        return f"Every channel is digitally silent. {PERMISSION}."
    silent = f" There is no signal at all on {describe(dead)}." if dead else ""
    return f"Check their microphone's mute switch, cable and gain.{silent}"
