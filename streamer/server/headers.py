"""Middleware for every request: the Host check, and the security headers of the response."""

from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from streamer.server.access import Access

_DEFAULTS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; media-src 'self' blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
REPORT_HEADERS = {"Content-Security-Policy": "frame-ancestors 'self'"}
"""A report has inline scripts, and states the rest of its policy itself."""
_UNKNOWN_HOST = (
    "This server is not known by that name. Use the link that srr printed, or add the name to "
    "server.hostnames in the settings.\n"
)


class SecurityMiddleware:
    """Refuses an unknown Host, and adds the default headers that a response lacks."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        asked = Headers(scope=scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _DEFAULTS.items():
                    headers.setdefault(name, value)
                if origin := self._access.guest_origin(asked):
                    headers["Access-Control-Allow-Origin"] = origin
            await send(message)

        app = self._app
        if not self._access.knows_host(asked):
            app = PlainTextResponse(_UNKNOWN_HOST, HTTPStatus.FORBIDDEN)
        await app(scope, receive, send_with_headers if scope["type"] == "http" else send)
