"""Sends one meeting's messages to every websocket, each at its own pace, and takes commands."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from pathlib import Path

import msgspec
from starlette import status
from starlette.exceptions import HTTPException
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketDisconnected

from srr.errors import SrrError
from srr.events import End, Event, Levels, Participant, PersonRole, Roles
from streamer.meeting.commands import Command, Finish, Refused
from streamer.meeting.hosted import HostedMeeting
from streamer.record.folder import REPORT
from streamer.server import limits
from streamer.server.access import Permission
from streamer.server.hello import encode_hello
from streamer.server.history import Cursor
from streamer.server.joining.microphones import Microphone, Microphones
from streamer.server.messages import Error, Outcome
from streamer.settings import PageSettings

_encode = msgspec.json.encode
_decode_command = msgspec.json.Decoder(Command).decode


@dataclass(eq=False, slots=True)
class _Client:
    """One websocket on /ws."""

    socket: WebSocket
    types: frozenset[str]
    can_control: bool
    wake: asyncio.Event = field(default_factory=asyncio.Event)
    levels: bytes | None = None
    """The latest that it has not been sent: a slow client skips the others."""
    has_outcome: bool = False

    async def send(self, message: bytes) -> None:
        try:
            await self.socket.send_text(message.decode())
        except RuntimeError:  # the socket is closing already
            raise WebSocketDisconnect from None

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self.wake.clear()
            await self.wake.wait()


class Hub:
    """A meeting's subscribers. Nothing is queued for one: each reads on in the record.

    Make and use it on the event loop.
    """

    def __init__(
        self,
        meeting: HostedMeeting,
        page: PageSettings,
        microphones: Microphones | None = None,
        *,
        room: bool = False,
    ) -> None:
        self.meeting = meeting
        self.microphones = microphones
        self.estimates: dict[str, PersonRole] = {}
        """Each participant's part of the latest update."""
        self.clients: set[_Client] = set()
        self.ended_by_host = False
        self.outcome: Outcome | None = None
        """As the host is told it."""
        self.outlasts_meeting = room or meeting.header.mode != "live"
        """Whether the server stays up after the end, as it does for all but `srr live`."""
        self._hello = partial(encode_hello, meeting, page, joining=bool(microphones), room=room)
        self._end: bytes | None = None
        self._closed = False

    @property
    def is_deleted(self) -> bool:
        """Whether the meeting is over and its record has gone, so that none of it may be shown."""
        return bool(self.outcome) and not self.meeting.journal.path.exists()

    def conclude(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self._wake_all()

    def reported_folder(self) -> Path:
        """The meeting's folder, once its report is there."""
        folder = self.meeting.journal.path.parent
        if not (self.outcome and self.outcome.report and (folder / REPORT).is_file()):
            raise HTTPException(HTTPStatus.NOT_FOUND, "This meeting has no report.")
        return folder

    def person_of(self, microphone: Microphone) -> Participant:
        """The host may have renamed its person, or merged them with another."""
        roster = self.meeting.state.roster
        id = roster.merged.get(microphone.id, microphone.id)
        return next((p for p in roster.members if p.id == id), Participant(id, microphone.name))

    async def close(self) -> None:
        """Let clients take the last messages, and pages their reports; then close them."""
        await _wait_until(lambda: all(c.has_outcome for c in self.clients), limits.FAREWELL)
        if self.outcome and self.outcome.report:
            await _wait_until(self._reports_are_fetched, limits.REPORT_SECONDS)
        self.close_clients()

    def close_clients(self) -> None:
        self._closed = True
        self._wake_all()

    async def serve(self, socket: WebSocket, types: frozenset[str], since: int | None) -> None:
        """Serve one websocket until it closes."""
        client = _Client(socket, types, Permission.CONTROL in socket.auth)
        cursor = Cursor(self.meeting.journal, types, since)
        self.clients.add(client)
        try:
            await socket.accept()
            await client.send(self._hello(cursor, can_control=client.can_control))
            async with asyncio.TaskGroup() as tasks:
                sending = tasks.create_task(self._send_events(client, cursor))
                await self._take_commands(client)
                sending.cancel()
        except* WebSocketDisconnect, WebSocketDisconnected, OSError:
            pass
        finally:
            self.clients.remove(client)

    def announce(self, events: Sequence[Event]) -> None:
        """These events are in the record now."""
        types = {event.__struct_config__.tag for event in events}
        if ended := isinstance(events[-1], End):
            self._end = _encode(events[-1])
            if self.microphones:
                self.microphones.close()
        for event in events:
            if isinstance(event, Roles):
                self.estimates = {person.participant: person for person in event.people}
        for client in self.clients:
            if ended or not client.types.isdisjoint(types):
                client.wake.set()

    def show(self, levels: Levels) -> None:
        message = _encode(levels)
        for client in self.clients:
            if "levels" in client.types:
                client.levels = message
                client.wake.set()

    def _reports_are_fetched(self) -> bool:
        hosts = any(c.can_control and "hold" in c.socket.query_params for c in self.clients)
        phones = self.microphones and any(each.awaits_report for each in self.microphones.all)
        return not (hosts or phones)

    def _wake_all(self) -> None:
        for client in self.clients:
            client.wake.set()

    async def _send_events(self, client: _Client, cursor: Cursor) -> None:
        while True:
            client.wake.clear()
            while cursor.behind:
                for line in cursor.advance():
                    await client.send(line)
                if cursor.behind:
                    await asyncio.sleep(0)  # let others have their turn
            if self._end:
                break
            if levels := client.levels:
                client.levels = None
                await client.send(levels)
            await client.wake.wait()
        await client.send(self._end)
        await client.until(lambda: self.outcome)
        assert self.outcome
        await client.send(_encode(self.outcome if client.can_control else self.outcome.public()))
        client.has_outcome = True
        await client.until(lambda: self._closed)
        await client.socket.close(status.WS_1001_GOING_AWAY)

    async def _take_commands(self, client: _Client) -> None:
        rate = limits.RateLimit(limits.COMMANDS_A_SECOND, limits.COMMAND_BURST)
        while (message := await client.socket.receive())["type"] == "websocket.receive":
            data = message.get("bytes") or message.get("text", "").encode()
            if len(data) > limits.MAX_COMMAND:
                reason = f"Send at most {limits.MAX_COMMAND} bytes in a message."
                return await client.socket.close(status.WS_1009_MESSAGE_TOO_BIG, reason)
            if not rate.allows():
                reason = f"Send at most {limits.COMMANDS_A_SECOND} messages a second."
                return await client.socket.close(status.WS_1008_POLICY_VIOLATION, reason)
            try:
                command = _command(data, client)
                self.ended_by_host |= isinstance(command, Finish)
                await asyncio.wrap_future(self.meeting.ask(command))
            except SrrError as refusal:
                await client.send(_encode(Error(t=self.meeting.elapsed, message=str(refusal))))
        return None


async def _wait_until(condition: Callable[[], bool], seconds: float) -> None:
    """Wait for a condition, but for no longer than this."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not condition():
                await asyncio.sleep(0.01)


def _command(message: bytes, client: _Client) -> Command:
    if not client.can_control:
        raise Refused("This link lets you watch. Only the host's link controls the meeting.")
    try:
        command: Command = _decode_command(message)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise Refused(f"This is not a command: {error}. See /schema.json.") from None
    return command
