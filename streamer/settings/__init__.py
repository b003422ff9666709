"""Every setting, typed, with its default."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from srr.settings import MAX_PEOPLE, MIN_PEOPLE, AnalysisSettings
from streamer.settings import parsing
from streamer.settings.capture import CaptureSettings
from streamer.settings.server import ServerSettings
from streamer.settings.tracks import TrackSettings

MAX_NAME = 80
Name = Annotated[str, Meta(max_length=MAX_NAME)]
People = Annotated[int, Meta(ge=MIN_PEOPLE, le=MAX_PEOPLE)]


class PageSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What the page shows."""

    quiet_after: Annotated[float, Meta(ge=0)] = 300.0
    """Prompt when someone has not spoken for so many seconds; 0 is never."""
    monologue_after: Annotated[float, Meta(ge=0)] = 150.0
    """Prompt when one voice has held the floor for so many seconds; 0 is never."""
    microphone_prompts: bool = True
    wall_roles: bool = False
    """Show roles in the wall view from the start."""


class Settings(AnalysisSettings, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A settings file. The analysis's own settings stand at its top level."""

    title: Name | None = None
    names: list[Name] = []
    """For display, in the participants' order."""
    formal_roles: list[Name] = []
    """In the participants' order: PM, ID, UI, ME, or empty for unknown."""
    exclude: list[Name] = []
    """Ids or names of people to leave out."""
    offsets: list[float] = []
    """With one file for each person: the second of the meeting at which each file starts."""
    tracks: list[TrackSettings] = []
    """Which of a recording's files is whom. Without it, that is measured."""
    date: datetime | None = None
    """When the meeting began. By default the recording says, or it is now."""
    people: People | None = None
    """How many share one microphone."""
    segmentation_model: str | None = None
    """For one microphone: the segmentation model's file, in place of a download."""
    lobby: bool = False
    """Live: begin with a sound check, and count nothing until the host starts the meeting."""
    join: bool = False
    """Live: let microphones join over the network."""
    keep_audio: bool = False
    capture: CaptureSettings = field(default_factory=CaptureSettings)
    server: ServerSettings = field(default_factory=ServerSettings)
    page: PageSettings = field(default_factory=PageSettings)

    @property
    def analysis(self) -> AnalysisSettings:
        own = AnalysisSettings.__struct_fields__
        return AnalysisSettings(**{name: getattr(self, name) for name in own})


def load_settings(config: Path | None = None, **options: Any) -> Settings:
    """The defaults, overridden by the file, overridden by the options that are not None.

    An option inside a section is given as a mapping: `server={"port": 8000}`.
    """
    values = parsing.read_file(config, Settings) if config else {}
    if config:
        _find_beside(config, values, "model", "segmentation_model")
        _find_beside(config, values.get("server", {}), "certificate", "key")
    for key, value in parsing.read_options(options, Settings).items():
        values[key] = values.get(key, {}) | value if isinstance(value, Mapping) else value
    return parsing.build(values, Settings, config)


def _find_beside(config: Path, section: dict[str, Any], *keys: str) -> None:
    """Files that a settings file names are looked for from its own folder first."""
    for key in section.keys() & keys:
        if (path := config.parent / Path(section[key]).expanduser()).is_file():
            section[key] = str(path.resolve())
