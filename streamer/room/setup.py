"""A meeting's set-up, as the home page gives it and the room remembers it."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from streamer.outputs.files import replacing
from streamer.settings import Name, People, Settings
from streamer.settings.capture import MAX_CHANNELS, CaptureSettings

_FILE = ".room.json"


class Setup(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The choices for a new meeting. `device` and `channels` are the capture settings'."""

    kind: Literal["headsets", "phones", "one"] = "phones"
    title: Name = ""
    names: list[Name] = []
    device: list[str] = []
    channels: list[Annotated[int, Meta(ge=1, le=MAX_CHANNELS)]] = []
    people: People | None = None
    """How many share the one microphone."""
    join: bool = False
    """Whether phones may join beside the headsets."""
    keep_audio: bool = False
    roles: bool = True

    def applied_to(self, settings: Settings) -> Settings:
        """The settings of a meeting with this set-up. It begins in the lobby."""
        wired = self.kind != "phones"
        devices = self.device if len(set(self.device)) > 1 else self.device[:1]
        capture = CaptureSettings(device=devices, channels=self.channels)
        return replace(
            settings,
            title=self.title or None,
            names=self.names if wired else [],
            capture=capture if wired else CaptureSettings(),
            join=not wired or (self.join and self.kind == "headsets"),
            people=self.people if self.kind == "one" else None,
            keep_audio=self.keep_audio,
            roles=self.roles,
            lobby=True,
        )

    def remember(self, folder: Path) -> None:
        with suppress(OSError), replacing(folder / _FILE) as file:
            file.write(msgspec.json.encode(self).decode())


def remembered(folder: Path, settings: Settings) -> Setup:
    """The set-up that was last used with this folder of meetings, or else the settings' own."""
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((folder / _FILE).read_bytes(), type=Setup)
    capture = settings.capture
    return Setup(
        kind="headsets" if capture.device or capture.channels else "phones",
        title=settings.title or "",
        names=settings.names,
        device=capture.device,
        channels=capture.channels,
        join=settings.join,
        keep_audio=settings.keep_audio,
        roles=settings.roles,
    )
