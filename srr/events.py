"""The events: the analysis's only output, the record on disk and the stream that clients get.

Times are seconds into the meeting. `seq` rises through a record, and is absent until an event is
recorded.
"""

from datetime import datetime
from typing import Literal, get_args

from msgspec import Struct

from srr.settings import AnalysisSettings

RECORD_FORMAT = 1
OTHER_VOICES = "other"
"""The participant id of speech that belongs to no microphone's wearer. It never has a role."""

Role = Literal["protagonist", "supporter", "neutral", "gatekeeper"]
ROLES: tuple[Role, ...] = get_args(Role)
Status = Literal["ok", "unheard", "excluded", "absent", "off"]
Mode = Literal["live", "replay", "simulated"]

NoticeCode = Literal[
    # The named participants' microphones are in this state from now on.
    "heard",
    "clipping",
    "unheard",
    "duplicated",
    "noisy",
    "excluded",
    # What the sound check has found of the named participants.
    "checked",
    "faint",
    "hiss",
    # The roster has changed.
    "joined",
    "left",
    "merged",
    # Why audio is missing, and what to do about it.
    "dead",
    "lost_audio",
    "device_lost",
    "device_back",
    # What the host did.
    "started",
    "paused",
    "resumed",
    "renamed",
    "speed",
    "wall_roles",
    # About the record, the source and the model.
    "continued",
    "disk_full",
    "source",
    "trained_on",
    "formal_roles",
    "model_failed",
]


class Participant(Struct, frozen=True, omit_defaults=True):
    """A person: `id` is fixed, `name` is for display."""

    id: str
    name: str
    formal_role: str | None = None
    identity: str | None = None
    """Who they are across meetings, where a corpus says so."""
    shared: bool = False
    """They share a microphone, and are told from the others by voice."""


class ModelInfo(Struct, frozen=True, kw_only=True):
    """What a model is, and what it was trained on."""

    name: str
    kind: str
    labels: str
    """The label set, in words."""
    cues: list[str]
    """What it listens to, in words: "turn timing", "speech rate"."""
    trained_on: str
    """What it was and was not trained on, in a sentence or two."""
    meetings: list[str]
    describes: Literal["now", "middle"]
    """The part of its window that an estimate is about."""


class Track(Struct, frozen=True):
    """An audio file of the meeting: absolute, or relative to the meeting's folder."""

    path: str
    start: float = 0.0
    drift: float = 0.0
    """The seconds that the file holds for each second of the meeting, less one."""
    channels: tuple[int, ...] = ()
    """Those in use, from 0. Empty if all are."""


class Label(Struct, frozen=True):
    """A role that people gave to a stretch of the meeting. It may be "attacker"."""

    participant: str
    start: float
    end: float
    role: str


class Talk(Struct, frozen=True, kw_only=True):
    """How someone has talked. Shares are of everyone's speech; durations are seconds."""

    share: float
    """In the window."""
    share_overall: float
    seconds: float
    silent_for: float
    """Time that they were listened to since they last spoke, or since the start."""
    monologue: float
    """How long they have held the floor by now; 0 unless they hold it."""
    longest_monologue: float
    overlaps: int
    """Turns that they started while someone else spoke."""
    pitch: float | None
    """This and the next two: the window against their own usual, in standard deviations."""
    loudness: float | None
    pace: float | None


class PersonRole(Struct, frozen=True, kw_only=True):
    """One person in an update. `role` and `p` are null unless `status` is "ok"."""

    participant: str
    status: Status
    role: Role | None
    p: dict[Role, float] | None
    evidence: list[str]
    talk: Talk


class PersonLevel(Struct, frozen=True, kw_only=True):
    """One person's meter."""

    participant: str
    level: float | None
    """dB below full scale; null with no audio."""
    speaking: bool
    """Provisional: the turns may say otherwise."""
    since: float | None
    """The start of their open turn."""
    learnt: float | None = None
    """On a shared microphone, how far their voice has been learnt, from 0 to 1."""


class Message(Struct, tag_field="type", tag=str.lower, kw_only=True, omit_defaults=True):
    """What every event has."""

    seq: int | None = None
    t: float


class Header(Message, kw_only=True):
    """The first line of a record."""

    format: int
    meeting: str
    title: str
    started: datetime
    mode: Mode
    participants: list[Participant]
    settings: AnalysisSettings
    model: ModelInfo | None
    """Null when roles are off."""
    audio: list[Track]
    dated: bool = False
    """For a recording: `started` is when it was held, and not when it was analysed."""


class Reference(Message, kw_only=True):
    """Labels that came with the meeting, to show beside the estimates."""

    labels: list[Label]


class Levels(Message, kw_only=True):
    """The meters. Never recorded."""

    people: list[PersonLevel]


class Turn(Message, kw_only=True):
    """Speech with no pause over 300 ms has ended. Prosody is null where unknown."""

    participant: str
    start: float
    end: float
    floor_from: float | None
    """When they got the floor; null if someone else held it throughout."""
    after: str | None
    """Whom they took the floor from, on a turn that holds it for a second or more."""
    monologue: float
    """How long they had held the floor by its end; 0 for a remark or a turn without the floor."""
    overlap: bool
    """Someone else was speaking when it started."""
    f0_mean: float | None
    f0_sd: float | None
    f0_min: float | None
    f0_max: float | None
    f0_median: float | None
    f0_range: float | None
    energy_mean: float | None
    energy_sd: float | None
    speech_rate: float | None
    open: dict[str, float] = {}
    """The start of each turn that is still going on at `t`, by participant."""


class Roles(Message, kw_only=True):
    """Everyone's role, judged on `window`, to be drawn over `applies`."""

    window: tuple[float, float]
    applies: tuple[float, float]
    people: list[PersonRole]
    open: dict[str, float] = {}
    """The start of each turn that is still going on at `t`, by participant."""


class Notice(Message, kw_only=True):
    """Something changed or needs attention."""

    code: NoticeCode
    level: Literal["info", "warning"]
    message: str
    participants: list[str]
    value: str | float | bool | None = None
    """The name, speed or switch. For `merged`, the id that the participants have from now on."""


class Prompt(Message, kw_only=True):
    """Someone has held the floor, or has not spoken, for longer than the settings allow.

    It stands until the next prompt of its kind about that person, or a `continued` notice.
    """

    kind: Literal["monologue", "quiet"]
    participant: str
    active: bool
    """False once its cause is over."""
    since: float
    """When the monologue or the silence began, not counting time that was not heard."""


class End(Message, kw_only=True):
    """The meeting is over."""


Event = Header | Reference | Turn | Roles | Notice | Prompt | End
"""What a record holds."""
