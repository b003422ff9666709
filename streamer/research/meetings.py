"""Finds labelled meetings: in a folder laid out like the AMI cache, or a user's own."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from srr.analysis.people import find
from srr.corpus.ami import MANUAL, Corpus
from srr.corpus.labels import read_labels
from srr.corpus.meeting import Kind, LabelledMeeting, LabelSet
from srr.corpus.rttm import read_rttm
from srr.corpus.text import natural
from srr.errors import InputError, SettingsError
from srr.events import Label, Notice, Participant
from srr.frames import Frames
from srr.hearing import Hearing
from srr.training.targets import MINUTE
from streamer.ami.cache import corpus_folder
from streamer.settings import load_settings
from streamer.sources.opening import headsets, open_source
from streamer.sources.source import Gap, Source

_BLOCK_SECONDS = 10
_NOT_RECORDINGS = {".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".npz", ".json", ".yaml", ".md"}
# A channel's letter or a diariser's label stands for someone else in each meeting.
_ANONYMOUS = re.compile(
    r"[a-z]|(speaker|spkr?|s|p|person|track|channel|ch|mic)?[ _-]*([0-9]+|[a-z])"
)


class Data:
    """The folders that `--data` names. None, or the word `ami`, is the cache."""

    def __init__(self, paths: Sequence[Path], *, audio: bool = True) -> None:
        self._audio = audio
        self._corpora: list[Corpus] = []
        self._own: list[Path] = []
        for path in paths or [None]:  # type: ignore[list-item]
            if path is None or (path == Path("ami") and not path.exists()):
                self._corpora.append(Corpus(corpus_folder()))
            elif not path.exists():
                raise InputError(f"{path} does not exist. Give a folder of labelled meetings.")
            elif found := [folder for folder in (path, path / "ami") if (folder / MANUAL).is_dir()]:
                self._corpora.append(Corpus(found[0]))
            else:
                self._own.append(path)

    def __str__(self) -> str:
        return " and ".join(map(str, [*(corpus.folder for corpus in self._corpora), *self._own]))

    @property
    def has_own(self) -> bool:
        return bool(self._own)

    def lacks(self, label_sets: Sequence[LabelSet], kinds: Sequence[Kind]) -> InputError:
        which = f"{kinds[0]} " if len(kinds) == 1 else ""
        return InputError(
            f"{self} holds no {which}meetings with {' or '.join(label_sets)} labels. Run `srr ami "
            "fetch`, or give --data a folder with a CSV file of labels beside each RTTM file or "
            "recording."
        )

    @property
    def speakers(self) -> dict[str, list[str]]:
        """Who is in each of AMI's meetings, labelled or not."""
        return {
            meeting.id: [person.global_name for person in meeting.people]
            for corpus in self._corpora
            for meeting in corpus.meetings.values()
        }

    def meetings(self, label_set: LabelSet) -> list[LabelledMeeting]:
        found = [
            self._heard(c, meeting) for c in self._corpora for meeting in c.labelled(label_set)
        ]
        if label_set == "sapru":
            found += [meeting for path in self._own for meeting in self._own_meetings(path)]
        ids = [meeting.id for meeting in found]
        if twice := [id for id in ids if ids.count(id) > 1]:
            raise InputError(
                f"{self} holds labels for {twice[0]} twice. Keep one file of them, and give each "
                "meeting its own name in the first column."
            )
        return found

    def _heard(self, corpus: Corpus, meeting: LabelledMeeting) -> LabelledMeeting:
        """The meeting through the front end, if all of its headsets are there."""
        files = corpus.headsets(meeting.id)
        if not (self._audio and all(file.is_file() for file in files)):
            return meeting
        return replace(meeting, frames=partial(frames_of, partial(headsets, files)), has_audio=True)

    def _own_meetings(self, path: Path) -> Iterator[LabelledMeeting]:
        tree = sorted(
            _visible(path if path.is_dir() else path.parent), key=lambda p: natural(str(p))
        )
        for file in tree if path.is_dir() else [path]:
            if file == path or file.suffix.lower() in (".csv", ".tsv"):
                meetings = read_labels(file)
                for id, labels in meetings.items():
                    source = self._source_of(id, file, tree, alone=len(meetings) == 1)
                    yield _own_meeting(id, labels, file, source)

    def _source_of(self, id: str, labels: Path, tree: Sequence[Path], *, alone: bool) -> str:
        """What has the label file's name or the meeting's: the nearest, and audio first."""
        names = {id.casefold(), labels.stem.casefold()}
        sources = []
        for path in tree:
            name = (path.name if path.is_dir() else path.stem).casefold()
            if name not in names or path.suffix.lower() in _NOT_RECORDINGS:
                continue
            rank = (path.parent != labels.parent, path in labels.parents)
            if path.suffix.lower() == ".rttm":
                inside = list(read_rttm(path))
                named = [meeting for meeting in inside if meeting.casefold() == id.casefold()]
                if named or (len(inside) == 1 and (alone or name == id.casefold())):
                    sources.append((rank[1], rank[0], 1, f"{path}#{(named or inside)[0]}"))
            elif self._audio and (alone or name == id.casefold()):
                sources.append((rank[1], rank[0], 0, str(path)))
        if not sources:
            kinds = ", or a recording or a folder of tracks of that name," if self._audio else ""
            raise InputError(
                f"{labels} labels {id}, but nothing says who speaks in it. Put {id}.rttm{kinds} "
                "beside it."
            )
        return min(sources)[-1]


def frames_of(opener: Callable[[], Source]) -> Iterator[Frames]:
    """A source's frames. Audio goes through the same front end as a live meeting's."""
    with closing(opener()) as source:
        people = len(source.participants)
        hearing = Hearing(people)
        for block in source.blocks(_BLOCK_SECONDS):
            if isinstance(block, Gap):
                yield hearing.feed(np.full((block.samples, people), np.nan, np.float32))
            elif not isinstance(block, Notice):
                yield block if isinstance(block, Frames) else hearing.feed(block)
        yield hearing.finish()


def _visible(folder: Path) -> Iterator[Path]:
    """Everything under a folder, but hidden files and the lock files of spreadsheets."""
    for path in folder.rglob("*"):
        if not any(
            part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(folder).parts
        ):
            yield path


def _own_meeting(id: str, labels: list[Label], file: Path, source_name: str) -> LabelledMeeting:
    opener = partial(open_source, [source_name], load_settings(None))
    with closing(opener()) as source:
        people, duration, has_audio = list(source.participants), source.duration, source.audible
    if duration is not None and labels[-1].start > duration + MINUTE:
        raise InputError(
            f"{file} has a clip at {labels[-1].start:g} s, and {source_name} ends at "
            f"{duration:g} s. Check that they are the same meeting, and that the times are in seconds."
        )
    ids = {who: _participant(people, who, file) for who in {x.participant for x in labels}}
    names = [person.name.casefold() for person in people]
    return LabelledMeeting(
        id=id,
        kind="own",
        participants=people,
        speakers=[f"{id}/{name}" if _ANONYMOUS.fullmatch(name) else name for name in names],
        labels=[Label(ids[x.participant], x.start, x.end, x.role) for x in labels],
        frames=partial(frames_of, opener),
        has_audio=has_audio,
    )


def _participant(people: Sequence[Participant], who: str, file: Path) -> str:
    """The id of whom a label names. A stands for ES2002d.A too, and Ann Lee for Ann_Lee."""
    endings = (f".{who.casefold()}", f".{who.casefold().replace(' ', '_')}")
    alike = [person.id for person in people if f".{person.id.casefold()}".endswith(endings)]
    try:
        return people[find(people, who)].id
    except SettingsError as error:
        if len(alike) == 1:
            return alike[0]
        raise InputError(f"{file}: {error}") from None
