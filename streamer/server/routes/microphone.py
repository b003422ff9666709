"""The routes on which a microphone joins and sends audio: a websocket, or plain requests."""

import asyncio
from contextlib import suppress
from http import HTTPStatus

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from streamer.server import limits, query
from streamer.server.access import Permission, requires
from streamer.server.current import current_microphones
from streamer.server.joining.messages import Welcome
from streamer.server.joining.microphones import Microphone, Microphones
from streamer.server.joining.stream import BadPacket, Stream
from streamer.settings import MAX_NAME
from streamer.text import printable


def routes() -> list[BaseRoute]:
    join = [requires(Permission.JOIN)]
    return [
        WebSocketRoute("/mic", _over_websocket, middleware=join),
        Route("/mic", _join_by_request, methods=["POST"], middleware=join),
        Route("/mic/audio", _packet_by_request, methods=["POST"], middleware=join),
    ]


async def _over_websocket(socket: WebSocket) -> None:
    microphones = current_microphones(socket)
    microphone, stream = _connect(microphones, socket)

    async def receive_packets() -> None:
        try:
            while (message := await socket.receive())["type"] == "websocket.receive":
                microphones.feed(microphone, stream, message.get("bytes") or b"")
        except BadPacket as refusal:
            if microphone.stream is stream:
                microphones.disconnect(microphone, str(refusal), refusal.code)

    # Starlette and uvicorn raise each of these for a socket that has closed meanwhile.
    with suppress(WebSocketDisconnect, OSError, RuntimeError):
        try:
            await socket.accept()
            await socket.send_text(msgspec.json.encode(_welcome(microphone, stream)).decode())
            receiving = asyncio.create_task(receive_packets())
            stream.ended.add_done_callback(lambda _: receiving.cancel())
            await asyncio.wait([receiving])
            if stream.ended.done():
                await socket.close(*stream.ended.result())
        finally:
            if microphone.stream is stream:
                microphones.disconnect(microphone)


async def _join_by_request(request: Request) -> Response:
    return query.json_response(_welcome(*_connect(current_microphones(request), request)))


async def _packet_by_request(request: Request) -> Response:
    microphones = current_microphones(request)
    microphone = microphones.find(request.query_params.get("key", ""))
    packet = await request.body()
    microphones.check_welcome(microphone)
    stream = microphone.stream
    if not stream or request.query_params.get("stream") != str(stream.number):
        raise HTTPException(HTTPStatus.CONFLICT, "This stream has ended. Join again with your key.")
    microphones.feed(microphone, stream, packet)
    return Response(status_code=HTTPStatus.NO_CONTENT)


def _connect(microphones: Microphones, request: HTTPConnection) -> tuple[Microphone, Stream]:
    rate = round(query.number(request, "rate", limits.MIN_MIC_RATE, limits.MAX_MIC_RATE))
    key = request.query_params.get("key")
    microphone = microphones.find(key) if key else microphones.join(_name(request))
    return microphone, microphones.connect(microphone, rate)


def _name(request: HTTPConnection) -> str:
    name = " ".join(printable(request.query_params.get("name", "")).split())
    if not 0 < len(name) <= MAX_NAME:
        raise HTTPException(HTTPStatus.BAD_REQUEST, f"Give a name of 1 to {MAX_NAME} characters.")
    return name


def _welcome(microphone: Microphone, stream: Stream) -> Welcome:
    return Welcome(
        participant=microphone.id, name=microphone.name, key=microphone.key, stream=stream.number
    )
