"""The files behind what a user typed: files, folders and zips."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath

from srr.errors import InputError
from streamer.text import printable

MAX_ENTRIES = 5000


@dataclass(frozen=True, slots=True)
class Item:
    """A file that may hold someone's voice."""

    name: PurePosixPath
    """Its folders and its name, as printable text."""
    shown: str
    """What error messages call it."""
    fetch: Callable[[], Path]
    """Where it can be read. A zip's member is unpacked only if this is called."""
    origin: Path
    """The file itself, or a place under the zip's path: the same for a file given twice."""
    lasting: bool = True


def file_item(path: Path) -> Item:
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the path.")
    if not path.is_file():
        raise InputError(f"{path} is not an ordinary file. Give - to read a pipe.")
    name = PurePosixPath(printable(Path(os.path.abspath(path)).as_posix()))  # noqa: PTH100
    return Item(name, printable(str(path)), lambda: path, path.resolve())


def is_collection(path: Path) -> bool:
    return path.is_dir() or (path.suffix.lower() == ".zip" and path.is_file())


def contents(path: Path, cleanup: ExitStack) -> list[Item]:
    """The files in a folder or a zip, but for hidden ones."""
    if not path.is_dir():
        from streamer.sources.files.archive import members

        return members(path, cleanup)
    found = list(islice(_walk(path), MAX_ENTRIES + 1))
    check_entries(len(found), path)
    # A link to a file that is gone may be somebody's track, so it is reported.
    return [file_item(file) for file in found if file.is_file() or not file.exists()]


def check_entries(count: int, path: Path) -> None:
    if count > MAX_ENTRIES:
        raise InputError(f"{path} holds over {MAX_ENTRIES} files. Give one meeting's files alone.")


def is_hidden(name: str) -> bool:
    return (name.startswith((".", "~$")) and name != "..") or name in ("__MACOSX", "$RECYCLE.BIN")


def _walk(top: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    for folder, folders, files in os.walk(top, onerror=fail):
        folders[:] = (name for name in folders if not is_hidden(name))
        yield from (Path(folder, name) for name in folders + files if not is_hidden(name))
