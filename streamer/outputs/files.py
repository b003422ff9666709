"""Writing a file whole or not at all, for its owner's eyes only."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from streamer.record.folder import open_private


@contextmanager
def replacing(path: Path, encoding: str = "utf-8") -> Iterator[IO[str]]:
    """A new file that takes the place of `path` once it is complete."""
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".srr-") as scratch:
            draft = Path(scratch, path.name)
            with open_private(draft, "x", encoding=encoding, newline="") as file:
                yield file
            draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
