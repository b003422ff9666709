"""The settings of live capture."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from srr.errors import SettingsError

MAX_CHANNELS = 64

Encoding = Literal["s16le", "s24le", "s32le", "f32le"]


class CaptureSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Which devices and channels the people are on."""

    device: list[str] = []
    """Names, or parts of names. With none, the system's default input."""
    channels: list[Annotated[int, Meta(ge=1, le=MAX_CHANNELS)]] = []
    """One for each person, counting from 1. With several devices, one for each device."""
    raw_rate: Annotated[int, Meta(ge=8_000, le=192_000)] | None = None
    """This and the next two describe a pipe that has no header."""
    raw_channels: Annotated[int, Meta(ge=1, le=MAX_CHANNELS)] | None = None
    raw_encoding: Encoding = "s16le"

    def __post_init__(self) -> None:
        if (self.raw_rate is None) != (self.raw_channels is None):
            raise ValueError("raw audio needs both its rate and its number of channels: give both")


def from_options(
    device: list[str] | None = None,
    channels: str | None = None,
    raw_rate: int | None = None,
    raw_channels: int | None = None,
    raw_encoding: str | None = None,
) -> dict[str, Any]:
    """The command line's options, as `load_settings` takes them for `capture`."""
    return {
        "device": device or None,
        "channels": channels,
        "raw_rate": raw_rate,
        "raw_channels": raw_channels,
        "raw_encoding": raw_encoding,
    }


def picked(chosen: Sequence[int], count: int, has: str) -> list[int]:
    """Indices from the user's numbers, which count from 1."""
    if max(chosen, default=0) > count:
        raise SettingsError(f"{has}, so there is no {max(chosen)}. Choose from 1 to {count}.")
    if twice := [number for number in chosen if chosen.count(number) > 1]:
        raise SettingsError(f"Channel {twice[0]} is chosen twice. Give each person their own.")
    return [number - 1 for number in chosen] or list(range(count))
