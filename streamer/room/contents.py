"""The files of a past meeting: packed into a zip for download, or deleted."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from streamer.outputs.combined import refresh_combined
from streamer.outputs.media import SHORTCUTS
from streamer.outputs.report import srr_title
from streamer.record.folder import AUDIO_FILES, AUDIO_LINKS, FILES, MIX, RECORD, REPORT, TABLES
from streamer.record.journal import Journal
from streamer.text import printable

_PIECE = 1024 * 1024


class _Pipe(io.BytesIO):
    """A buffer that cannot seek, so that zipfile writes straight through."""

    def tell(self) -> int:
        raise io.UnsupportedOperation

    def drain(self) -> bytes:
        content = self.getvalue()
        self.truncate(self.seek(0))
        return content


def zipped(folder: Path) -> Iterator[bytes]:
    """The record, tables, report and kept audio. Files with tokens or links to others stay out."""
    kept_audio = (*AUDIO_FILES, AUDIO_LINKS) if (folder / MIX).exists() else ()
    paths = [folder / name for name in (RECORD, *TABLES, REPORT, *kept_audio)]
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for path in filter(Path.is_file, paths):
            name = f"{printable(folder.name)}/{path.name}"
            entry = zipfile.ZipInfo.from_file(path, name, strict_timestamps=False)
            entry.compress_type = zipfile.ZIP_DEFLATED
            with path.open("rb") as source, archive.open(entry, "w") as target:
                while piece := source.read(_PIECE):
                    target.write(piece)
                    yield pipe.drain()
    yield pipe.drain()


def delete(folder: Path) -> list[str]:
    """Delete what srr made, and the folder once it is empty. Returns the names of what stays.

    Exports stay, since people annotate in them, and so does any file of the user's.
    """
    Journal.reopen(folder).close()  # refuses a meeting that another srr is writing
    links = filter(Path.is_symlink, (folder / SHORTCUTS).glob("*"))
    documents = filter(srr_title, folder.glob("*.html"))
    others = (folder / name for name in FILES if name != RECORD)
    for path in [*links, *documents, *others, folder / RECORD]:  # it is listed until the last
        path.unlink(missing_ok=True)
    for emptied in (folder / SHORTCUTS, folder):
        with suppress(OSError):
            emptied.rmdir()
    refresh_combined(folder.parent)
    return sorted(printable(path.name) for path in folder.glob("*"))
