"""The routes of each person's own view. A key gives its owner's figures, and nobody else's."""

import asyncio
import time
from http import HTTPStatus
from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route

from streamer.outputs.personal import render_personal
from streamer.record.reading import read_record
from streamer.server import query
from streamer.server.access import Permission, requires
from streamer.server.current import current_hub, current_microphones
from streamer.server.headers import REPORT_HEADERS
from streamer.server.joining.messages import Invitation, Mute, OwnView
from streamer.server.joining.microphones import Microphone


def routes() -> list[BaseRoute]:
    join = [requires(Permission.JOIN)]
    return [
        Route("/invitation", _invitation, middleware=join),
        Route("/me", _own_view, middleware=join),
        Route("/me/mute", _mute, methods=["POST"], middleware=join),
        Route("/me/leave", _leave, methods=["POST"], middleware=join),
        Route("/me/report.html", _own_report, middleware=join),
    ]


def _own(request: Request) -> Microphone:
    return current_microphones(request).find(request.query_params.get("key", ""))


async def _invitation(request: Request) -> Response:
    meeting, microphones = current_hub(request).meeting, current_microphones(request)
    microphones.check_welcome()
    invitation = Invitation(
        title=meeting.header.title,
        open=microphones.open,
        keeps_audio=meeting.keeps_audio,
        roles=meeting.header.model is not None,
    )
    return query.json_response(invitation)


async def _own_view(request: Request) -> Response:
    hub, microphone = current_hub(request), _own(request)
    meeting, person = hub.meeting, hub.person_of(microphone)
    microphone.last_poll = time.monotonic()
    levels = meeting.levels.people if meeting.levels and not meeting.state.ended else []
    view = OwnView(
        participant=person.id,
        name=person.name,
        title=meeting.header.title,
        t=meeting.elapsed,
        state=meeting.state.phase,
        microphone=microphone.state,
        excluded=person.id in meeting.state.excluded,
        keeps_audio=meeting.keeps_audio,
        speaking=any(level.speaking for level in levels if level.participant == person.id),
        estimate=hub.estimates.get(person.id),
        report=bool(hub.outcome and hub.outcome.report),
    )
    return query.json_response(view)


async def _mute(request: Request) -> Response:
    asked = await query.body(request, Mute)
    current_microphones(request).mute(_own(request), asked.muted)
    return Response(status_code=HTTPStatus.NO_CONTENT)


async def _leave(request: Request) -> Response:
    current_microphones(request).leave(_own(request))
    return Response(status_code=HTTPStatus.NO_CONTENT)


async def _own_report(request: Request) -> Response:
    """It is rendered once, however often it is asked for."""
    hub, microphone = current_hub(request), _own(request)
    folder, id = hub.reported_folder(), hub.person_of(microphone).id
    if not microphone.report:
        microphone.report = asyncio.create_task(asyncio.to_thread(_render, folder, id))
    report = await microphone.report
    microphone.has_report = True
    return HTMLResponse(report, headers=REPORT_HEADERS)


def _render(folder: Path, id: str) -> str:
    return "".join(render_personal([(read_record(folder), id)]))
