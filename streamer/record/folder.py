"""A meeting's folder: its own, for its owner's eyes only, and never written over."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import IO, Any

from srr.errors import InputError
from srr.settings import MAX_SPEAKERS

RECORD = "events.jsonl"
AUDIO = "audio.wav"
LATE_AUDIO = "audio-{}.wav"
"""By the number of a channel that opened after the start."""
MIX = "mix.wav"
ROOM = "settings.yaml"
MICROPHONES = "microphones.json"
ORIGIN = "origin.json"
PLAN = "tracks.yaml"
REPORT = "report.html"
AUDIO_LINKS = "report-audio.js"
TABLES = ("roles.csv", "turns.csv", "speech.rttm")
AUDIO_FILES = (AUDIO, MIX, *(LATE_AUDIO.format(n + 1) for n in range(MAX_SPEAKERS)))
FILES = (RECORD, *AUDIO_FILES, ROOM, MICROPHONES, ORIGIN, PLAN, *TABLES, REPORT, AUDIO_LINKS)


def open_private(path: Path, mode: str, **options: Any) -> IO[Any]:
    """Like `open`, but a new file can be read only by its owner."""
    return open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600), **options)


def meetings_folder() -> Path:
    return Path(os.environ.get("SRR_MEETINGS") or "meetings")


def check_free(folder: Path) -> None:
    """Refuse a folder in which a new meeting would replace something."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --out a folder.")
    for name in FILES:
        if os.path.lexists(folder / name):
            raise taken(folder, name)


def taken(folder: Path, name: str) -> InputError:
    what = "a meeting's record" if name == RECORD else name
    return InputError(
        f"{folder} already holds {what}, which is never overwritten. Give --out another folder."
    )


@contextmanager
def new_folder(out: Path | None, title: str) -> Iterator[Path]:
    """`out`, or a dated folder among the meetings. If the block fails, what is empty goes again."""
    wanted = out or meetings_folder() / _dated(title)
    made = [path for path in wanted.parents if not path.exists()]
    try:
        if out:
            check_free(out)
        wanted.parent.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            folder = wanted if number == 1 else wanted.with_name(f"{wanted.name}-{number}")
            with suppress(FileExistsError):
                folder.mkdir(mode=0o700)
                made.insert(0, folder)
                break
            if out:
                # A folder with other things in it, such as the home folder, is not ours to close.
                if not any(out.iterdir()):
                    with suppress(PermissionError):
                        out.chmod(0o700)
                break
        yield folder
    except BaseException:
        for path in made:
            with suppress(OSError):
                path.rmdir()
        raise


def clear_unfinished(folder: Path) -> None:
    """Remove what a killed analysis left in a folder that was free. A whole meeting stays."""
    with suppress(OSError):
        with (folder / RECORD).open("r+b") as record:
            if (folder / REPORT).exists() or not lock(record):
                return
        for name in FILES:
            (folder / name).unlink(missing_ok=True)
        folder.rmdir()


def lock(file: IO[bytes]) -> bool:
    """Become the file's only writer, until it is closed or this process dies."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(2**31 - 2)  # Windows keeps readers off locked bytes: lock one far out
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # any other is a file system that has no locks
        return not isinstance(error, BlockingIOError | PermissionError)
    return True


def _dated(title: str) -> str:
    words = re.sub(r"\W+", "-", title)[:40].strip("-")
    return f"{datetime.now():%Y-%m-%d-%H%M}-{words or 'meeting'}"
