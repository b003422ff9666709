"""The server: one socket and its tokens, which show one meeting after another."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from http import HTTPStatus
from ipaddress import ip_address
from pathlib import Path

from msgspec.structs import replace
from starlette.exceptions import HTTPException
from starlette.routing import BaseRoute

from streamer.server.access import HOST, Access, Permission, new_token
from streamer.server.app import create_app
from streamer.server.connections import serving
from streamer.server.hub import Hub
from streamer.server.listener import Listener, given_tls
from streamer.server.routes import MeetingRoutes
from streamer.settings.server import DEFAULT_PORT, ServerSettings


class Server:
    """It listens as soon as it is made, so that a busy port fails before a folder is written."""

    def __init__(
        self, settings: ServerSettings, on_refused_origin: Callable[[str], None] = lambda _: None
    ) -> None:
        self.hub: Hub | None = None
        self.listener = Listener(settings.address, settings.port, DEFAULT_PORT, given_tls(settings))
        self.needs_token = not ip_address(self.listener.address).is_loopback or bool(
            settings.hostnames or settings.watch_token or settings.control_token
        )
        self.settings = replace(
            settings,
            port=self.listener.port,
            watch_token=settings.watch_token or self._new_token(),
            control_token=settings.control_token or self._new_token(),
            certificate=_absolute(settings.certificate),
            key=_absolute(settings.key),
        )
        """As they are in force: a server with these has the same links."""
        self._on_refused_origin = on_refused_origin

    def host_link(self, path: str = "/") -> str:
        names = self.settings.hostnames
        name = names[0] if names and self.listener.tls else self.listener.own_name
        return self.listener.link(name, path, self.settings.control_token)

    def watch_link(self) -> str:
        name = next(iter(self.settings.hostnames), self.listener.shared_name)
        return self.listener.link(name, "/", self.settings.watch_token)

    @asynccontextmanager
    async def running(self, more_routes: Sequence[BaseRoute] = ()) -> AsyncIterator[None]:
        access = Access(
            self.settings,
            self.listener.address,
            self._tokens,
            needs_token=self.needs_token,
            on_refused_origin=self._on_refused_origin,
        )
        routes = [*MeetingRoutes(self._current).routes, *more_routes]
        async with serving(create_app(routes, access), self.listener):
            try:
                yield
            finally:
                if self.hub:
                    await self.hub.close()

    def close(self) -> None:
        self.listener.close()

    def _current(self) -> Hub:
        if not self.hub:
            raise HTTPException(HTTPStatus.NOT_FOUND, "No meeting has started yet.")
        return self.hub

    def _tokens(self) -> dict[str, Permission]:
        tokens = {self.settings.control_token: HOST, self.settings.watch_token: Permission.WATCH}
        return {token: permission for token, permission in tokens.items() if token}

    def _new_token(self) -> str | None:
        return new_token() if self.needs_token else None


def _absolute(path: str | None) -> str | None:
    return path and str(Path(path).expanduser().resolve())
