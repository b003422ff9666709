"""Writing a file whole or not at all, for its owner's eyes only."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from streamer.record.folder import open_private


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """A temporary path, whose file takes the place of `path` if the block succeeds."""
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".srr-") as scratch:
            draft = Path(scratch, path.name)
            yield draft
            draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


@contextmanager
def replacing(path: Path, encoding: str = "utf-8") -> Iterator[IO[str]]:
    """A new text file that takes the place of `path` once it is complete."""
    with drafted(path) as draft, open_private(draft, "x", encoding=encoding, newline="") as file:
        yield file
