"""Finds, for a request, the meeting that its server is showing."""

from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from streamer.server.hub import Hub
from streamer.server.joining.microphones import Microphones


def current_hub(request: HTTPConnection) -> Hub:
    hub: Hub | None = request.app.state.server.hub
    if not hub or hub.is_deleted:
        raise HTTPException(HTTPStatus.NOT_FOUND, "No meeting is running.")
    return hub


def current_microphones(request: HTTPConnection) -> Microphones:
    if not (microphones := current_hub(request).microphones):
        message = "Microphones cannot join this meeting. Start it with --join."
        raise HTTPException(HTTPStatus.NOT_FOUND, message)
    return microphones
