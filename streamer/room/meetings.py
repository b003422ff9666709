"""Starts and resumes the room's meetings, one at a time."""

import asyncio
import gc
import sys
from contextlib import ExitStack, closing
from http import HTTPStatus
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from streamer.hosting import terminal
from streamer.hosting.live_input import live_input
from streamer.hosting.session import Plan, Session, open_session
from streamer.meeting.resuming import as_before
from streamer.record.state import Phase
from streamer.room.listing import folders_by_id
from streamer.room.setup import Setup, remembered
from streamer.room.sound_check import SoundCheck
from streamer.server import query
from streamer.server.server import Server
from streamer.settings import Settings
from streamer.settings.python_model import with_model_of
from streamer.text import printable


class Current(Struct):
    """The meeting on show. `id` is its folder's path within the room's."""

    id: str
    title: str
    state: Phase


class Resume(Struct):
    """The body of POST /room/resume."""

    id: str


class Meetings:
    """The room's live meetings: the one on show, and the routes that open the next."""

    def __init__(
        self,
        server: Server,
        settings: Settings,
        folder: Path,
        check: SoundCheck,
        stopping: asyncio.Event,
    ) -> None:
        self._server, self._settings, self._folder = server, settings, folder
        self._check, self._stopping = check, stopping
        self._session: Session | None = None
        self._running: asyncio.Task[None] | None = None
        self.routes = [
            Route("/room", self._overview),
            Route("/room/meeting", self._start, methods=["POST"]),
            Route("/room/resume", self._resume, methods=["POST"]),
        ]

    def in_use(self) -> list[Path]:
        """The folder that is being written, if one is."""
        running = self._running and not self._running.done()
        return [self._session.folder] if self._session and running else []

    async def finished(self) -> None:
        """Wait until the meeting has ended and its report is written."""
        if self._running:
            await asyncio.wait([self._running])

    async def _overview(self, request: Request) -> Response:
        setup, folder = remembered(self._folder, self._settings), printable(str(self._folder))
        return query.json_response({"meeting": self._current(), "setup": setup, "folder": folder})

    async def _start(self, request: Request) -> Response:
        setup = await query.body(request, Setup)
        await self._open(Plan(), setup.applied_to(self._settings))
        setup.remember(self._folder)
        return query.json_response(self._current())

    async def _resume(self, request: Request) -> Response:
        id = (await query.body(request, Resume)).id
        folder = (await asyncio.to_thread(folders_by_id, self._folder)).get(id)
        if not folder:
            raise HTTPException(HTTPStatus.NOT_FOUND, "There is no such meeting.")
        only_model = with_model_of(self._settings, Settings())
        settings = await asyncio.to_thread(as_before, only_model, folder)
        await self._open(Plan(resume=folder), settings)
        return query.json_response(self._current())

    async def _open(self, plan: Plan, settings: Settings) -> None:
        async with self._check.devices:
            if self._stopping.is_set() or (self._session and not self._has_ended()):
                raise HTTPException(HTTPStatus.CONFLICT, "A meeting is under way. End it first.")
            await self.finished()
            await self._check.stop()
            if settings.join:
                self._server.open_join_port(settings.server.join_port)
            settings = replace(settings, server=self._server.settings)
            source, microphones = await asyncio.to_thread(live_input, settings, resume=plan.resume)
            with ExitStack() as stack:
                stack.enter_context(closing(source))
                opening = open_session(plan, source, settings, microphones, room=True)
                self._session = session = stack.enter_context(opening)
                await self._server.show(session.hub)
                # The last meeting is in reference cycles, which Python is slow to free.
                gc.collect()
                session.introduce()
                terminal.say_join_link(self._server)
                self._running = asyncio.create_task(self._run(session, stack.pop_all()))

    async def _run(self, session: Session, opened: ExitStack) -> None:
        """A meeting's failure is reported, and the room stays up."""
        try:
            with opened:
                failure = await session.run(self._stopping)
        except Exception as error:
            failure = error
        if failure:
            terminal.say(f"srr: {failure}", sys.stderr)

    def _has_ended(self) -> bool:
        current = self._current()
        return not current or current.state == "ended" or not self.in_use()

    def _current(self) -> Current | None:
        if not self._session or self._session.hub.is_deleted:
            return None
        meeting = self._session.hub.meeting
        id = self._session.folder.resolve().relative_to(self._folder, walk_up=True).as_posix()
        return Current(id, meeting.header.title, meeting.state.phase)
