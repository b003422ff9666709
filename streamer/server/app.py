"""The Starlette application: the given routes, the static files, and refusals as plain text."""

from collections.abc import Sequence
from http import HTTPStatus

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import Receive, Scope, Send

import dashboard
from srr.errors import SrrError
from streamer.server import limits
from streamer.server.access import Access
from streamer.server.headers import SecurityMiddleware
from streamer.server.messages import schema


def create_app(routes: Sequence[BaseRoute], access: Access, server: object) -> Starlette:
    """Routes find the access rules and the server in the application's `state`."""
    app = Starlette(
        routes=[*routes, Route("/schema.json", _schema), *map(_static_route, dashboard.files())],
        middleware=[Middleware(SecurityMiddleware, access)],
        exception_handlers=dict.fromkeys(
            (HTTPException, SrrError, OSError, ClientDisconnect), _refusal
        ),
        max_body_size=limits.MAX_BODY,
    )
    app.router.default = _not_found
    app.router.redirect_slashes = False
    app.state.access, app.state.server = access, server
    return app


async def _schema(request: Request) -> Response:
    return Response(schema(), media_type="application/json")


def _static_route(path: str) -> Route:
    """Each file has its own route, so no request's path is ever looked up on the disk."""

    async def serve(request: Request) -> Response:
        content, media_type = dashboard.files()[path]
        return Response(content, media_type=media_type)

    return Route(path, serve)


async def _not_found(scope: Scope, receive: Receive, send: Send) -> None:
    raise HTTPException(HTTPStatus.NOT_FOUND, "There is no such page.")


async def _refusal(request: HTTPConnection, error: Exception) -> Response:
    match error:
        case HTTPException():
            return PlainTextResponse(f"{error.detail}\n", error.status_code, error.headers)
        case OSError():
            message = f"srr could not use its disk: {error.strerror or error}.\n"
            return PlainTextResponse(message, HTTPStatus.INTERNAL_SERVER_ERROR)
    return PlainTextResponse(f"{error}\n", HTTPStatus.BAD_REQUEST)
