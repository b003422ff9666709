"""The options that several commands share. Each defaults to None: see `streamer.settings`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

if TYPE_CHECKING:
    from streamer.settings import Settings

_RESEARCH, _RAW = "For research", "For a pipe with no header"

Sources = Annotated[
    list[str],
    Argument(
        metavar="SOURCE...",
        help="A recording; one file per person, or their folder or zip; an AMI meeting ID; - for "
        "a pipe; or timings (RTTM, WebVTT, WhisperX, TextGrid, ELAN), alone or before their audio.",
    ),
]
Config = Annotated[
    Path | None, Option(metavar="FILE", help="A YAML settings file. Options override it.")
]
Out = Annotated[Path | None, Option(metavar="DIR", help="The meeting's folder.")]
Names = Annotated[str | None, Option(metavar="A,B,…", help="Names to show, in order.")]
People = Annotated[int | None, Option(metavar="N", help="How many people share one microphone.")]
SegmentationModel = Annotated[
    str | None,
    Option(metavar="FILE", help="For one microphone: the model's file, in place of a download."),
]
Chair = Annotated[str | None, Option(metavar="NAME", help="Who chairs. Inferred if not given.")]
FormalRoles = Annotated[
    str | None,
    Option(
        metavar="PM,ID,…",
        help="Formal roles, in order, for the dbn3 model.",
        rich_help_panel=_RESEARCH,
    ),
]
Exclude = Annotated[str | None, Option(metavar="NAME,…", help="People to leave out.")]
Offsets = Annotated[
    str | None, Option(metavar="S,S,…", help="The second at which each person's file starts.")
]
Model = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE",
        help="default, dbn1, dbn2, dbn3, a model file, or your own FILE.py.",
        rich_help_panel=_RESEARCH,
    ),
]
Hop = Annotated[
    float | None,
    Option(metavar="SECONDS", help="Time between updates (20).", rich_help_panel=_RESEARCH),
]
Window = Annotated[
    float | None,
    Option(metavar="SECONDS", help="Time that is judged (60).", rich_help_panel=_RESEARCH),
]
Roles = Annotated[
    bool | None, Option("--roles/--no-roles", help="Estimate roles, or give talk statistics only.")
]
Yes = Annotated[bool, Option("--yes", "-y", help="Download without asking.")]
Device = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="An input, by part of its name. Repeat it for several headsets."),
]
Channels = Annotated[
    str | None, Option(metavar="1,2,…", help="Each person's channel, counting from 1.")
]
RawRate = Annotated[int | None, Option(metavar="HZ", help="Its sample rate.", rich_help_panel=_RAW)]
RawChannels = Annotated[
    int | None, Option(metavar="N", help="Its number of channels.", rich_help_panel=_RAW)
]
RawEncoding = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Its samples: s16le (default), s24le, s32le or f32le.",
        rich_help_panel=_RAW,
    ),
]
KeepAudio = Annotated[
    bool | None, Option("--keep-audio/--no-keep-audio", help="Store the audio in the folder too.")
]
Date = Annotated[
    str | None,
    Option(
        metavar="YYYY-MM-DD",
        help="When it was held, with a time if you like. By default the recording says.",
    ),
]
Title = Annotated[str | None, Option(metavar="TEXT", help="The meeting's title.")]


def settings_from(config: Path | None, **given: Any) -> Settings:
    """The settings that a command's parameters make: each goes to the one of its name."""
    from streamer.settings import Settings, load_settings
    from streamer.settings.capture import CaptureSettings, from_options
    from streamer.settings.python_model import is_python, with_python_model
    from streamer.settings.server import ServerSettings

    def among(fields: tuple[str, ...]) -> dict[str, Any]:
        return {name: given[name] for name in fields if name in given}

    settings = load_settings(
        config,
        **among(Settings.__struct_fields__),
        capture=from_options(**among(CaptureSettings.__struct_fields__)),
        server=among(ServerSettings.__struct_fields__),
    )
    typed = given.get("model") or ""
    return with_python_model(settings, typed) if is_python(typed) else settings
