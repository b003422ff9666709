"""Builds a client's first message."""

import msgspec
from msgspec.structs import replace

from streamer.meeting.hosted import HostedMeeting
from streamer.server import limits
from streamer.server.history import Cursor
from streamer.server.messages import PROTOCOL, Hello
from streamer.settings import PageSettings

_encode = msgspec.json.encode


def encode_hello(
    meeting: HostedMeeting,
    page: PageSettings,
    cursor: Cursor,
    *,
    can_control: bool,
    joining: bool,
    room: bool,
) -> bytes:
    """With as much history from the cursor as fits in one message."""
    header, state = meeting.header, meeting.state
    levels = None if state.ended else meeting.levels
    hello = Hello(
        t=meeting.elapsed,
        protocol=PROTOCOL,
        meeting=header.meeting,
        title=header.title,
        started=state.began or header.started,
        dated=header.dated,
        mode=header.mode,
        participants=state.participants,
        levels=levels,
        speaking=[p.participant for p in levels.people if p.speaking] if levels else [],
        excluded=sorted(state.excluded),
        model=header.model,
        settings=header.settings,
        page=replace(page, wall_roles=state.wall_roles),
        state=state.phase,
        speed=state.speed,
        duration=meeting.duration,
        audible=meeting.audible,
        keeps_audio=meeting.keeps_audio,
        can_control=can_control,
        joining=joining,
        room=room,
        last_seq=meeting.journal.last_seq,
        history=[],
    )
    if hello.model and len(_encode(hello.model)) > limits.MAX_MESSAGE // 4:
        hello.model = replace(hello.model, meetings=[])
    history = cursor.history(limits.MAX_MESSAGE - len(_encode(hello)))
    return _encode(replace(hello, history=[*map(msgspec.Raw, history)]))
