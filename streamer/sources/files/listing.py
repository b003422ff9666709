"""The files behind what a user typed: files, folders and zips."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath

from srr.corpus.text import natural
from srr.errors import InputError
from streamer.sources.files import recorders
from streamer.sources.media import archive
from streamer.sources.media.item import SUFFIXES, Item, file_item
from streamer.text import printable, some

MAX_ENTRIES = 5000
MAX_FILES = 64
EACH = "Give one meeting's files, or give each meeting as a SOURCE to `srr analyse --each`."


def media_in(
    paths: Sequence[Path], cleanup: ExitStack, *, as_typed: bool
) -> tuple[list[Item], dict[Item, str]]:
    """The audio and video files to listen to, by name or as typed; and the rest, with why."""
    found: dict[Path, tuple[Item, str | None]] = {}
    for path in paths:
        items = contents(path, cleanup) if is_collection(path) else [file_item(path)]
        media = [x for x in items if x.rank >= 0 and not is_hidden(x.name.name)]
        folder = _tracks_folder(media, path)
        for item in sorted(media, key=lambda item: item.order):
            is_inside = folder in (None, item.name.parent)
            found[item.origin] = item, None if is_inside else "outside the tracks' folder"
    if not found and not any(map(is_collection, paths)):  # typed, so tried whatever they are called
        found = {path: (file_item(path), None) for path in paths}
    if len(found) > MAX_FILES:
        raise InputError(f"There are {len(found)} recordings, and the limit is {MAX_FILES}. {EACH}")
    names = [item.name for item, _ in found.values()]
    spare, reasons = recorders.by_products(names), {}
    for item, reason in found.values():
        tails = ("/".join(item.name.parts[-n:]) for n in range(1, len(item.name.parts)))
        unique = (x for x in tails if sum(f"/{name}".endswith(f"/{x}") for name in names) == 1)
        reasons[replace(item, label=next(unique, str(item.name)))] = spare.get(item.name, reason)
    items = [item for item, reason in reasons.items() if not reason]
    typed = [str(name) for name in names]
    plain = sorted(typed, key=str.casefold)
    is_wildcard = plain != sorted(typed, key=natural) and typed in (sorted(typed), plain)
    if not as_typed or is_wildcard:
        items.sort(key=lambda item: item.order)  # a shell puts 10 before 2
    return items, {item: reason for item, reason in reasons.items() if reason}


def _tracks_folder(items: list[Item], where: Path) -> PurePosixPath | None:
    """The folder in which the tracks lie together; None if each has its own."""
    stems = defaultdict(set)
    for item in items:
        if not recorders.is_whole(item.name):
            stems[item.name.parent].add(recorders.part(item.name.stem)[0].casefold())
    folders = [folder for folder, found in stems.items() if len(found) > 1]
    with_audio = {item.name.parent for item in items if item.rank < SUFFIXES.index(".webm")}
    for is_better in (recorders.is_zoom_folder, with_audio.__contains__):
        folders = list(filter(is_better, folders)) or folders
    top = min(folders, key=lambda folder: len(folder.parts), default=None)
    if top and not all(folder.is_relative_to(top) for folder in folders):
        names = some([(x.parent if recorders.is_zoom_folder(x) else x).name for x in folders])
        raise InputError(f"{where} holds several meetings' folders: {names}. {EACH}")
    return top


def is_collection(path: Path) -> bool:
    return path.is_dir() or (path.suffix.lower() == ".zip" and path.is_file())


def contents(path: Path, cleanup: ExitStack) -> list[Item]:
    """The files in a folder or a zip, but for hidden ones."""
    if path.is_dir():
        files = _limited(list(islice(_walk(path), MAX_ENTRIES + 1)), path)
        # A link to a file that is gone may be somebody's track, so it is reported.
        return [file_item(file) for file in files if file.is_file() or not file.exists()]
    items = []
    for number, (name, unpack) in enumerate(_limited(archive.members(path, cleanup), path)):
        if not name.endswith("/") and not any(map(is_hidden, name.split("/"))):
            place = PurePosixPath(printable(path.stem), name.lstrip("/"))
            shown = f"{name} in {printable(str(path))}"
            items.append(Item(place, shown, unpack, path.resolve() / str(number), lasting=False))
    return items


def _limited[T](entries: list[T], path: Path) -> list[T]:
    if len(entries) > MAX_ENTRIES:
        raise InputError(f"{path} holds over {MAX_ENTRIES} files. Give one meeting's files alone.")
    return entries


def is_hidden(name: str) -> bool:
    return (name.startswith((".", "~$")) and name not in (".", "..")) or name in (
        "__MACOSX",
        "$RECYCLE.BIN",
    )


def _walk(top: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    for folder, folders, files in os.walk(top, onerror=fail):
        folders[:] = (name for name in folders if not is_hidden(name))
        yield from (Path(folder, name) for name in folders + files if not is_hidden(name))
