"""The microphones of one meeting: who may join or return, and what each may send."""

import asyncio
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
from starlette import status
from starlette.exceptions import HTTPException

from srr.errors import InputError
from srr.roster import letter
from srr.settings import MAX_PEOPLE, MAX_SPEAKERS
from streamer.blocks import Arrival, Departure
from streamer.outputs.files import replacing
from streamer.record.folder import MICROPHONES
from streamer.record.reading import read_record
from streamer.server import limits
from streamer.server.access import new_token
from streamer.server.joining.stream import Stream
from streamer.sources.network.jitter import HOLD
from streamer.sources.network.mixer import Connected, Packet, Suspended
from streamer.sources.network.source import NetworkSource
from streamer.sources.source import Source

type MicrophoneState = Literal["live", "silent", "muted", "left", "removed"]

REMOVED = "The host has removed you from this meeting."
OVER = "The meeting is over."
_PAGE_GONE = 3.0


class _Saved(msgspec.Struct):
    """What a resumed meeting needs, so that its links work and its door stays as it was."""

    token: str
    open: bool
    keys: dict[str, str]
    muted: list[str]
    removed: list[str]


@dataclass(eq=False, slots=True)
class Microphone:
    """One person's place in the meeting, through all their connections."""

    channel: int
    name: str
    key: str = field(default_factory=new_token)
    muted: bool = False
    left: bool = False
    removed: bool = False
    stream: Stream | None = None
    last_packet: float = -np.inf
    last_poll: float = -np.inf
    report: asyncio.Task[str] | None = None
    has_report: bool = False
    rate_limit: limits.RateLimit = field(
        default_factory=lambda: limits.RateLimit(limits.PACKETS_A_SECOND, limits.PACKET_BURST)
    )

    @property
    def id(self) -> str:
        return letter(self.channel)

    @property
    def awaits_report(self) -> bool:
        """Whether its page is open, and has yet to fetch its person's report."""
        return not self.has_report and time.monotonic() - self.last_poll < _PAGE_GONE

    @property
    def state(self) -> MicrophoneState:
        if self.left:
            return "removed" if self.removed else "left"
        if self.muted:
            return "muted"
        return "live" if time.monotonic() - self.last_packet < HOLD else "silent"


class Microphones:
    """Admits microphones, and feeds their audio to `source`. Use it on the event loop."""

    def __init__(self, wired: Source | None, resumed: Path | None = None) -> None:
        self.token, self.open, self.over = new_token(), True, False
        self.folder: Path | None = None
        self.all: list[Microphone] = []
        self._wired = wired.channels if wired else 0
        self._streams = 0
        joined = []
        if resumed and (resumed / MICROPHONES).exists():
            saved, roster = _read(resumed / MICROPHONES), read_record(resumed).roster
            self.token, self.open = saved.token, saved.open
            joined = [person for person in roster.members if person.id in saved.keys]
            for person in joined:
                microphone = Microphone(roster.speakers.index(person.id), person.name)
                microphone.key, microphone.muted = saved.keys[person.id], person.id in saved.muted
                microphone.removed = person.id in saved.removed
                microphone.left = microphone.removed or person.id in roster.departed
                self.all.append(microphone)
        self.source = NetworkSource(wired, joined)

    def keep_in(self, folder: Path) -> None:
        """Save the keys in the meeting's folder, from now on."""
        self.folder = folder
        self._save()

    def find(self, key: str) -> Microphone:
        for microphone in self.all:
            if secrets.compare_digest(key.encode(errors="replace"), microphone.key.encode()):
                return microphone
        raise HTTPException(HTTPStatus.NOT_FOUND, "This key is not of this meeting. Join afresh.")

    def join(self, name: str) -> Microphone:
        self._check_room()
        limits.check(self._wired + len(self.all), MAX_SPEAKERS, "arrivals in one meeting")
        self.all.append(microphone := Microphone(self._wired + len(self.all), name))
        self._save()
        self.source.receive(Arrival(microphone.channel, name))
        return microphone

    def connect(self, microphone: Microphone, rate: int) -> Stream:
        """Begin a stream in place of any earlier one. Someone who had left comes back."""
        self.check_welcome(microphone)
        if not microphone.rate_limit.allows(limits.PACKETS_A_SECOND):
            raise HTTPException(HTTPStatus.TOO_MANY_REQUESTS, "Connect at most once a second.")
        if microphone.left:
            self._check_room()
            microphone.left = False
            self.source.receive(Arrival(microphone.channel, microphone.name))
        self.disconnect(microphone, "You have joined again elsewhere.")
        self._streams += 1
        microphone.stream = Stream(self._streams, rate, microphone.rate_limit)
        self.source.receive(Connected(microphone.channel, rate))
        return microphone.stream

    def feed(self, microphone: Microphone, stream: Stream, packet: bytes) -> None:
        index, samples = stream.decode(packet)
        if len(samples) and stream is microphone.stream and not microphone.muted:
            microphone.last_packet = time.monotonic()
            self.source.receive(Packet(microphone.channel, index, samples))

    def disconnect(
        self, microphone: Microphone, reason: str = "", code: int = status.WS_1008_POLICY_VIOLATION
    ) -> None:
        """End the stream. The person stays in the meeting, and is not heard."""
        if microphone.stream:
            microphone.stream.end(code, reason)
            microphone.stream, microphone.last_packet = None, -np.inf
            self.source.receive(Suspended(microphone.channel))

    def mute(self, microphone: Microphone, muted: bool) -> None:
        if muted != microphone.muted:
            microphone.muted = muted
            self.source.receive(Suspended(microphone.channel))
            self._save()

    def leave(self, microphone: Microphone) -> None:
        self.disconnect(microphone, "You have left.", status.WS_1000_NORMAL_CLOSURE)
        if not microphone.left:
            microphone.left = True
            self.source.receive(Departure(microphone.channel))

    def remove(self, microphone: Microphone) -> None:
        microphone.removed = True
        self.disconnect(microphone, REMOVED)
        self.leave(microphone)
        self._save()

    def set_door(self, open: bool) -> None:
        self.open = open
        self._save()

    def close(self) -> None:
        self.over = True
        for microphone in self.all:
            self.disconnect(microphone, OVER, status.WS_1000_NORMAL_CLOSURE)

    def check_welcome(self, microphone: Microphone | None = None) -> None:
        if self.over:
            raise HTTPException(HTTPStatus.GONE, OVER)
        if microphone and microphone.removed:
            raise HTTPException(HTTPStatus.FORBIDDEN, REMOVED)

    def _check_room(self) -> None:
        self.check_welcome()
        if not self.open:
            raise HTTPException(HTTPStatus.FORBIDDEN, "The host has closed this meeting's door.")
        here = self._wired + sum(not microphone.left for microphone in self.all)
        limits.check(here, MAX_PEOPLE, "people")

    def _save(self) -> None:
        if not self.folder or self.over:
            return
        saved = _Saved(
            token=self.token,
            open=self.open,
            keys={each.id: each.key for each in self.all},
            muted=[each.id for each in self.all if each.muted],
            removed=[each.id for each in self.all if each.removed],
        )
        # A full disk must not stop the meeting, and its record warns of one.
        with suppress(OSError), replacing(self.folder / MICROPHONES) as file:
            file.write(msgspec.json.encode(saved).decode())


def _read(path: Path) -> _Saved:
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Saved)
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is damaged ({error}). Start a new meeting.") from None
