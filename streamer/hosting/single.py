"""`srr demo`, `srr live` and `srr replay`: a server that lasts for one meeting."""

import asyncio
from contextlib import closing

from msgspec.structs import replace

from streamer.hosting import terminal
from streamer.hosting.session import Plan, open_session
from streamer.server.joining.microphones import Microphones
from streamer.server.server import Server
from streamer.settings import Settings
from streamer.signals import call_on_signals
from streamer.sources.source import Source


def serve_meeting(
    plan: Plan, source: Source, settings: Settings, microphones: Microphones | None = None
) -> None:
    """Run the meeting until it is over or a signal comes, and close the source."""
    with closing(source), closing(Server(settings.server, terminal.origin_hint())) as server:
        if microphones:
            server.open_join_port()
        settings = replace(settings, server=server.settings)
        asyncio.run(_serve(server, plan, source, settings, microphones))


async def _serve(
    server: Server, plan: Plan, source: Source, settings: Settings, microphones: Microphones | None
) -> None:
    stopping = asyncio.Event()
    call_on_signals(stopping.set)
    with open_session(plan, source, settings, microphones) as session:
        async with server.running():
            await server.show(session.hub)
            terminal.say_links(server)
            terminal.say_join_link(server)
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
