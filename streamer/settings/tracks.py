"""The `tracks:` block: which of a recording's files and channels is whom, and from when."""

from typing import Annotated

from msgspec import Meta, Struct


class TrackSettings(
    Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True
):
    """One microphone's sound. Entries with the same name are one person."""

    file: str
    """Its name, after as many of its folders as tell it from the other files."""
    track: Annotated[int, Meta(ge=1)] | None = None
    """In a file of several audio tracks, from 1."""
    channel: Annotated[int, Meta(ge=1)] | None = None
    """From 1. Without it the track's channels are mixed."""
    name: Annotated[str, Meta(max_length=80)] | None = None
    start: float = 0.0
    """The second of the meeting at which the file starts."""
    drift: Annotated[float, Meta(ge=-10_000, le=10_000)] = 0.0
    """The parts per million by which its recorder's clock ran fast."""
    shared: bool = False
    """Several people share this microphone."""
    left_out: str | None = None
    """Why it is not used."""

    @property
    def label(self) -> str:
        numbers = (("track", self.track), ("channel", self.channel))
        return " ".join([self.file, *(f"{what} {number}" for what, number in numbers if number)])
