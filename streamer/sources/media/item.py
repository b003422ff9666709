"""A file that may hold sound, on the disk or in a zip."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from srr.corpus.text import natural
from srr.errors import InputError
from streamer.text import printable

# Best first, for choosing among copies. Video starts at .webm.
SUFFIXES = (  # noqa: SIM905
    ".wav .wave .bwf .rf64 .w64 .flac .aiff .aif .aifc .caf .wv .au .sph .opus .ogg .oga .m4a .m4b "
    ".aac .mka .weba .mp3 .mp2 .wma .ac3 .eac3 .webm .mkv .mov .mp4 .m4v .3gp .avi .wmv .flv .ogv "
    ".mpg .mpeg .ts .mts .m2ts .mxf"
).split()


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
    label: str = ""
    """Its name, after as many of its folders as tell it from the other files."""

    @property
    def order(self) -> tuple[object, ...]:
        return natural(self.name.stem), natural(str(self.name))

    @property
    def rank(self) -> int:
        """Its place in `SUFFIXES`, or -1."""
        suffix = self.name.suffix.lower()
        return SUFFIXES.index(suffix) if suffix in SUFFIXES else -1


def file_item(path: Path) -> Item:
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the path.")
    if not path.is_file():
        raise InputError(f"{path} is not an ordinary file. Give - to read a pipe.")
    name = PurePosixPath(printable(Path(os.path.abspath(path)).as_posix()))  # noqa: PTH100
    return Item(name, printable(str(path)), lambda: path, path.resolve())
