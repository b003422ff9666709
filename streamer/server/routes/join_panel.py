"""The routes of the host's join panel."""

from functools import lru_cache
from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from streamer.server import query
from streamer.server.access import Permission, requires
from streamer.server.current import current_hub, current_microphones
from streamer.server.joining.messages import Door, Joined, JoinPanel, Remove


def routes() -> list[BaseRoute]:
    control = [requires(Permission.CONTROL)]
    return [
        Route("/join", _panel, middleware=control),
        Route("/join/door", _door, methods=["POST"], middleware=control),
        Route("/join/remove", _remove, methods=["POST"], middleware=control),
    ]


async def _panel(request: Request) -> Response:
    hub, microphones = current_hub(request), current_microphones(request)
    port = request.app.state.server.join_port
    link, *others = port.links(microphones.token)
    panel = JoinPanel(
        link=link,
        other_links=others,
        qr=_qr_code(link),
        self_signed=port.self_signed,
        open=microphones.open,
        microphones=[
            Joined(participant=each.id, name=hub.person_of(each).name, microphone=each.state)
            for each in microphones.all
        ],
    )
    return query.json_response(panel)


async def _door(request: Request) -> Response:
    asked = await query.body(request, Door)
    current_microphones(request).set_door(asked.open)
    return Response(status_code=HTTPStatus.NO_CONTENT)


async def _remove(request: Request) -> Response:
    asked, microphones = await query.body(request, Remove), current_microphones(request)
    for microphone in microphones.all:
        if microphone.id == asked.participant:
            microphones.remove(microphone)
            return Response(status_code=HTTPStatus.NO_CONTENT)
    raise HTTPException(HTTPStatus.NOT_FOUND, "Nobody with that id has joined over the network.")


@lru_cache(maxsize=1)
def _qr_code(link: str) -> str:
    import segno

    return str(segno.make_qr(link).svg_data_uri(scale=6, light="white"))
