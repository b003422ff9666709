"""A user's own meetings: each a file of labels beside a recording or an RTTM file."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from unicodedata import normalize

from srr.analysis.people import find
from srr.corpus.ami import series
from srr.corpus.labels import read_labels
from srr.corpus.meeting import LabelledMeeting
from srr.corpus.text import natural
from srr.errors import InputError, SettingsError
from srr.events import Label, Participant
from srr.training.targets import MINUTE
from streamer.record.folder import RECORD
from streamer.research.frames import frames_of
from streamer.settings import load_settings
from streamer.sources.files.listing import is_hidden
from streamer.sources.opening import open_source, rttm_of
from streamer.sources.timeline import meetings_in

_LABELS = (".csv", ".tsv")
_DOCUMENTS = (*_LABELS, ".txt", ".md", ".xls", ".xlsx", ".ods", ".json", ".yaml", ".npz", ".rttm")
_OUR_TABLES = {
    "roles.csv": RECORD,
    "turns.csv": RECORD,
    "predictions.csv": "results.json",
}
"""What srr itself writes, known by the file beside it."""
_ANONYMOUS = re.compile(r"((speaker|spkr?|person|track|channel|ch|mic|s|p)[ _-]*)?([0-9]+|[a-z])")


def own_meetings(path: Path, *, audio: bool) -> Iterator[LabelledMeeting]:
    """Those of one label file, or of every label file under a folder."""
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
            found = _sources(id, names, file, tree, audio)
            if (source := next(found, None)) is None:
                others = ", or a recording or a folder of tracks of that name," if audio else ""
                raise InputError(
                    f"{file} labels {id}, but nothing says who speaks in it. Put {id}.rttm{others} "
                    "beside it."
                )
            yield _meeting(id, labels, file, source)


def is_anonymous(person: Participant) -> bool:
    """A channel's letter or a diariser's label may stand for someone else in each meeting."""
    return bool(_ANONYMOUS.fullmatch(person.name.casefold()))


def _holds_labels(path: Path) -> bool:
    ours = path.name in _OUR_TABLES and path.with_name(_OUR_TABLES[path.name]).exists()
    return path.suffix.lower() in _LABELS and path.is_file() and not ours


def _sources(
    id: str, names: set[str], labels: Path, tree: Sequence[Path], audio: bool
) -> Iterator[str]:
    """What may say who speaks in a meeting: first what is beside its labels, and audio first."""
    for near in ([entry for entry in tree if entry.parent == labels.parent], tree):
        named = [p for p in near if (p.name if p.is_dir() else p.stem).casefold() in names]
        timelines = [p for p in near if p.suffix.lower() == ".rttm"]
        if audio:
            yield from (str(p) for p in named if _is_recording(p))
        yield from (str(p) for p in named if p in timelines and len(meetings_in(p)) == 1)
        for path in timelines:
            yield from (f"{path}#{m}" for m in meetings_in(path) if m.casefold() == id.casefold())


def _is_recording(path: Path) -> bool:
    if path.is_dir():
        return not (path / RECORD).exists() and any(map(_is_recording, path.iterdir()))
    return path.suffix.lower() not in _DOCUMENTS and not path.name.startswith(".")


def _meeting(id: str, labels: list[Label], file: Path, source_name: str) -> LabelledMeeting:
    opener = partial(open_source, [source_name], load_settings(None))
    with closing(opener()) as source:
        people, duration = list(source.participants), source.duration
    if duration is not None and labels[-1].start > duration + MINUTE:
        raise InputError(
            f"{file} has a clip at {labels[-1].start:g} s, and {source_name} ends at {duration:g} "
            "s. Check that they are the same meeting, and that the times are in seconds."
        )
    ids = {who: _participant(people, who, file) for who in {x.participant for x in labels}}
    return LabelledMeeting(
        id=id,
        kind="own",
        participants=people,
        speakers=[
            series(id) or (f"{id}/{p.id}" if is_anonymous(p) else _plain(p.name)) for p in people
        ],
        labels=[Label(ids[x.participant], x.start, x.end, x.role) for x in labels],
        frames=partial(frames_of, opener),
        has_audio=rttm_of(source_name) is None,
    )


def _participant(people: Sequence[Participant], who: str, file: Path) -> str:
    """The id of whom a label names. A stands for ES2002d.A too, and Ann Lee for Ann_Lee."""
    try:
        return people[find(people, who)].id
    except SettingsError as error:
        alike = [p.id for p in people if f".{_plain(p.name)}".endswith(f".{_plain(who)}")]
        if len(alike) == 1:
            return alike[0]
        raise InputError(
            f"{file}: {error} Leave out the rows of anyone who never speaks."
        ) from None


def _plain(name: str) -> str:
    return normalize("NFKC", name).casefold().replace("_", " ")
