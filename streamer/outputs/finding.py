"""Finds the meetings among the paths that a user gave, as a shell's wildcard gives them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from srr.corpus.text import natural
from srr.errors import InputError
from streamer.record.folder import RECORD

_DEPTH = 2
"""Deep enough for meetings/batch/meeting."""


def find_meetings(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The meetings' folders, in the order given, and the paths that hold no meeting."""
    found = {path: list(meetings_under(path)) for path in paths}
    unused = [path for path, folders in found.items() if not folders]
    for path in unused:
        if not path.exists() or len(unused) == len(found):
            raise InputError(f"There is no {RECORD} in {path}. Give the folder of a meeting.")
    distinct: dict[Path, Path] = {}
    for folders in found.values():
        for folder in folders:
            distinct.setdefault(folder.resolve(), folder)
    return list(distinct.values()), unused


def meetings_under(path: Path, depth: int = _DEPTH) -> Iterator[Path]:
    """The folder itself if it is a meeting's, or else the meetings inside it, by name."""
    if (path / RECORD).is_file():
        yield path
    elif depth and path.is_dir():
        for child in sorted(path.iterdir(), key=lambda child: natural(child.name)):
            if not child.name.startswith("."):
                yield from meetings_under(child, depth - 1)
