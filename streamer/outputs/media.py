"""The audio files that an ELAN export links."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from streamer.outputs.playback import playable_tracks
from streamer.record.reading import Record
from streamer.text import printable

SHORTCUTS = "media"


class Media(NamedTuple):
    """An audio file, by a path from the meeting's folder that names none of the user's folders."""

    path: PurePosixPath
    skip: float
    """The second of the file at which the meeting starts."""

    @property
    def type(self) -> str:
        """One of the two types for which ELAN draws a waveform."""
        return "audio/x-wav" if self.path.suffix.lower() == ".wav" else "audio/*"


def link_media(record: Record) -> Iterator[Media]:
    """The meeting's audio, with a symbolic link in its folder to each file that lies elsewhere."""
    folder = record.path.parent.resolve()
    for track, path in playable_tracks(record):
        if path and track.start <= 0:  # ELAN can start a file early, but not late
            near = path if path.parent == folder else _shortcut(path, folder / SHORTCUTS)
            yield Media(PurePosixPath(*near.relative_to(folder).parts), -track.start)


def _shortcut(path: Path, folder: Path) -> Path:
    """Where links cannot be made, the path leads nowhere and ELAN asks for the file."""
    stem, suffix = printable(path.stem), printable(path.suffix)
    names = (folder / f"{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
    link = next(name for name in names if not name.exists() or name.samefile(path))
    with suppress(OSError, ValueError):
        if not link.exists():
            folder.mkdir(mode=0o700, exist_ok=True)
            link.unlink(missing_ok=True)  # a link to where the file used to be
            link.symlink_to(os.path.relpath(path, folder))
    return link
