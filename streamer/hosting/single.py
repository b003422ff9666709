"""`srr demo`, `srr live` and `srr replay`: a server that lasts for one meeting."""

import asyncio
from contextlib import closing

from msgspec.structs import replace

from streamer.hosting import terminal
from streamer.hosting.session import Plan, open_session
from streamer.server.server import Server
from streamer.settings import Settings
from streamer.signals import call_on_signals
from streamer.sources.source import Source


def serve_meeting(plan: Plan, source: Source, settings: Settings) -> None:
    """Run the meeting until it is over or a signal comes, and close the source."""
    with closing(source), closing(Server(settings.server, terminal.origin_hint())) as server:
        asyncio.run(_serve(plan, source, replace(settings, server=server.settings), server))


async def _serve(plan: Plan, source: Source, settings: Settings, server: Server) -> None:
    stopping = asyncio.Event()
    call_on_signals(stopping.set)
    with open_session(plan, source, settings) as session:
        server.hub = session.hub
        async with server.running():
            terminal.say_links(server)
            session.introduce()
            terminal.say("Ctrl-C ends the meeting.")
            if settings.server.browser:
                terminal.open_browser(server.host_link())
            failure = await session.run(stopping)
            if plan.linger and not failure and not stopping.is_set():
                terminal.say("The meeting is over. The page stays up until Ctrl-C.")
                await stopping.wait()
    if failure:  # out here, so that what was recorded stays
        raise failure
