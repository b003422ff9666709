"""The settings of live capture."""

from msgspec import Struct


class CaptureSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Which devices and channels the people are on."""
