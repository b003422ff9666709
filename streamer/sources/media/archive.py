"""A zip's members, unpacked on demand into a private temporary folder."""

import shutil
import tempfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from srr.errors import InputError
from streamer.text import printable

GIB = 2**30
MAX_BYTES = 32 * GIB
MAX_RATIO = 200
"""How far a zip of over 1 GiB may swell. Tracks that are mostly digital silence stay under it."""
_UTF8, _ENCRYPTED = 0x800, 0x1
_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)


def members(path: Path, cleanup: ExitStack) -> list[tuple[str, Callable[[], Path]]]:
    """Each file's name in the zip, and a function that unpacks it and says where."""
    try:
        archive = cleanup.enter_context(ZipFile(path))
    except _DAMAGE:
        raise _damaged(path) from None
    size = sum(member.file_size for member in archive.infolist())
    if size > min(MAX_BYTES, max(GIB, MAX_RATIO * path.stat().st_size)):
        raise InputError(
            f"{path} would unpack to {size / GIB:.1f} GiB. The limit is {MAX_BYTES // GIB} GiB, or "
            f"{MAX_RATIO} times the zip's size. If you trust it, unpack it and give the folder."
        )
    folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="srr-")))
    return [  # numbered, so that no name inside the zip decides where anything is written
        (_name(member), cache(partial(_unpack, archive, member, path, folder / str(number))))
        for number, member in enumerate(archive.infolist())
    ]


def _name(member: ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8:
        with suppress(UnicodeError):  # macOS writes UTF-8 and does not set the flag
            name = name.encode("cp437").decode()
    return printable(name.replace("\\", "/"))


def _unpack(archive: ZipFile, member: ZipInfo, path: Path, target: Path) -> Path:
    # Only for these two methods does zipfile bound what one read can inflate.
    if member.flag_bits & _ENCRYPTED or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError(
            f"{path} has a password or an unusual compression. Unpack it and give the folder."
        )
    if member.file_size > shutil.disk_usage(target.parent).free:
        raise InputError(
            f"{path} does not fit into {target.parent.parent}. Unpack it elsewhere and give the "
            "folder."
        )
    try:
        if member.header_offset < 0:
            raise BadZipFile
        with archive.open(member) as packed, target.open("wb") as file:
            shutil.copyfileobj(packed, file)  # zipfile stops at the size that was declared
    except _DAMAGE:
        raise _damaged(path) from None
    return target


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is not a zip, or is damaged or cut off. Download or zip it again.")
