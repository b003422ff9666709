"""The server: its sockets and tokens, which show one meeting after another."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from starlette.routing import BaseRoute

from streamer.server.access import HOST, Access, Permission, new_token
from streamer.server.app import create_app
from streamer.server.connections import serving
from streamer.server.hub import Hub
from streamer.server.listener import Listener, given_tls
from streamer.server.routes import join_panel, microphone, own_view
from streamer.server.routes.meeting import MeetingRoutes
from streamer.settings.server import DEFAULT_JOIN_PORT, DEFAULT_PORT, ServerSettings

if TYPE_CHECKING:
    from streamer.server.joining.port import JoinPort


class Server:
    """The main socket, the phones' socket, and the hub of the meeting on show.

    It listens as soon as it is made, so that a busy port fails before a folder is written.
    """

    def __init__(
        self, settings: ServerSettings, on_refused_origin: Callable[[str], None] = lambda _: None
    ) -> None:
        self.hub: Hub | None = None
        self.join_port: JoinPort | None = None
        self.listener = Listener(settings.address, settings.port, DEFAULT_PORT, given_tls(settings))
        self.needs_token = not ip_address(self.listener.address).is_loopback or bool(
            settings.hostnames or settings.watch_token or settings.control_token
        )
        self.settings = replace(
            settings,
            port=self.listener.port,
            join_port=0 if settings.port == 0 and not settings.join_port else settings.join_port,
            watch_token=settings.watch_token or self._new_token(),
            control_token=settings.control_token or self._new_token(),
            certificate=_absolute(settings.certificate),
            key=_absolute(settings.key),
        )
        """As they are in force: a server with these has the same links."""
        self._on_refused_origin = on_refused_origin
        self._serving = AsyncExitStack()
        self._serves_join_port = False

    def host_link(self, path: str = "/") -> str:
        names = self.settings.hostnames
        name = names[0] if names and self.listener.tls else self.listener.own_name
        return self.listener.link(name, path, self.settings.control_token)

    def watch_link(self) -> str:
        name = next(iter(self.settings.hostnames), self.listener.shared_name)
        return self.listener.link(name, "/", self.settings.watch_token)

    def open_join_port(self, preferred: int | None = None) -> None:
        """Listen for phones too, from the next `show` on. The settings' own port comes first."""
        if not self.join_port:
            from streamer.server.joining.port import JoinPort

            self.join_port = JoinPort(self.settings, preferred or DEFAULT_JOIN_PORT)
            self.settings = replace(self.settings, join_port=self.join_port.listener.port)

    @asynccontextmanager
    async def running(self, more_routes: Sequence[BaseRoute] = ()) -> AsyncIterator[None]:
        routes = [*MeetingRoutes().routes, *_phone_routes(), *join_panel.routes(), *more_routes]
        async with self._serving:
            await self._serve(self.listener, routes, self._tokens, needs_token=self.needs_token)
            try:
                yield
            finally:
                if self.hub:
                    await self.hub.close()

    async def show(self, hub: Hub) -> None:
        """Show this meeting. The clients of the one before are closed, and may connect again."""
        before, self.hub = self.hub, hub
        if before:
            before.close_clients()
        if self.join_port and not self._serves_join_port:
            self._serves_join_port = True
            listener = self.join_port.listener
            await self._serve(listener, _phone_routes(), self._join_tokens, needs_token=True)

    def close(self) -> None:
        self.listener.close()
        if self.join_port:
            self.join_port.listener.close()

    async def _serve(
        self,
        listener: Listener,
        routes: Sequence[BaseRoute],
        tokens: Callable[[], dict[str, Permission]],
        *,
        needs_token: bool,
    ) -> None:
        access = Access(
            self.settings,
            listener.address,
            tokens,
            needs_token=needs_token,
            on_refused_origin=self._on_refused_origin,
        )
        await self._serving.enter_async_context(serving(create_app(routes, access, self), listener))

    def _tokens(self) -> dict[str, Permission]:
        tokens = {self.settings.control_token: HOST, self.settings.watch_token: Permission.WATCH}
        return {token: may for token, may in tokens.items() if token} | self._join_tokens()

    def _join_tokens(self) -> dict[str, Permission]:
        microphones = self.hub.microphones if self.hub else None
        return {microphones.token: Permission.JOIN} if microphones else {}

    def _new_token(self) -> str | None:
        return new_token() if self.needs_token else None


def _phone_routes() -> list[BaseRoute]:
    return [*microphone.routes(), *own_view.routes()]


def _absolute(path: str | None) -> str | None:
    return path and str(Path(path).expanduser().resolve())
