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
    Prompt,
    Reference,
    Roles,
    Turn,
)
from srr.settings import AnalysisSettings
from streamer.meeting.commands import Command
from streamer.record.state import Phase
from streamer.settings import PageSettings

PROTOCOL = 1
OPTIONAL_TYPES = ("levels", "reference", "turn", "roles", "notice", "prompt")
"""The messages that a client chooses among with `?types=`."""
ALWAYS_SENT = ("hello", "end", "outcome", "error")

Reason = Literal["host", "signal", "input", "failure"]
REASONS: dict[Reason, str] = {
    "host": "The host ended the meeting.",
    "signal": "srr was stopped on the host's computer.",
    "input": "The recording or stream came to its end.",
    "failure": "The meeting ended because something went wrong.",
}


class Hello(Message, kw_only=True):
    """The first message: the meeting as it stands, and its latest events."""

    protocol: int
    meeting: str
    title: str
    started: datetime
    dated: bool = False
    mode: Mode
    participants: list[Participant]
    levels: Levels | None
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
    joining: bool
    """Whether microphones can join over the network."""
    room: bool
    """Whether the server is `srr room`, which has a home page."""
    last_seq: int
    history: list[Reference | Turn | Roles | Notice | Prompt]


class Outcome(Message, kw_only=True):
    """The last message: why the meeting ended, and whether its report was written."""

    reason: Reason
    message: str
    report: bool
    folder: str | None

    def public(self) -> Outcome:
        """Without the folder and the details of a failure, which are for the host."""
        return msgspec.structs.replace(self, message=REASONS[self.reason], folder=None)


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


Outgoing = Hello | Levels | Reference | Turn | Roles | Notice | Prompt | End | Outcome | Error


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
