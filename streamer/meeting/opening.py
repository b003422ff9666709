"""Opens a new meeting: everything is checked before anything is written."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from srr.analysis.analyser import Analyser
from srr.corpus.fingerprints import trained_fingerprints, trained_ids
from srr.events import RECORD_FORMAT, Header, ModelInfo, Participant, Reference, Track
from srr.roles.dbn.formal import unused_roles
from srr.roster import check_count, find
from srr.settings import MAX_PEOPLE
from streamer.meeting.front_end import front_end_for
from streamer.meeting.kept_settings import keep_settings
from streamer.meeting.meeting import Meeting
from streamer.meeting.naming import named
from streamer.meeting.prompts import Prompter
from streamer.record.audio import KeptAudio
from streamer.record.folder import FILES, MIX, PLAN, new_folder, open_private
from streamer.record.journal import Journal
from streamer.record.origin import note_origin
from streamer.record.recorder import Recorder
from streamer.record.state import MeetingState
from streamer.settings import Settings
from streamer.settings.python_model import python_model
from streamer.sources.matching import fingerprint
from streamer.sources.plan import settled
from streamer.sources.source import Source
from streamer.text import printable

LABELS_AN_EVENT = 1000


@contextmanager
def new_meeting(source: Source, settings: Settings, out: Path | None) -> Iterator[Meeting]:
    """If the block fails, nothing is left behind: unless it heard what cannot be heard again."""
    live = source.mode == "live"
    people = named(source.speakers, settings)
    left_out = [people[find(people, who)].id for who in settings.exclude]
    for who, error in source.absent.items():
        if who not in left_out:
            raise error
    analyser = Analyser(
        people, settings.analysis, python_model(settings), front_end_for(source, settings)
    )
    for who in left_out:
        analyser.exclude(who)
    if analyser.roster.headcount > MAX_PEOPLE:
        check_count(analyser.roster.headcount, most=MAX_PEOPLE)
    keep_audio = settings.keep_audio and (live or source.channels > 0)
    date = settings.date or source.date
    header = Header(
        t=0.0,
        format=RECORD_FORMAT,
        meeting=secrets.token_hex(8),
        title=printable(settings.title or source.title),
        started=date or datetime.now(UTC),
        dated=date is not None,
        mode=source.mode,
        participants=people,
        settings=settings.analysis,
        model=analyser.model.info if analyser.model else None,
        audio=[Track(MIX)] if keep_audio else [] if left_out else list(source.tracks),
    )
    lobby = live and settings.lobby
    state = MeetingState(analyser.roster, lobby=lobby, wall_roles=settings.page.wall_roles)
    with new_folder(out, header.title) as folder, ExitStack() as undo:
        journal = Journal.create(folder)
        for name in FILES:
            undo.callback((folder / name).unlink, missing_ok=True)
        undo.callback(journal.close)
        recorder = Recorder(journal, state, KeptAudio(folder) if keep_audio else None)
        meeting = Meeting(header, source, analyser, state, recorder, Prompter(settings.page))
        undo.callback(meeting.close)
        journal.append([header])
        recorder.check_disk()
        note_origin(folder, source.paths, source.tracks, settled(settings, source.plan))
        _keep_plan(folder, source, people)
        if live:
            keep_settings(folder, settings)
        _introduce(meeting, source)
        if any(settings.formal_roles):
            meeting.record(unused_roles(header.model, people))
        meeting.record()
        try:
            yield meeting
        finally:
            meeting.close()
            if (live or not source.repeatable) and meeting.position:
                undo.pop_all()
        undo.pop_all()


def _keep_plan(folder: Path, source: Source, people: Sequence[Participant]) -> None:
    """Give the source's plan the people's names as they were typed, and save it."""
    if source.plan:
        if not source.timeline and not source.shared:
            pairs = zip(source.speakers, people, strict=True)
            source.plan = source.plan.renamed({own.name: person.name for own, person in pairs})
        with open_private(folder / PLAN, "x", encoding="utf-8") as file:
            file.write(source.plan.to_yaml())


def _introduce(meeting: Meeting, source: Source) -> None:
    """Record the source's reference labels, and whether the model was trained on it."""
    roles, left_out = meeting.header.settings.roles, meeting.roster.excluded
    labels = [label for label in source.reference if roles and label.participant not in left_out]
    for first in range(0, len(labels), LABELS_AN_EVENT):
        meeting.record([Reference(t=0.0, labels=labels[first : first + LABELS_AN_EVENT])])
    model = meeting.header.model
    if model and (id := _trained_as(model, source)):
        message = (
            f"The model was trained on {printable(id)}, so its roles here look better than they "
            "would in a new meeting."
        )
        meeting.notify("trained_on", message, "warning")


def _trained_as(model: ModelInfo, source: Source) -> str | None:
    """This meeting's id in the model's training, if it was there."""
    if source.corpus_id in trained_ids(model):
        return source.corpus_id
    known = trained_fingerprints(model)
    return known.get(fingerprint(source) or "") if known else None
