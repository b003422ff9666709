"""What a host can ask of a running meeting."""

from typing import Annotated

from msgspec import Meta, Struct

from srr.errors import SrrError
from streamer.settings import Name

MIN_SPEED, MAX_SPEED = 0.1, 1_000_000


class Refused(SrrError):
    """A command does not fit the meeting as it stands."""


class _Command(Struct, frozen=True, tag_field="type", tag=str.lower):
    pass


class Start(_Command, frozen=True):
    """Leave the lobby, and start the clock."""


class Pause(_Command, frozen=True):
    """Stop listening to a live meeting, whose clock runs on; or hold a replay."""


class Resume(_Command, frozen=True):
    """Undo a pause."""


class Finish(_Command, frozen=True, tag="end"):
    """End the meeting."""


class Rename(_Command, frozen=True):
    """Show a participant under another name."""

    participant: str
    name: Name


class Exclude(_Command, frozen=True):
    """Leave a participant out of the analysis and the kept audio, or take them back in."""

    participant: str
    excluded: bool = True


class Merge(_Command, frozen=True):
    """Make two participants one person, as when one voice was taken for two."""

    participant: str
    into: str


class Speed(_Command, frozen=True):
    """Play a replay at this multiple of real time."""

    speed: Annotated[float, Meta(ge=MIN_SPEED, le=MAX_SPEED)]


class WallRoles(_Command, frozen=True, tag="wall_roles"):
    """Show or hide roles in the wall view."""

    shown: bool


Command = Start | Pause | Resume | Finish | Rename | Exclude | Merge | Speed | WallRoles
