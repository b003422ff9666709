"""The routes that show the current meeting."""

import asyncio
from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocket

from srr.errors import SrrError
from srr.settings import MAX_HOURS
from streamer.record.audio import pcm, wav_header
from streamer.record.folder import REPORT
from streamer.server import limits, query, report_audio
from streamer.server.access import Permission, requires
from streamer.server.current import current_hub
from streamer.server.headers import REPORT_HEADERS
from streamer.server.messages import Health

LAGGING = 1.0


class MeetingRoutes:
    """The websocket and the HTTP paths of docs/protocol.md."""

    def __init__(self) -> None:
        self._downloads = 0
        watch = [requires(Permission.WATCH)]
        control = [requires(Permission.CONTROL)]
        download = [*watch, Middleware(self._counted)]
        self.routes: list[BaseRoute] = [
            WebSocketRoute("/ws", self._subscribe, middleware=watch),
            Route("/health", self._health, middleware=watch),
            Route("/events", self._events, middleware=download),
            Route("/audio", self._audio, middleware=download),
            Route(f"/{REPORT}", self._report, middleware=control),
            *report_audio.routes(
                "",
                lambda request: current_hub(request).reported_folder(),
                lasting=lambda request: current_hub(request).outlasts_meeting,
                middleware=control,
            ),
        ]

    async def _subscribe(self, socket: WebSocket) -> None:
        hub = current_hub(socket)
        types, since = query.types(socket), query.since(socket)
        limits.check(len(hub.clients), limits.MAX_CLIENTS, "clients")
        await hub.serve(socket, types, since)

    async def _health(self, request: Request) -> Response:
        hub = current_hub(request)
        meeting = hub.meeting
        lag, lost = round(meeting.lag, 3), dict(meeting.lost_audio)
        health = Health(
            status="disk_full" if meeting.disk_full else "lagging" if lag > LAGGING else "ok",
            state=meeting.state.phase,
            t=meeting.elapsed,
            lag=lag,
            lost_audio=max(lost.values(), default=0.0),
            lost_audio_by_participant=lost,
            clients=len(hub.clients),
            last_seq=meeting.journal.last_seq,
        )
        return query.json_response(health)

    async def _events(self, request: Request) -> Response:
        journal, since = current_hub(request).meeting.journal, query.since(request) or 0
        page = await asyncio.to_thread(
            lambda: journal.lines(journal.offset_after(since), limits.EVENTS_PAGE)
        )
        return Response(page, media_type="application/x-ndjson")

    async def _audio(self, request: Request) -> Response:
        meeting = current_hub(request).meeting
        if not meeting.audible:
            raise HTTPException(HTTPStatus.NOT_FOUND, "This meeting has no audio to listen to.")
        start = query.number(request, "start", 0, MAX_HOURS * 3600, default=0)
        seconds = query.number(request, "seconds", 0, limits.MAX_AUDIO_SECONDS, default=10)
        try:
            samples = await asyncio.to_thread(meeting.mix, start, seconds)
        except SrrError, OSError:
            raise HTTPException(HTTPStatus.GONE, "The recording can no longer be read.") from None
        return Response(wav_header(len(samples), 1) + pcm(samples), media_type="audio/wav")

    async def _report(self, request: Request) -> Response:
        path = current_hub(request).reported_folder() / REPORT
        return FileResponse(path, media_type="text/html", headers=REPORT_HEADERS)

    def _counted(self, app: ASGIApp) -> ASGIApp:
        """Limits the downloads under way. Each counts until its client has taken its body."""

        async def counted(scope: Scope, receive: Receive, send: Send) -> None:
            async def send_and_drain(message: Message) -> None:
                if message["type"] == "http.response.body":
                    await send({**message, "more_body": True})
                    message = {"type": "http.response.body"}  # uvicorn drains before each send
                await send(message)

            limits.check(self._downloads, limits.MAX_DOWNLOADS, "downloads at once")
            self._downloads += 1
            try:
                await app(scope, receive, send_and_drain)
            finally:
                self._downloads -= 1

        return counted
