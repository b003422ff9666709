"""The server's own messages, and the JSON Schema of everything on the websocket."""

from datetime import datetime
from functools import cache
from typing import Literal

import msgspec

from srr.events import (
    End,
    Levels,
    Message,
    Mode,
    ModelInfo,
    Notice,
    Participant,
    Reference,
    Roles,
    Turn,
)
from srr.settings import AnalysisSettings
from streamer.meeting.commands import Command
from streamer.record.state import Phase
from streamer.settings import PageSettings

PROTOCOL = 1


class Hello(Message, kw_only=True):
    """The first message: the meeting as it stands, and its latest events."""

    protocol: int
    meeting: str
    title: str
    started: datetime
    mode: Mode
    participants: list[Participant]
    speaking: list[str]
    excluded: list[str]
    model: ModelInfo | None
    settings: AnalysisSettings
    page: PageSettings
    state: Phase
    speed: float | None
    duration: float | None
    audible: bool
    keeps_audio: bool
    can_control: bool
    last_seq: int
    history: list[Reference | Turn | Roles | Notice]


class Error(Message, kw_only=True):
    """A command was refused. Only its sender is told."""

    message: str


class Health(msgspec.Struct, kw_only=True):
    """The answer to GET /health. Times are seconds."""

    status: Literal["ok", "lagging", "disk_full"]
    state: Phase
    t: float
    lag: float
    lost_audio: float
    lost_audio_by_participant: dict[str, float]
    clients: int
    last_seq: int


Outgoing = Hello | Levels | Reference | Turn | Roles | Notice | End | Error


@cache
def schema() -> bytes:
    """It validates any message from the server; its $defs hold `Command` and `Health` too."""
    (outgoing, command, _), parts = msgspec.json.schema_components([Outgoing, Command, Health])
    whole = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"srr websocket protocol {PROTOCOL}",
        **outgoing,
        "$defs": {**parts, "Command": command},
    }
    return msgspec.json.format(msgspec.json.encode(whole))
