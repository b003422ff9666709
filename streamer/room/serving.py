"""Runs the room until a signal comes."""

import asyncio
from contextlib import closing

from msgspec.structs import replace
from starlette.routing import Route

from streamer.hosting import terminal
from streamer.record.folder import meetings_folder
from streamer.room import past
from streamer.room.meetings import Meetings
from streamer.room.sound_check import SoundCheck
from streamer.room.uploads import Uploads
from streamer.server.access import Permission, guarded, new_token
from streamer.server.server import Server
from streamer.settings import Settings
from streamer.signals import call_on_signals

HOME = "/home/"


def serve_room(settings: Settings) -> None:
    """Even on loopback it needs a token, since it gives every past meeting."""
    own = replace(settings.server, control_token=settings.server.control_token or new_token())
    with closing(Server(own, terminal.origin_hint())) as server:
        asyncio.run(_serve(server, settings))


async def _serve(server: Server, settings: Settings) -> None:
    stopping = asyncio.Event()
    call_on_signals(stopping.set)
    folder = meetings_folder().resolve()
    folder.mkdir(parents=True, exist_ok=True)
    check, uploads = SoundCheck(), Uploads(settings)
    meetings = Meetings(server, settings, folder, check, stopping)
    routes = [*meetings.routes, *check.routes, *uploads.routes]
    routes += past.routes(folder, meetings.in_use)
    async with server.running([_for_the_host(route) for route in routes]):
        terminal.say_links(server, HOME)
        terminal.say(f"Meetings are kept in {folder}\nCtrl-C ends any meeting, and stops srr.")
        if settings.server.browser:
            terminal.open_browser(server.host_link(HOME))
        await stopping.wait()
        async with check.devices:  # a meeting may be opening
            await asyncio.gather(meetings.finished(), check.stop(), uploads.close())


def _for_the_host(route: Route) -> Route:
    route.app = guarded(route.app, Permission.CONTROL)
    return route
