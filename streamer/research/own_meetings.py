"""A user's own meetings: each a file of labels beside a recording or an RTTM file."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from unicodedata import normalize

from srr.corpus.ami import series
from srr.corpus.labels import read_labels
from srr.corpus.meeting import LabelledMeeting
from srr.corpus.text import natural
from srr.errors import InputError, SettingsError
from srr.events import Label, Participant
from srr.roster import find
from srr.training.targets import MINUTE
from streamer.record.folder import RECORD
from streamer.research.frames import frames_of
from streamer.research.pairing import candidates, holds_audio
from streamer.settings import load_settings
from streamer.sources.files.listing import is_hidden
from streamer.sources.matching import fingerprint
from streamer.sources.opening import open_source, rttm_of
from streamer.sources.source import Source

_LABELS = (".csv", ".tsv")
_OUR_TABLES = {
    "roles.csv": RECORD,
    "turns.csv": RECORD,
    "predictions.csv": "results.json",
}
"""What srr itself writes, known by the file beside it."""
_ANONYMOUS = re.compile(r"((speaker|spkr?|person|track|channel|ch|mic|s|p)[ _-]*)?([0-9]+|[a-z])")


def own_meetings(path: Path, *, audio: bool) -> Iterator[LabelledMeeting]:
    """Yield the meetings of one label file, or of every label file under a folder."""
    folder = path if path.is_dir() else path.parent
    tree = [
        entry
        for entry in folder.glob("**/*" if path.is_dir() else "*")
        if not any(is_hidden(p) for p in entry.relative_to(folder).parts)
    ]
    tree = [folder, *sorted(tree, key=lambda entry: natural(str(entry)))]
    for file in filter(_holds_labels, tree) if path.is_dir() else [path]:
        meetings = read_labels(file)
        for id, labels in meetings.items():
            names = {id.casefold(), *([file.stem.casefold()] if len(meetings) == 1 else [])}
            source = _best_fit(candidates(id, names, file, tree, audio), labels)
            if source is None:
                others = ", or a recording or a folder of tracks of that name," if audio else ""
                raise InputError(
                    f"{file} labels {id}, but nothing says who speaks in it. Put {id}.rttm{others} "
                    "beside it."
                )
            yield _meeting(id, labels, file, source)


def is_anonymous(person: Participant) -> bool:
    """Whether a name is a letter or a diariser's label, which differs between meetings."""
    return bool(_ANONYMOUS.fullmatch(person.name.casefold()))


def _holds_labels(path: Path) -> bool:
    ours = path.name in _OUR_TABLES and path.with_name(_OUR_TABLES[path.name]).exists()
    return path.suffix.lower() in _LABELS and path.is_file() and not ours


def _best_fit(sources: Iterable[str], labels: Sequence[Label]) -> str | None:
    """The first that has everyone labelled, or else the nearest to it, whose error is most use.

    So a recording from one microphone gives way to the RTTM file that a diariser made of it.
    """
    labelled = {label.participant for label in labels}
    missing: dict[str, float] = {}
    for name in sources:
        try:
            with closing(_open(name)) as source:
                missing[name] = sum(not _is_among(source.speakers, who) for who in labelled)
        except InputError:
            if rttm_of(name):
                raise
            if holds_audio(Path(name)):
                missing[name] = math.inf
        if missing.get(name) == 0:
            break
    return min(missing, key=missing.__getitem__, default=None)


def _open(source_name: str) -> Source:
    return open_source([source_name], load_settings(None))


def _meeting(id: str, labels: list[Label], file: Path, source_name: str) -> LabelledMeeting:
    with closing(_open(source_name)) as source:
        people, duration, mark = list(source.speakers), source.duration, fingerprint(source)
    if duration is not None and labels[-1].start > duration + MINUTE:
        raise InputError(
            f"{file} has a clip at {labels[-1].start:g} s, and {source_name} ends at {duration:g} "
            "s. Check that they are the same meeting, and that the times are in seconds."
        )
    has_audio = rttm_of(source_name) is None
    try:
        ids = {who: _participant(people, who) for who in sorted({x.participant for x in labels})}
    except SettingsError as error:
        remedy = (
            f"Correct the name or, if people shared a microphone, add {id}.rttm from a diariser."
            if has_audio
            else "Leave out the rows of anyone who never speaks."
        )
        raise InputError(f"{file}: {error} Those are in {source_name}. {remedy}") from None
    return LabelledMeeting(
        id=id,
        kind="own",
        participants=people,
        speakers=[
            series(id) or (f"{id}/{p.id}" if is_anonymous(p) else _plain(p.name)) for p in people
        ],
        labels=[Label(ids[x.participant], x.start, x.end, x.role) for x in labels],
        frames=partial(frames_of, partial(_open, source_name)),
        has_audio=has_audio,
        fingerprint=mark,
    )


def _participant(people: Sequence[Participant], who: str) -> str:
    """The id of whom a label names. A stands for ES2002d.A too, and Ann Lee for Ann_Lee."""
    try:
        return people[find(people, who)].id
    except SettingsError:
        alike = [p.id for p in people if f".{_plain(p.name)}".endswith(f".{_plain(who)}")]
        if len(alike) == 1:
            return alike[0]
        raise


def _is_among(people: Sequence[Participant], who: str) -> bool:
    try:
        return bool(_participant(people, who))
    except SettingsError:
        return False


def _plain(name: str) -> str:
    return normalize("NFKC", name).casefold().replace("_", " ")
