"""Reads and checks a request's query and JSON body, and writes JSON responses."""

from http import HTTPStatus

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response

from streamer.server.messages import ALWAYS_SENT, OPTIONAL_TYPES


def number(
    request: HTTPConnection, name: str, low: float, high: float, default: float | None = None
) -> float:
    """A query parameter within a range. With no default, it is required."""
    try:
        if low <= (value := float(request.query_params.get(name) or str(default))) <= high:
            return value
    except ValueError:
        pass
    raise HTTPException(HTTPStatus.BAD_REQUEST, f"{name} must be a number from {low} to {high}.")


def since(request: HTTPConnection) -> int | None:
    return int(number(request, "since", -1, 10**15)) if request.query_params.get("since") else None


def types(request: HTTPConnection) -> frozenset[str]:
    listed = " ".join(request.query_params.getlist("types")).strip()
    asked = frozenset(listed.lower().replace(",", " ").split() if listed else OPTIONAL_TYPES)
    if not asked.issubset(OPTIONAL_TYPES + ALWAYS_SENT):
        message = f"types must be among {', '.join(OPTIONAL_TYPES)}."
        raise HTTPException(HTTPStatus.BAD_REQUEST, message)
    return asked.difference(ALWAYS_SENT)


async def body[T](request: Request, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(await request.body() or b"{}", type=shape)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise HTTPException(HTTPStatus.BAD_REQUEST, f"The request is wrong: {error}.") from None


def json_response(content: object) -> Response:
    return Response(msgspec.json.encode(content), media_type="application/json")
