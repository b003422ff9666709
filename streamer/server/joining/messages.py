"""What microphones and the host's join panel are sent, and what they send."""

from msgspec import Struct

from srr.events import PersonRole
from streamer.record.state import Phase
from streamer.server.joining.microphones import MicrophoneState


class Invitation(Struct, kw_only=True):
    """What someone is told before agreeing to join."""

    title: str
    open: bool
    keeps_audio: bool
    roles: bool


class Welcome(Struct, kw_only=True, tag_field="type", tag="welcome"):
    """The answer to joining. With the key, a microphone returns as the same person."""

    participant: str
    name: str
    key: str
    stream: int


class OwnView(Struct, kw_only=True):
    """All that a microphone may see: the meeting's state, and its own person."""

    participant: str
    name: str
    title: str
    t: float
    state: Phase
    microphone: MicrophoneState
    excluded: bool
    keeps_audio: bool
    speaking: bool
    estimate: PersonRole | None
    report: bool


class Joined(Struct, kw_only=True):
    """One microphone in the join panel."""

    participant: str
    name: str
    microphone: MicrophoneState


class JoinPanel(Struct, kw_only=True):
    """What the host sees of joining."""

    link: str
    other_links: list[str]
    qr: str
    """The link as a QR code, in a data URL."""
    self_signed: bool
    open: bool
    microphones: list[Joined]


class Mute(Struct):
    """The body of POST /me/mute."""

    muted: bool


class Door(Struct):
    """The body of POST /join/door."""

    open: bool


class Remove(Struct):
    """The body of POST /join/remove."""

    participant: str
