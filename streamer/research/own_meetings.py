"""A user's own meetings: labels joined to a recording, an RTTM file or their own speech tiers."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from srr.corpus.ami import series
from srr.corpus.fingerprints import digest
from srr.corpus.meeting import LabelledMeeting
from srr.corpus.role_tiers import by_person, speech_frames
from srr.corpus.tiers import SPEECH
from srr.errors import InputError, SettingsError
from srr.events import Label, Participant
from srr.frames import Frames
from srr.roster import find
from srr.training.targets import MINUTE
from streamer.research.frames import PackedFrames, source_frames
from streamer.research.label_files import MeetingLabels
from streamer.research.pairing import candidates, holds_audio
from streamer.settings import Settings
from streamer.sources.matching import fingerprint
from streamer.sources.opening import open_source, timings_of
from streamer.sources.source import Source

_ANONYMOUS = re.compile(r"((speaker|spkr?|person|track|channel|ch|mic|s|p)[ _-]*)?([0-9]+|[a-z])")


def load_meeting(found: MeetingLabels, tree: Sequence[Path], *, audio: bool) -> LabelledMeeting:
    """Read a meeting's frames, once, from the first source that has everyone who is labelled.

    A recording whose speakers were only guessed, as from one microphone, comes last. If no source
    fits, the nearest gives the error.
    """
    misfit: dict[str, float] = {}
    for name in candidates(found.id, found.names, found.file, tree, audio):
        try:
            source = open_source([name], Settings())
        except InputError:
            if timings_of(name):
                raise
            if holds_audio(Path(name)):
                misfit[name] = math.inf
            continue
        with closing(source):
            guessed = bool(source.timeline and source.channels)
            misfit[name] = len(_strangers(source.speakers, found.labels)) + guessed / 2
            if not misfit[name]:
                return _from_source(found, source, name)
    if found.tiers and math.inf not in misfit.values():
        return _from_tiers(found)
    if not misfit:
        others = ", or a recording or a folder of tracks of that name," if audio else ""
        raise InputError(
            f"{found.file} labels {found.id}, but nothing says who speaks in it. Put "
            f"{found.id}.rttm{others} beside it."
        )
    name = min(misfit, key=misfit.__getitem__)
    with closing(open_source([name], Settings())) as source:
        return _from_source(found, source, name)


def is_anonymous(person: Participant) -> bool:
    """Whether a name is a letter or a diariser's label, which differs between meetings."""
    return bool(_ANONYMOUS.fullmatch(person.name.casefold()))


def _from_source(found: MeetingLabels, source: Source, name: str) -> LabelledMeeting:
    last, has_audio = found.labels[-1].start, source.channels > 0
    if source.duration is not None and last > source.duration + MINUTE:
        raise InputError(
            f"{found.file} has a clip at {last:g} s, and {name} ends at {source.duration:g} s. "
            "Check that they are the same meeting, and that the times are in seconds."
        )
    remedy = (
        f"Correct the name or, if people shared a microphone, add {found.id}.rttm from a diariser."
        if has_audio
        else "Leave out the rows of anyone who never speaks."
    )
    people, mark = list(source.speakers), fingerprint(source)
    meeting = _meeting(found, people, source_frames(source), f"Those are in {name}. {remedy}")
    return replace(meeting, has_audio=has_audio, fingerprint=mark)


def _from_tiers(found: MeetingLabels) -> LabelledMeeting:
    speech = by_person(found.tiers, SPEECH)
    people = [Participant(name, name) for name in speech]
    remedy = f"Give each role tier a tier `NAME{SPEECH}` of the same name."
    meeting = _meeting(found, people, speech_frames(found.tiers), remedy)
    return replace(meeting, fingerprint=digest(repr([*speech.values()]).encode()))


def _meeting(
    found: MeetingLabels, people: list[Participant], frames: Iterable[Frames], remedy: str
) -> LabelledMeeting:
    try:
        ids = {who: _id_of(people, who) for who in sorted({x.participant for x in found.labels})}
    except SettingsError as error:
        raise InputError(f"{found.file}: {error} {remedy}") from None
    return LabelledMeeting(
        id=found.id,
        kind="own",
        participants=people,
        speakers=[
            series(found.id) or (f"{found.id}/{p.id}" if is_anonymous(p) else _plain(p.name))
            for p in people
        ],
        labels=[Label(ids[x.participant], x.start, x.end, x.role) for x in found.labels],
        frames=PackedFrames(frames),
        from_estimates=found.from_estimates,
    )


def _id_of(people: Sequence[Participant], who: str) -> str:
    """The id of whom a label names. A stands for ES2002d.A too, and Ann Lee for Ann_Lee."""
    try:
        return people[find(people, who)].id
    except SettingsError:
        alike = [p.id for p in people if f".{_plain(p.name)}".endswith(f".{_plain(who)}")]
        if len(alike) == 1:
            return alike[0]
        raise


def _strangers(people: Sequence[Participant], labels: Sequence[Label]) -> list[str]:
    """The names in the labels that are none of these people."""
    strangers = []
    for who in {label.participant for label in labels}:
        try:
            _id_of(people, who)
        except SettingsError:
            strangers.append(who)
    return strangers


def _plain(name: str) -> str:
    return normalize("NFKC", name).casefold().replace("_", " ")
