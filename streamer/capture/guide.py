"""The guided check: each person speaks in turn, and the room's settings file is written."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import typer
from rich.console import Console
from rich.live import Live

from srr.errors import DeviceError, SettingsError, SrrError
from srr.roster import check_count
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
    found = dict(sorted(_seat_everyone(console, monitor, names).items()))
    seated, channels = [names[i] for i in found], [voice.channel for voice in found.values()]
    if dead := [i for i in dead_channels(monitor.readings()) if i not in channels]:
        console.print(f"\nNo signal, and not used: {describe([monitor.seats[i] for i in dead])}.")
    if len(found) < 2:
        raise DeviceError(f"Fewer than two people were heard, so {path} was not written.")
    with path.open("w" if replace else "x", encoding="utf-8") as file:
        file.write(room_yaml(seated, [monitor.seats[i] for i in channels]))
    quoted = subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))
    console.print(f"\nWrote {path} for {', '.join(seated)}. Start the meeting with:")
    console.print(f"  srr live --config {quoted}", style="bold")


def _seat_everyone(console: Console, monitor: Monitor, names: Sequence[str]) -> dict[int, Voice]:
    """The voice of each person who was heard on a channel of their own."""
    found: dict[int, Voice] = {}
    waiting = list(range(len(names)))
    while waiting:
        person = waiting.pop(0)
        name = names[person]
        voice = _listen(console, monitor, name)
        owner = next((i for i in found if voice and found[i].channel == voice.channel), None)
        if voice is None:
            problem = f"{name} was not heard."
        elif owner is not None and not voice.outshouts(found[owner]):
            problem = (
                f"{name} was heard best on {describe([monitor.seats[voice.channel]])}, which is "
                f"{names[owner]}'s. Perhaps someone else spoke, or the device mixes its inputs."
            )
        else:
            if _wants_to_adjust(console, monitor, name, voice):
                waiting.insert(0, person)
                continue
            found[person] = voice
            if owner is None:
                continue
            del found[owner]
            problem = f"So {names[owner]} was only overheard, through {name}'s microphone."
            person = owner
        console.print(f"{problem} {_why_unheard(monitor)}", style="red")
        if typer.confirm(f"Try {names[person]} again? (No leaves them out.)", default=True):
            waiting.insert(0, person)
    return found


def _wants_to_adjust(console: Console, monitor: Monitor, name: str, voice: Voice) -> bool:
    """Say where someone was heard and how well, and offer another try if it could be better."""
    console.print(f"{name} is on {describe([monitor.seats[voice.channel]])}.", style="green")
    if voice.copies:
        copies = describe([monitor.seats[i] for i in voice.copies])
        console.print(
            f"The same signal is duplicated on {copies}, which srr will leave out. If someone is "
            "plugged in there, turn off the device's mono or mix setting.",
            style="yellow",
        )
    advice = {
        "It is clipping: turn its gain down, or move it a little from the mouth.": voice.clipping,
        "It is too noisy: move it nearer to the mouth, or away from the noise.": voice.noisy,
        "It is faint: turn its gain up, or move it nearer to the mouth.": voice.is_faint,
    }
    if fault := next((text for text, present in advice.items() if present), None):
        console.print(fault, style="yellow")
        return typer.confirm("Adjust it and try again?", default=True)
    return False


def _listen(console: Console, monitor: Monitor, name: str) -> Voice | None:
    prompt = f"\n{name}: press Enter, then count aloud to ten in your usual voice"
    typer.prompt(prompt, default="", show_default=False, prompt_suffix=". ")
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
    noisy = list(compress(monitor.seats, monitor.readings()[-1].noisy))
    drowned = f" The noise on {describe(noisy)} is too loud to hear speech in." if noisy else ""
    return f"Check their microphone's mute switch, cable and gain.{silent}{drowned}"
