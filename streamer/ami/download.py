"""One file over HTTP: resumed where it stopped, and given its name only once it is checked."""

import re
import shutil
import time
from collections.abc import Callable
from pathlib import Path

import httpx

from srr.errors import InputError

Progress = Callable[[int, int | None], None]
"""A callback that takes the bytes so far, and the total if it is known."""

PAUSES = (0.0, 1.0, 3.0, 10.0)
"""Seconds before each retry. A try that gets further starts the count again."""
_AGAIN = "Run the command again to carry on, or name another server with --mirror."


def download(
    url: str, target: Path, *, most: int, check: Callable[[Path], None], progress: Progress
) -> None:
    """Download a file of at most `most` bytes. If `check` raises InputError, it is deleted."""
    target.parent.mkdir(parents=True, exist_ok=True)
    part = target.with_name(f".{target.name}.part")
    version = part.with_suffix(".version")
    try:
        _retry(url, part, lambda client: _get(client, url, part, version, most, progress))
        check(part)
    except InputError as error:
        if not isinstance(error, _Interrupted):
            part.unlink(missing_ok=True)
            version.unlink(missing_ok=True)
        raise
    part.replace(target)
    version.unlink(missing_ok=True)


class _Interrupted(InputError):
    """A download that stopped part-way. What has arrived is kept, to resume from."""


def _retry(url: str, part: Path, attempt: Callable[[httpx.Client], None]) -> None:
    pauses, furthest = iter(PAUSES), _size(part)
    # Ranges count the bytes as they are sent, so those must be the file's own.
    headers = {"Accept-Encoding": "identity"}
    with httpx.Client(headers=headers, follow_redirects=True, timeout=60) as client:
        while True:
            try:
                return attempt(client)
            except httpx.UnsupportedProtocol, httpx.InvalidURL:
                raise _Interrupted(f"{url} is not a web address. Start it with https://.") from None
            except httpx.HTTPStatusError as error:
                status = error.response.status_code
                cause = f"the server answered {status} {error.response.reason_phrase}"
                if status < 500 and status not in (408, 416, 429):
                    pauses = iter(())
            except httpx.HTTPError as error:
                cause = str(error).rstrip(".") or type(error).__name__
            if _size(part) > furthest:
                pauses, furthest = iter(PAUSES), _size(part)
            if (pause := next(pauses, None)) is None:
                raise _Interrupted(f"{url} could not be downloaded: {cause}. {_AGAIN}")
            time.sleep(pause)


def _get(
    client: httpx.Client, url: str, part: Path, version: Path, most: int, progress: Progress
) -> None:
    done, headers = _size(part), {}
    if done:
        headers["Range"] = f"bytes={done}-"
        if _size(version):  # so that a file which has changed comes whole
            headers["If-Range"] = version.read_text("ascii")
    with client.stream("GET", url, headers=headers) as response:
        if response.status_code == 416:  # what we hold is no start of this file
            part.unlink(missing_ok=True)
        response.raise_for_status()
        if response.status_code == 206:
            span = re.match(r"bytes (\d+)-\d+/(\d+)", response.headers.get("Content-Range", ""))
            if not span or int(span[1]) != done:
                part.unlink(missing_ok=True)
                raise httpx.ProtocolError("the server sent another part of the file")
            total: int | None = int(span[2])
        else:
            length = response.headers.get("Content-Length", "")
            done, total = 0, int(length) if length.isdecimal() else None
            part.unlink(missing_ok=True)
            version.write_text(_version_of(response), "ascii", "ignore")
        _check_size(url, total or 0, most)
        check_room(part.parent, (total or 0) - done)
        with part.open("ab") as file:
            for chunk in response.iter_raw():
                _check_size(url, done := done + len(chunk), most)
                file.write(chunk)
                progress(done, total)
    if total is not None and done < total:
        raise httpx.ProtocolError("the server stopped early")


def check_room(folder: Path, size: int) -> None:
    if size > (free := shutil.disk_usage(folder).free):
        raise _Interrupted(
            f"{folder} has {free / 1e6:,.0f} MB free, and {size / 1e6:,.0f} MB are needed. "
            "Make room, or set SRR_CACHE to another folder."
        )


def _check_size(url: str, size: int, most: int) -> None:
    if size > most:
        raise InputError(f"{url} is over {most / 1e6:,.0f} MB, so is not AMI's. Check the mirror.")


def _version_of(response: httpx.Response) -> str:
    """What If-Range may carry: a strong entity tag, or else the date."""
    tag = str(response.headers.get("ETag", ""))
    return tag if tag.startswith('"') else str(response.headers.get("Last-Modified", ""))


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
