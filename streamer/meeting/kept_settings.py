"""The settings that a live meeting keeps in its folder, for `--resume`."""

import secrets
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from streamer.outputs.files import replacing
from streamer.record.folder import MICROPHONES, ROOM
from streamer.settings import Settings, load_settings

_SECTIONS = ("capture", "page", "server")


def keep_settings(folder: Path, settings: Settings) -> None:
    import yaml

    settings = replace(settings, server=replace(settings.server, browser=True))
    kept = msgspec.to_builtins({name: getattr(settings, name) for name in _SECTIONS})
    with replacing(folder / ROOM) as file:
        yaml.safe_dump(kept, file, allow_unicode=True)


def with_kept_settings(settings: Settings, folder: Path) -> Settings:
    """Each setting that was not given this time is as it was before.

    A served meeting keeps its port. If none was kept, nor were any tokens, so it gets new ones.
    """
    before = load_settings(folder / ROOM if (folder / ROOM).is_file() else None)
    if before.server.port is None and not before.server.control_token:
        server = replace(before.server, control_token=secrets.token_urlsafe(18))
        before = replace(before, server=server)
    kept = {name: _filled(getattr(settings, name), getattr(before, name)) for name in _SECTIONS}
    return replace(settings, join=settings.join or (folder / MICROPHONES).exists(), **kept)


def _filled(section: Struct, before: Struct) -> Struct:
    default = asdict(type(section)())
    return replace(before, **{k: v for k, v in asdict(section).items() if v != default[k]})
