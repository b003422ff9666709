"""The server: it checks each request, and answers it or hands it to the hub."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from http import HTTPStatus
from typing import Any, cast

from websockets.asyncio.server import ServerConnection, serve
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from streamer.meeting.runner import Runner
from streamer.server import limits, routes
from streamer.server.hub import Hub
from streamer.server.listener import Listener
from streamer.server.query import Query, Rejected

FAREWELL = 0.3
"""The seconds that clients get to take the end, and again to close."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; media-src 'self' blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "Connection": "close",
}
_DOWNLOADS = {"/events": routes.events, "/audio": routes.audio}


class _NotOurFault(logging.Filter):
    """Browsers open connections that they never use: that is no news for the host's terminal."""

    def filter(self, record: logging.LogRecord) -> bool:
        return record.msg not in ("opening handshake failed", "keepalive ping failed")


_log = logging.getLogger("srr.server")
_log.addFilter(_NotOurFault())


class _Desk:
    """Answers requests."""

    def __init__(self, listener: Listener, runner: Runner, hub: Hub) -> None:
        self.connections: set[ServerConnection] = set()
        self.downloads: set[ServerConnection] = set()
        self._access = listener.access
        self._runner = runner
        self._hub = hub

    async def answer(self, connection: ServerConnection, request: Request) -> Response | None:
        """None lets a websocket open."""
        try:
            content = await self._content(connection, request)
            status = HTTPStatus.OK
        except Rejected as refusal:
            content = f"{refusal}\n".encode(), "text/plain; charset=utf-8"
            status = refusal.status
        if content is None:
            return None
        body, media_type = content
        headers = Headers({"Content-Type": media_type, "Content-Length": str(len(body))} | _HEADERS)
        if origin := self._access.guest_origin(request.headers):
            headers["Access-Control-Allow-Origin"] = origin
        if status == HTTPStatus.UNAUTHORIZED:
            headers["WWW-Authenticate"] = "Bearer"
        # The connection is cut once its buffer counts as drained: let that mean empty.
        connection.transport.set_write_buffer_limits(0)
        return Response(status.value, status.phrase, headers, body)

    async def attend(self, connection: ServerConnection) -> None:
        assert connection.request
        query = Query.of(connection.request.path)
        can_control = self._access.admit(connection.request.headers, query)
        await self._hub.attend(connection, query, can_control)

    async def _content(
        self, connection: ServerConnection, request: Request
    ) -> routes.Content | None:
        query = Query.of(request.path)
        self._access.check_host(request.headers)
        if query.path not in ("/ws", "/health", *_DOWNLOADS):
            return routes.public(query.path)
        self._access.admit(request.headers, query)
        if query.path == "/health":
            return routes.health(self._runner, len(self._hub.clients))
        if query.path == "/ws":
            query.types(), query.since()  # a wrong one is refused before the socket opens
            _check_room(len(self._hub.clients), limits.MAX_CLIENTS, "clients")
            return None
        _check_room(len(self.downloads), limits.MAX_DOWNLOADS, "downloads at once")
        self.downloads.add(connection)
        return await _DOWNLOADS[query.path](self._runner, query)


class _Connection(ServerConnection):
    """Counted while it lasts, and cut if it stalls."""

    def __init__(self, desk: _Desk, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._desk = desk
        self._patience: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._desk.connections.add(self)
        if len(self._desk.connections) > limits.MAX_CONNECTIONS:
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._desk.connections.discard(self)
        self._desk.downloads.discard(self)
        self._stop_waiting()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._patience = self.loop.call_later(limits.STALL_SECONDS, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._stop_waiting()

    def _stop_waiting(self) -> None:
        if self._patience:
            self._patience.cancel()


@asynccontextmanager
async def serving(listener: Listener, runner: Runner, hub: Hub) -> AsyncIterator[None]:
    """Serve within the block. On leaving it no client, however stalled, holds us up."""
    desk = _Desk(listener, runner, hub)

    server = await serve(
        desk.attend,
        sock=listener.socket,
        ssl=listener.tls,
        backlog=1024,
        create_connection=cast(type[ServerConnection], partial(_Connection, desk)),
        process_request=desk.answer,
        compression=None,  # it would cost each client memory, and each message a pass of its own
        max_size=limits.MAX_COMMAND,
        open_timeout=limits.STALL_SECONDS,
        server_header=None,
        logger=_log,
    )
    try:
        yield
    finally:
        await hub.flush(FAREWELL)
        server.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(server.wait_closed(), FAREWELL)
        for connection in list(desk.connections):
            connection.transport.abort()


def _check_room(count: int, most: int, what: str) -> None:
    if count >= most:
        message = f"The limit of {most} {what} is reached. Try again later."
        raise Rejected(HTTPStatus.SERVICE_UNAVAILABLE, message)
