"""Hands the meeting's messages to every websocket, each at its own pace."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace
from websockets import CloseCode, ConnectionClosed
from websockets.asyncio.server import ServerConnection

from srr.errors import SrrError
from srr.events import End, Event, Levels
from streamer.meeting.commands import Command, Refused
from streamer.meeting.runner import Runner
from streamer.server import limits
from streamer.server.history import Cursor
from streamer.server.messages import PROTOCOL, Error, Hello
from streamer.server.query import Query
from streamer.settings import PageSettings

_encode = msgspec.json.encode
_decode_command = msgspec.json.Decoder(Command).decode


@dataclass(eq=False, slots=True)
class _Client:
    connection: ServerConnection
    types: frozenset[str]
    can_control: bool
    news: asyncio.Event = field(default_factory=asyncio.Event)
    levels: bytes | None = None
    """Only the latest wait: a slow client skips the others."""
    told_of_end: bool = False

    async def send(self, message: bytes) -> None:
        await self.connection.send(message, text=True)


class Hub:
    """It lives on the event loop. Nothing is queued for a client: each reads on in the record."""

    def __init__(self, runner: Runner, page: PageSettings) -> None:
        self.clients: set[_Client] = set()
        self._runner = runner
        self._meeting = runner.meeting
        self._page = page
        self._speaking: list[str] = []
        self._end: bytes | None = None

    def announce(self, events: Sequence[Event]) -> None:
        """These events are in the record now."""
        types = {event.__struct_config__.tag for event in events}
        if ended := isinstance(events[-1], End):
            self._end, self._speaking = _encode(events[-1]), []
        for client in self.clients:
            if ended or not client.types.isdisjoint(types):
                client.news.set()

    def show(self, levels: Levels) -> None:
        self._speaking = [person.participant for person in levels.people if person.speaking]
        message = _encode(levels)
        for client in self.clients:
            if "levels" in client.types:
                client.levels = message
                client.news.set()

    async def flush(self, seconds: float) -> None:
        """Give every client a moment to get the end."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not all(c.told_of_end for c in self.clients):
            await asyncio.sleep(0.01)

    async def attend(self, connection: ServerConnection, query: Query, can_control: bool) -> None:
        """Serve one websocket until it closes."""
        client = _Client(connection, query.types(), can_control)
        cursor = Cursor(self._meeting.journal, client.types, query.since())
        self.clients.add(client)
        try:
            await client.send(self._hello(client, cursor))
            async with asyncio.TaskGroup() as tasks:
                sending = tasks.create_task(self._send_news(client, cursor))
                await self._take_commands(client)
                sending.cancel()
        except* ConnectionClosed:
            connection.transport.abort()
        finally:
            self.clients.remove(client)

    async def _send_news(self, client: _Client, cursor: Cursor) -> None:
        while True:
            client.news.clear()
            while cursor.behind:
                for line in cursor.advance():
                    await client.send(line)
                if cursor.behind:
                    await asyncio.sleep(0)  # let others have their turn
            if self._end:
                await client.send(self._end)
                client.told_of_end = True
                return
            if levels := client.levels:
                client.levels = None
                await client.send(levels)
            await client.news.wait()

    async def _take_commands(self, client: _Client) -> None:
        allowance, last = float(limits.COMMAND_BURST), time.monotonic()
        async for message in client.connection:
            now = time.monotonic()
            earned = (now - last) * limits.COMMANDS_A_SECOND
            allowance, last = min(allowance + earned, limits.COMMAND_BURST) - 1, now
            if allowance < 0:
                reason = f"Send at most {limits.COMMANDS_A_SECOND} messages a second."
                with suppress(TimeoutError):  # its unread messages hide its answer from us
                    async with asyncio.timeout(1):
                        await client.connection.close(CloseCode.POLICY_VIOLATION, reason)
                client.connection.transport.abort()
                return
            try:
                await asyncio.wrap_future(self._runner.ask(_command(message, client)))
            except SrrError as refusal:
                now = self._meeting.analyser.elapsed
                await client.send(_encode(Error(t=now, message=str(refusal))))

    def _hello(self, client: _Client, cursor: Cursor) -> bytes:
        meeting, source = self._meeting, self._runner.source
        header, state = meeting.header, meeting.state
        hello = Hello(
            t=meeting.analyser.elapsed,
            protocol=PROTOCOL,
            meeting=header.meeting,
            title=header.title,
            started=state.began or header.started,
            mode=header.mode,
            participants=state.participants,
            speaking=self._speaking,
            excluded=sorted(state.excluded),
            model=header.model,
            settings=header.settings,
            page=replace(self._page, wall_roles=state.wall_roles),
            state=state.phase,
            speed=state.speed,
            duration=source.duration,
            audible=source.audible,
            keeps_audio=meeting.audio is not None,
            can_control=client.can_control,
            last_seq=meeting.journal.last_seq,
            history=[],
        )
        if hello.model and len(_encode(hello.model)) > limits.MAX_MESSAGE // 4:
            hello.model = replace(hello.model, meetings=[])
        history = cursor.history(limits.MAX_MESSAGE - len(_encode(hello)))
        return _encode(replace(hello, history=[*map(msgspec.Raw, history)]))


def _command(message: str | bytes, client: _Client) -> Command:
    if not client.can_control:
        raise Refused("This link lets you watch. Only the host's link controls the meeting.")
    try:
        command: Command = _decode_command(message)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise Refused(f"This is not a command: {error}. See /schema.json.") from None
    return command
