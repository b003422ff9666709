"""Opens a live meeting's input: devices or a pipe, microphones that join, or both."""

from pathlib import Path

from srr.errors import SettingsError
from streamer.server.joining.microphones import Microphones
from streamer.settings import Settings
from streamer.sources.shared import with_voices
from streamer.sources.source import Source


def live_input(
    settings: Settings, *, pipe: bool = False, resume: Path | None = None
) -> tuple[Source, Microphones | None]:
    """The source, and with `join` the microphones that feed it."""
    if settings.people and settings.join:
        raise SettingsError(
            "--people is for one microphone that everyone shares, and with --join each has their "
            "own. Choose one of them."
        )
    wired: Source | None = None
    if pipe:
        from streamer.sources.pipe import PipeSource

        wired = PipeSource(settings, live=True)
    elif settings.capture.device or settings.capture.channels or not settings.join:
        from streamer.sources.device import DeviceSource

        wired = DeviceSource(settings)
    if wired and not settings.join:
        return with_voices(wired, settings), None
    microphones = Microphones(wired, resume)
    return microphones.source, microphones
