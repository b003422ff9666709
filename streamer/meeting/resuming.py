"""Carries a live meeting on from its folder, after a kill, a crash or a clean end."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict, replace

from srr.analysis.analyser import Analyser
from srr.clock import SAMPLE_RATE
from srr.errors import InputError, SettingsError
from srr.events import Event, Header, Roles
from srr.roster import find
from srr.settings import MAX_HOURS, AnalysisSettings
from streamer.meeting.commands import Rename
from streamer.meeting.hosting import obey
from streamer.meeting.meeting import Meeting
from streamer.meeting.opening import KEPT, cast
from streamer.record.audio import KeptAudio
from streamer.record.folder import ROOM
from streamer.record.journal import Journal
from streamer.record.reading import Record, read_record
from streamer.record.state import MeetingState
from streamer.settings import Settings, load_settings
from streamer.sources.source import Source


def as_before(settings: Settings, folder: Path, keep_audio: bool | None = None) -> Settings:
    """With the devices and the page's settings that the meeting had, unless others are given."""
    if _live_record(folder).header.audio and keep_audio is False:
        raise SettingsError(
            f"The meeting in {folder} keeps its audio, and would go on doing so. Leave "
            "--no-keep-audio out, or start a new meeting."
        )
    if not (folder / ROOM).is_file():
        return settings
    before = load_settings(folder / ROOM)
    kept = {name: _filled(getattr(settings, name), getattr(before, name)) for name in KEPT}
    return replace(settings, **kept)


def _filled(section: Struct, before: Struct) -> Struct:
    """Each setting that was not given this time is as it was before."""
    default = asdict(type(section)())
    return replace(before, **{k: v for k, v in asdict(section).items() if v != default[k]})


@contextmanager
def resumed_meeting(source: Source, settings: Settings, folder: Path) -> Iterator[Meeting]:
    """The meeting as its record left it. If it does not fit, the record stays as it was."""
    record = _live_record(folder)
    header = record.header
    _check_fit(header, source, settings, folder)
    with closing(Journal.reopen(folder)) as journal:
        state = MeetingState(header.participants, lobby=True, wall_roles=settings.page.wall_roles)
        remembered: list[Event] = []
        last: Event = header
        for last in record.events():
            state.follow(last)
            if not isinstance(last, Roles):
                remembered.append(last)
        _check_age(state, last, folder)
        named = cast(header.participants, settings)
        left_out = {named[find(named, who)].id for who in settings.exclude} | state.excluded
        analyser = _analyser(header, settings, folder)
        analyser.recall([*remembered, last] if isinstance(last, Roles) else remembered)
        remembered.clear()

        journal.mend(last.seq or 0)
        audio = KeptAudio(folder, len(named)) if header.audio else None
        with closing(Meeting(header, analyser, journal, state, audio)) as meeting:
            message = "The meeting goes on after a break, in which nothing was heard."
            meeting.notify("continued", message)
            for first, given in zip(header.participants, named, strict=True):
                if given.name != first.name:
                    obey(meeting, Rename(given.id, given.name))
                meeting.exclude(given.id, given.id in left_out)
            yield meeting


def downtime(meeting: Meeting, held: int) -> int:
    """The gap before the first block, of `held` samples: kept audio is never written over."""
    if meeting.state.began is None:
        return 0
    now = round((datetime.now(UTC) - meeting.state.began).total_seconds() * SAMPLE_RATE) - held
    return max(now, meeting.audio.length if meeting.audio else 0) - meeting.position


def _live_record(folder: Path) -> Record:
    record = read_record(folder)
    if record.header.mode != "live":
        raise InputError(
            f"The meeting in {folder} was not live, so it cannot be resumed. Start a new meeting."
        )
    return record


def _check_fit(header: Header, source: Source, settings: Settings, folder: Path) -> None:
    if len(source.speakers) != len(header.participants):
        raise SettingsError(
            f"The meeting in {folder} has {len(header.participants)} people, and this input has "
            f"{len(source.speakers)}. Choose the same channels as before."
        )
    if settings.keep_audio and not header.audio:
        raise SettingsError(
            f"The meeting in {folder} began without keeping audio. Leave --keep-audio out, "
            "or start a new meeting."
        )
    default = AnalysisSettings()
    for name in ("hop", "window", "chair", "roles"):
        was, now = getattr(header.settings, name), getattr(settings, name)
        if now not in (was, getattr(default, name)):
            raise SettingsError(
                f"The meeting in {folder} has {name} set to {was}, and keeps its settings. "
                f"Leave {name} out, or start a new meeting."
            )


def _check_age(state: MeetingState, last: Event, folder: Path) -> None:
    now = datetime.now(UTC)
    if max((now - (state.began or now)).total_seconds(), last.t) > MAX_HOURS * 3600:
        raise InputError(
            f"The meeting in {folder} began over {MAX_HOURS} hours ago, which is the limit. "
            "Start a new meeting."
        )


def _analyser(header: Header, settings: Settings, folder: Path) -> Analyser:
    """With the meeting's own model, which --model may say where to find."""
    moved = settings.model != AnalysisSettings().model
    analysis = replace(header.settings, model=settings.model) if moved else header.settings
    analyser = Analyser(header.participants, analysis)
    if analyser.model and analyser.model.info != header.model:
        raise SettingsError(
            f"The meeting in {folder} used another model than {analysis.model}. Give --model the "
            "one that it began with, or start a new meeting."
        )
    return analyser
