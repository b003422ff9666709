"""One upload: its files in a temporary folder, and the process that analyses them."""

import asyncio
import os
import shutil
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

import msgspec
from msgspec.structs import replace
from starlette.exceptions import HTTPException

from srr.corpus.text import natural
from srr.errors import InputError
from streamer.record.folder import open_private
from streamer.room.worker import Job, Status
from streamer.server import limits
from streamer.server.access import new_token
from streamer.settings import Settings
from streamer.settings.python_model import split_python_model

_LONGEST_LINE = 2**22


class Upload:
    """One recording on its way from the home page to a meeting's folder."""

    def __init__(self) -> None:
        self.status = Status(id=new_token())
        self._temporary = TemporaryDirectory(prefix="srr-", ignore_cleanup_errors=True)
        self._folder = Path(self._temporary.name).resolve()
        self._files = self._bytes = 0
        self._worker: Process | None = None
        self._analysing: asyncio.Task[None] | None = None
        self._busy = asyncio.Lock()

    async def receive(self, name: str, size: int, content: AsyncIterator[bytes]) -> None:
        """Store one file of `size` bytes under a relative path. One that is cut off is dropped."""
        async with self._busy:
            self._expect("receiving", "planned")
            path = self._path(name)
            if self._files >= limits.UPLOAD_FILES or self._bytes + size > limits.UPLOAD_BYTES:
                most = f"{limits.UPLOAD_FILES:,} files and {limits.UPLOAD_BYTES // 10**9} GB"
                message = f"An upload takes at most {most}. Use `srr analyse` on this one."
                raise HTTPException(HTTPStatus.CONTENT_TOO_LARGE, message)
            if size > shutil.disk_usage(self._folder).free - limits.DISK_RESERVE:
                message = "There is no room for this file on the disk. Free some space."
                raise HTTPException(HTTPStatus.INSUFFICIENT_STORAGE, message)
            await self._forget_plan()
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with open_private(path, "wb") as file:
                    async for chunk in content:
                        await asyncio.to_thread(file.write, chunk)
            except BaseException:
                path.unlink(missing_ok=True)
                raise
            self._files, self._bytes = self._files + 1, self._bytes + size

    async def plan(self, settings: Settings) -> None:
        """Find out who is on which track. The files stay if that fails, to try other settings."""
        async with self._busy:
            self._expect("receiving", "planned")
            await self._forget_plan()
            sources = sorted(map(str, self._folder.iterdir()), key=natural)
            if not sources:
                raise InputError("Nothing was uploaded. Drop a recording, folder or transcript.")
            settings, python_file = split_python_model(settings)
            self._worker = worker = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "streamer.room.worker", *python_file),
                stdin=PIPE,
                stdout=PIPE,
                limit=_LONGEST_LINE,
            )
            assert worker.stdin
            worker.stdin.write(msgspec.json.encode(Job(sources, settings)) + b"\n")
            await self._read_status(worker)
            if error := self.status.error:
                await self._forget_plan()
                raise InputError(error)

    def analyse(self) -> None:
        self._expect("planned")
        assert self._worker and self._worker.stdin
        self._worker.stdin.write(b"\n")
        self.status.state = "analysing"
        self._analysing = asyncio.create_task(self._follow(self._worker))

    async def close(self) -> None:
        """Stop any analysis, which leaves no folder, and delete the files."""
        await self._stop_worker()
        if self._analysing:
            await self._analysing
        await asyncio.to_thread(self._temporary.cleanup)

    async def _follow(self, worker: Process) -> None:
        while self.status.state == "analysing":
            await self._read_status(worker)
        await worker.communicate()
        await asyncio.to_thread(self._temporary.cleanup)

    async def _read_status(self, worker: Process) -> None:
        assert worker.stdout
        status = Status(state="failed", error="The analysis stopped. See srr's terminal for why.")
        with suppress(msgspec.DecodeError):
            status = msgspec.json.decode(await worker.stdout.readline(), type=Status)
        here = f"{self._folder}{os.sep}"
        self.status = replace(
            status,
            id=self.status.id,
            plan=[line.replace(here, "") for line in status.plan],
            error=status.error and status.error.replace(here, ""),
        )

    async def _forget_plan(self) -> None:
        self.status = Status(id=self.status.id)
        await self._stop_worker()

    async def _stop_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            with suppress(ProcessLookupError):
                worker.terminate()
            await worker.wait()

    def _expect(self, *states: str) -> None:
        if self.status.state not in states:
            message = f"That cannot be done while the upload's state is {self.status.state}."
            raise HTTPException(HTTPStatus.CONFLICT, message)

    def _path(self, name: str) -> Path:
        path = self._folder / name
        outside = PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts
        if outside or "\0" in name or path == self._folder:
            raise InputError("A file's path must be relative, and stay inside the upload.")
        return path
