"""Access control: the Host and Origin checks, and what each token permits."""

import secrets
import socket
from collections.abc import Callable, Mapping
from enum import Flag, auto
from http import HTTPStatus
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from streamer.settings.server import ServerSettings


class Permission(Flag):
    """What a request may do."""

    WATCH = auto()
    JOIN = auto()
    """Send a microphone's audio, and see that person's own figures."""
    CONTROL = auto()


HOST = Permission.WATCH | Permission.JOIN | Permission.CONTROL


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Access:
    """The rules of one listening socket. With `needs_token` off, the local user may do anything."""

    def __init__(
        self,
        settings: ServerSettings,
        address: str,
        tokens: Callable[[], Mapping[str, Permission]],
        *,
        needs_token: bool,
        on_refused_origin: Callable[[str], None],
    ) -> None:
        self._tokens = tokens
        self._needs_token = needs_token
        self._on_refused_origin = on_refused_origin
        self._local = ip_address(address).is_loopback
        self._origins = {origin.lower().rstrip("/") for origin in settings.origins}
        self._names = {"localhost", *map(str.lower, [settings.address, *settings.hostnames])}
        if not self._local:
            machine = socket.gethostname().lower()
            self._names |= {machine, f"{machine.partition('.')[0]}.local"}

    def knows_host(self, headers: Headers) -> bool:
        """Guards against DNS rebinding: a website can point a name here, but not an address."""
        try:
            name = urlsplit(f"//{_header(headers, 'Host')}").hostname or ""
            return name in self._names or ip_address(name).is_loopback or not self._local
        except ValueError:
            return False

    def guest_origin(self, headers: Headers) -> str | None:
        """The other website that is asking, if the settings list it."""
        origin = _header(headers, "Origin").lower()
        return origin if origin in self._origins else None

    def admit(self, request: HTTPConnection, needed: Permission) -> Permission:
        """All that the request may do. It is refused unless that includes `needed`."""
        guest = self.guest_origin(request.headers)
        if not guest and _from_another_site(request.headers):
            self._on_refused_origin(_header(request.headers, "Origin"))
            raise HTTPException(
                HTTPStatus.FORBIDDEN,
                "Another website may not listen, unless server.origins in the settings lists it.",
            )
        granted = self._granted_by_token(request)
        if not self._needs_token:
            granted |= Permission.WATCH if guest else HOST
        if needed in granted:
            return granted
        if Permission.WATCH in granted:
            raise HTTPException(HTTPStatus.FORBIDDEN, "This link lets you watch, and no more.")
        raise HTTPException(
            HTTPStatus.UNAUTHORIZED,
            "This needs the token in the link that srr printed.",
            {"WWW-Authenticate": "Bearer"},
        )

    def _granted_by_token(self, request: HTTPConnection) -> Permission:
        scheme, _, bearer = _header(request.headers, "Authorization").partition(" ")
        given = request.query_params.get("token") or (bearer if scheme.lower() == "bearer" else "")
        for token, permission in self._tokens().items():
            if secrets.compare_digest(given.encode(errors="replace"), token.encode()):
                return permission
        return Permission(0)


def guarded(app: ASGIApp, needed: Permission) -> ASGIApp:
    """A route's application behind the access rules. What was granted is the request's `auth`."""

    async def admit(scope: Scope, receive: Receive, send: Send) -> None:
        scope["auth"] = scope["app"].state.access.admit(HTTPConnection(scope), needed)
        await app(scope, receive, send)

    return admit


def requires(needed: Permission) -> Middleware:
    return Middleware(guarded, needed)


def _from_another_site(headers: Headers) -> bool:
    """Browsers say where a request comes from; other programs say nothing."""
    host = _header(headers, "Host").lower()
    if "Origin" in headers:
        return _header(headers, "Origin").lower() not in (f"http://{host}", f"https://{host}")
    return _header(headers, "Sec-Fetch-Site") in ("cross-site", "same-site")


def _header(headers: Headers, name: str) -> str:
    """A repeated header is joined, and then matches nothing."""
    return ", ".join(headers.getlist(name))
