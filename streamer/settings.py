"""Every setting, typed, with its default; and reading them from a YAML file and options."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import msgspec
import msgspec.inspect
from msgspec import Meta, Struct, field

from srr.errors import SettingsError
from srr.settings import AnalysisSettings
from streamer.capture.settings import CaptureSettings
from streamer.server.settings import ServerSettings

MAX_BYTES = 64 * 1024
MAX_NAME = 80
Name = Annotated[str, Meta(max_length=MAX_NAME)]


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
    lobby: bool = False
    """Live: begin with a sound check, and count nothing until the host starts the meeting."""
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
    import yaml

    values = yaml.safe_load(config.read_bytes()) or {} if config else {}
    for key, value in options.items():
        if isinstance(value, Mapping):
            values[key] = values.get(key, {}) | {k: v for k, v in value.items() if v is not None}
        elif value is not None:
            values[key] = (
                value.split(",")
                if key in ("names", "formal_roles", "exclude", "offsets") and isinstance(value, str)
                else value
            )
    try:
        return msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise SettingsError(str(error)) from None
