"""origin.json: where a meeting's recording is, and the settings with which to read it again."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from srr.errors import InputError
from srr.events import Track
from streamer.record.folder import ORIGIN, open_private
from streamer.record.reading import Record
from streamer.settings import Settings


class Origin(msgspec.Struct, frozen=True, kw_only=True):
    """The input of a recorded meeting. Paths are absolute, as they were at the analysis."""

    folder: str
    """The meeting's own folder, from which follows each file's place relative to it."""
    paths: list[str]
    """The files, folders or zip that were given."""
    sizes: dict[str, int] = {}
    """Each file's bytes, to tell it from another of the same name."""
    settings: dict[str, Any] = {}

    def find(self, path: str, folder: Path) -> Path | None:
        """Where a path is today: moved along with the meeting's `folder`, or left where it was."""
        places = [folder / path]
        with suppress(ValueError):  # on another Windows drive
            relative = os.path.relpath(Path(self.folder, path), self.folder)
            places.insert(0, folder / relative)
        for place in places:
            if place.exists() and self.sizes.get(path) in (None, place.stat().st_size):
                return place.resolve()
        return None


def note_origin(
    folder: Path, paths: Sequence[str], tracks: Sequence[Track], settings: Settings
) -> None:
    """Write origin.json, if the meeting was read from files."""
    if not paths:
        return
    on_disk = all(Path(path).exists() for path in paths)  # an AMI id stands for its tracks
    given = [str(Path(p).resolve()) for p in (paths if on_disk else (x.path for x in tracks))]
    files = [*given, *(track.path for track in tracks)]
    kept = msgspec.to_builtins(settings)
    origin = Origin(
        folder=str(folder.resolve()),
        paths=given,
        sizes={path: Path(path).stat().st_size for path in files if Path(path).is_file()},
        settings={name: kept[name] for name in kept.keys() - {"server", "page"}},
    )
    with open_private(folder / ORIGIN, "x", encoding="utf-8") as file:
        json.dump(msgspec.to_builtins(origin), file)  # msgspec refuses names that are not Unicode


def origin_of(record: Record) -> Origin:
    """The meeting's origin.json, or else what the record's header says of its files."""
    path = record.path.with_name(ORIGIN)
    if not path.exists():
        tracks = record.header.audio
        offsets = [track.start for track in tracks] if len(tracks) > 1 else []
        return Origin(
            folder=str(path.parent.resolve()),
            paths=[track.path for track in tracks],
            settings={"offsets": offsets},
        )
    try:
        return msgspec.convert(json.loads(path.read_bytes()), Origin)
    except ValueError, msgspec.ValidationError:
        raise InputError(f"{path} is damaged. Restore it, or delete it.") from None
