"""Finds labelled meetings: in a folder laid out like the AMI cache, or a user's own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from joblib import delayed

from srr.corpus.ami import Corpus
from srr.corpus.meeting import Kind, LabelledMeeting, LabelSet
from srr.errors import InputError, SettingsError
from srr.training.recipes import in_parallel
from streamer.ami.cache import corpus_folder
from streamer.research.frames import frames_of
from streamer.research.label_files import find_labels, tree_of
from streamer.research.own_meetings import load_meeting
from streamer.research.progress import progress
from streamer.sources.opening import headsets

_CACHE = Path("ami")


class Dataset:
    """The labelled meetings in the folders that `--data` names. None, or `ami`, is the cache."""

    def __init__(
        self, paths: Sequence[Path], *, audio: bool = True, without: Sequence[str] = ()
    ) -> None:
        self._audio, self._without = audio, {id.casefold() for id in without}
        self._corpora = [] if paths else [Corpus(corpus_folder())]
        self._own: list[Path] = []
        for path in paths:
            if path == _CACHE and not path.exists():
                self._corpora.append(Corpus(corpus_folder()))
            elif not path.exists():
                raise InputError(f"{path} does not exist. Give a folder of labelled meetings.")
            elif found := [
                folder for folder in (path, path / "ami") if Corpus(folder).index.is_file()
            ]:
                self._corpora.append(Corpus(found[0]))
            else:
                self._own.append(path)

    def __str__(self) -> str:
        return " and ".join(map(str, [*(corpus.folder for corpus in self._corpora), *self._own]))

    @property
    def has_own(self) -> bool:
        return bool(self._own)

    def lacks(self, label_sets: Sequence[LabelSet], kinds: Sequence[Kind]) -> InputError:
        """The error for a dataset with no meetings of these labels and kinds."""
        which = f"{kinds[0]} " if len(kinds) == 1 else ""
        return InputError(
            f"{self} holds no {which}meetings with {' or '.join(label_sets)} labels. Run `srr ami "
            "fetch`, or give --data a folder with filled-in tiers from `srr export --blank`, or a "
            "CSV file of labels beside each RTTM file or recording."
        )

    @property
    def speakers(self) -> dict[str, list[str]]:
        """Who is in each of AMI's meetings, labelled or not."""
        return {
            meeting.id: [person.global_name for person in meeting.people]
            for corpus in self._corpora
            for meeting in corpus.meetings.values()
        }

    def meetings(self, label_set: LabelSet, jobs: int = 1) -> list[LabelledMeeting]:
        """Those with these labels. A user's own are read here, in `jobs` processes."""
        ami = [self._with_audio(c, m) for c in self._corpora for m in c.labelled(label_set)]
        trees = {path: tree_of(path) for path in self._own if label_set == "sapru"}
        own = [(found, tree) for path, tree in trees.items() for found in find_labels(path, tree)]
        ids = [*(meeting.id for meeting in ami), *(found.id for found, _ in own)]
        if twice := [id for id in ids if ids.count(id) > 1]:
            raise InputError(
                f"{self} holds labels for {twice[0]} twice. Keep one file of them, or give each "
                "meeting its own name."
            )
        unknown = self._without - {id.casefold() for id in (*ids, *self.speakers)}
        if unknown and not (label_set == "2011" and self._own):
            raise SettingsError(f"{self} has no meeting {min(unknown)!r}. Check --without.")
        calls = [
            delayed(load_meeting)(found, tree, audio=self._audio)
            for found, tree in own
            if found.id.casefold() not in self._without
        ]
        ami = [meeting for meeting in ami if meeting.id.casefold() not in self._without]
        return ami + (in_parallel(calls, jobs, progress, "Opening meetings") if calls else [])

    def _with_audio(self, corpus: Corpus, meeting: LabelledMeeting) -> LabelledMeeting:
        """The meeting with frames from its headsets, if all of them are there."""
        files = corpus.headsets(meeting.id)
        if not (self._audio and all(file.is_file() for file in files)):
            return meeting
        return replace(meeting, frames=partial(frames_of, partial(headsets, files)), has_audio=True)
