"""Runs an application on uvicorn, with the limits on connections that uvicorn lacks."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import h11
import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from streamer.server import limits
from streamer.server.listener import Listener

# A client's bad text closes its socket with 1007, and is no news for the host's terminal.
logging.getLogger("uvicorn.error").addFilter(lambda log: "Invalid UTF-8" not in str(log.msg))


class _Deadline(asyncio.Protocol):
    """A protocol mixin that cuts a connection which takes nothing of what is sent to it."""

    transport: asyncio.Transport
    _deadline: asyncio.TimerHandle | None = None

    def start_deadline(self) -> None:
        self.cancel_deadline()
        loop = asyncio.get_running_loop()
        self._deadline = loop.call_later(limits.STALL_SECONDS, self.transport.abort)

    def cancel_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None

    def pause_writing(self) -> None:
        super().pause_writing()
        self.start_deadline()

    def resume_writing(self) -> None:
        super().resume_writing()
        self.cancel_deadline()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self.cancel_deadline()


class _WebSocket(_Deadline, WebSocketsSansIOProtocol):
    """uvicorn's websocket protocol, with the deadline."""


class _Http(_Deadline, H11Protocol):
    """uvicorn's HTTP protocol. It also cuts one connection too many, or an unfinished request."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.start_deadline()
        if len(self.connections) > limits.MAX_CONNECTIONS:
            transport.abort()

    def handle_events(self) -> None:
        before = self.cycle
        super().handle_events()
        if self.cycle is not before:
            self.cancel_deadline()

    def handle_websocket_upgrade(self, event: h11.Request) -> None:
        self.cancel_deadline()
        super().handle_websocket_upgrade(event)

    def on_response_complete(self) -> None:
        self.start_deadline()
        super().on_response_complete()


class _Uvicorn(uvicorn.Server):
    """uvicorn's server, which leaves the process's signals to the command."""

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


@asynccontextmanager
async def serving(app: ASGIApp, listener: Listener) -> AsyncIterator[None]:
    """Serve within the block. No client, however stalled, delays leaving it."""
    tls = listener.tls
    config = uvicorn.Config(
        app,
        http=_Http,
        ws=_WebSocket,
        ws_max_size=limits.MAX_PACKET,
        ws_per_message_deflate=False,  # it would cost memory and time for each client
        ssl_context_factory=(lambda *_: tls) if tls else None,
        lifespan="off",
        proxy_headers=False,
        server_header=False,
        access_log=False,
        log_config=None,
        log_level="error",
    )
    server = _Uvicorn(config)
    running = asyncio.create_task(server.serve([listener.socket]))
    try:
        yield
    finally:
        server.should_exit = True
        while not (await asyncio.wait([running], timeout=limits.FAREWELL))[0]:
            for connection in list(server.server_state.connections):
                connection.transport.abort()
        await running
