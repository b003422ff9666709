"""The home page's list of inputs and its sound check, as `srr devices --check` has them."""

import asyncio
import math
from http import HTTPStatus

from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from streamer.capture.check import Voice, channel_states, find_voice
from streamer.capture.inputs import find, require_any
from streamer.capture.monitor import Monitor, Reading, worth_hearing
from streamer.capture.stream import list_inputs
from streamer.server import query

_FORGOTTEN_SECONDS = 30
"""The microphones are closed when no page has looked at them for so long."""


class Chosen(Struct):
    """The inputs to check, by name. With none, all that people could be wearing."""

    device: list[str] = []


class SoundCheck:
    """The inputs that are open for checking, and the routes that read them."""

    def __init__(self) -> None:
        self.devices = asyncio.Lock()
        """Held while inputs are being opened, here or for a meeting."""
        self._monitor: Monitor | None = None
        self._before_take: Reading | None = None
        self._voice: Voice | None = None
        self._timer: asyncio.Task[None] | None = None
        self.routes = [
            Route("/room/devices", self._list_devices),
            Route("/room/check", self._meters),
            Route("/room/check", self._open, methods=["POST"]),
            Route("/room/check", self._close, methods=["DELETE"]),
            Route("/room/check/listen", self._listen, methods=["POST"]),
        ]

    async def stop(self) -> None:
        monitor, self._monitor, self._before_take, self._voice = self._monitor, None, None, None
        if monitor:
            await asyncio.to_thread(monitor.close)

    async def _list_devices(self, request: Request) -> Response:
        inputs = await asyncio.to_thread(list_inputs)
        return query.json_response(
            [{"label": i.label, "channels": i.channels, "default": i.is_default} for i in inputs]
        )

    async def _open(self, request: Request) -> Response:
        chosen = await query.body(request, Chosen)
        async with self.devices:
            hub = request.app.state.server.hub
            if hub and not hub.meeting.state.ended:
                raise HTTPException(HTTPStatus.CONFLICT, "A meeting is under way. End it first.")
            await self.stop()
            self._monitor = monitor = await asyncio.to_thread(_monitor, chosen.device)
            await asyncio.to_thread(monitor.next)
        return await self._meters(request)

    async def _close(self, request: Request) -> Response:
        await self.stop()
        return Response(status_code=HTTPStatus.NO_CONTENT)

    async def _listen(self, request: Request) -> Response:
        self._before_take, self._voice = self._watched().readings()[-1], None
        return Response(status_code=HTTPStatus.NO_CONTENT)

    async def _meters(self, request: Request) -> Response:
        monitor = self._watched()
        readings = monitor.readings()
        if self._before_take and not self._voice:
            first = next((i for i, r in enumerate(readings) if r is self._before_take), 0)
            self._voice = find_voice(readings[first:], readings)
        channels = [
            {"device": seat.stream.input.label, "channel": seat.channel}
            | {"level": round(level, 1) if math.isfinite(level) else None, "fault": fault}
            for seat, (level, fault) in zip(monitor.seats, channel_states(readings), strict=True)
        ]
        voice = self._voice and {
            "index": self._voice.channel,
            "faint": self._voice.is_faint,
            "clipping": self._voice.clipping,
            "copies": self._voice.copies,
        }
        problems = monitor.problems[-5:]
        return query.json_response({"channels": channels, "problems": problems, "voice": voice})

    def _watched(self) -> Monitor:
        if not (self._monitor and self._monitor.readings()):
            raise HTTPException(HTTPStatus.NOT_FOUND, "No sound check is running. Start one.")
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.create_task(self._stop_when_forgotten())
        return self._monitor

    async def _stop_when_forgotten(self) -> None:
        await asyncio.sleep(_FORGOTTEN_SECONDS)
        await self.stop()


def _monitor(names: list[str]) -> Monitor:
    inputs = require_any(list_inputs())
    chosen = list(dict.fromkeys(find(inputs, name) for name in names))
    return Monitor(chosen or worth_hearing(inputs))
