"""Carries a live meeting on from its folder, after a kill, a crash or a clean end."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from srr.analysis.analyser import Analyser
from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME, to_frames
from srr.errors import InputError, SettingsError
from srr.events import Event, Header, Participant, Roles
from srr.roster import find
from srr.settings import MAX_HOURS, AnalysisSettings
from streamer.meeting.front_end import front_end_for
from streamer.meeting.kept_settings import keep_settings, with_kept_settings
from streamer.meeting.meeting import Meeting
from streamer.meeting.naming import named
from streamer.meeting.prompts import Prompter
from streamer.record.audio import KeptAudio
from streamer.record.journal import Journal
from streamer.record.reading import Record, read_record
from streamer.record.recorder import Recorder
from streamer.record.state import MeetingState
from streamer.settings import Settings
from streamer.settings.python_model import python_model
from streamer.sources.source import Source


def as_before(settings: Settings, folder: Path, keep_audio: bool | None = None) -> Settings:
    """With the devices, page settings and links that the meeting had, unless others are given."""
    if _live_record(folder).header.audio and keep_audio is False:
        raise SettingsError(
            f"The meeting in {folder} keeps its audio, and would go on doing so. Leave "
            "--no-keep-audio out, or start a new meeting."
        )
    return with_kept_settings(settings, folder)


@contextmanager
def resumed_meeting(source: Source, settings: Settings, folder: Path) -> Iterator[Meeting]:
    """The meeting as its record left it. If it does not fit, the record stays as it was."""
    record = _live_record(folder)
    header = record.written_header
    _check_fit(record, source, settings, folder)
    with closing(Journal.reopen(folder)) as journal:
        analyser = _analyser(header, source, settings, folder)
        state = MeetingState(analyser.roster, lobby=True, wall_roles=settings.page.wall_roles)
        remembered: list[Event] = [header]
        for event in record.written():
            state.follow(event)
            remembered.append(replace(event, people=[]) if isinstance(event, Roles) else event)
        last = remembered[-1]
        _check_age(state, last, folder)
        people = named(header.participants, settings)
        first_named = {person.id: person.name for person in header.participants}
        renamed = {p.id: p.name for p in people if p.name != first_named[p.id]}
        now = [replace(p, name=renamed.get(p.id, p.name)) for p in record.participants]
        left_out = [_id_of(who, people, now) for who in settings.exclude]
        cut_turns = analyser.recall(remembered)
        remembered.clear()

        keep_settings(folder, settings)
        journal.mend(last.seq or 0)
        position = to_frames(analyser.elapsed) * SAMPLES_PER_FRAME
        recorder = Recorder(journal, state, KeptAudio(folder, position) if header.audio else None)
        prompter = Prompter(settings.page)
        with closing(Meeting(header, source, analyser, state, recorder, prompter)) as meeting:
            meeting.record(cut_turns)
            message = "The meeting goes on after a break, in which nothing was heard."
            meeting.notify("continued", message)
            for person in analyser.roster.participants:
                if renamed.get(person.id, person.name) != person.name:
                    analyser.rename(person.id, renamed[person.id])
                if person.id in left_out:
                    analyser.exclude(person.id)
            meeting.record()
            yield meeting


def _id_of(who: str, first: list[Participant], now: list[Participant]) -> str:
    """A settings file knows people by their first names, and the host by those of today."""
    with suppress(SettingsError):
        return first[find(first, who)].id
    return now[find(now, who)].id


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
    if any(person.shared for person in record.header.participants):
        raise InputError(
            f"The meeting in {folder} had one microphone, and voices are never stored, so srr no "
            "longer knows who is who. Start a new meeting. `srr report` still reads this one."
        )
    return record


def _check_fit(record: Record, source: Source, settings: Settings, folder: Path) -> None:
    header, people = record.written_header, len(record.roster.speakers)
    if source.shared:
        raise SettingsError(
            f"In the meeting in {folder} each person had a microphone. Leave --people out."
        )
    if len(source.speakers) != people:
        raise SettingsError(
            f"The meeting in {folder} has {people} people, and this input has "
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


def _analyser(header: Header, source: Source, settings: Settings, folder: Path) -> Analyser:
    """With the meeting's own model, which --model may say where to find."""
    moved = settings.model != AnalysisSettings().model
    analysis = replace(header.settings, model=settings.model) if moved else header.settings
    analyser = Analyser(
        header.participants, analysis, python_model(settings), front_end_for(source, settings)
    )
    if analyser.model and analyser.model.info != header.model:
        raise SettingsError(
            f"The meeting in {folder} used another model than {analysis.model}. Give --model the "
            "one that it began with, or start a new meeting."
        )
    return analyser
