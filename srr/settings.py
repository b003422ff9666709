"""The settings of the analysis, and its limits."""

from typing import Annotated

from msgspec import Meta, Struct

from srr.errors import SettingsError

MIN_PEOPLE = 2
MAX_PEOPLE = 16
"""The most who are analysed at once."""
MAX_SPEAKERS = 64
"""With those who are left out or have left."""
MIN_RATE, MAX_RATE = 8_000, 384_000
MAX_HOURS = 48
"""The longest recording or timeline that is taken."""


class _Misfit(SettingsError, ValueError):
    """As a ValueError, msgspec reports it with its place in a file."""


class AnalysisSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How a meeting is analysed."""

    model: str = "default"
    """The name of a shipped model, or a model file."""
    hop: Annotated[float, Meta(ge=1, le=600)] = 20.0
    """Seconds between updates."""
    window: Annotated[float, Meta(ge=10, le=600)] = 60.0
    """Seconds that an update is judged on."""
    chair: str | None = None
    """The id or name of who chairs; inferred when not given."""
    roles: bool = True
    """False leaves talk statistics alone."""

    def __post_init__(self) -> None:
        if not 0 < self.hop <= self.window:
            raise _Misfit(
                f"a hop of {self.hop:g} s does not fit a window of {self.window:g} s: "
                "choose a hop no longer than the window"
            )
