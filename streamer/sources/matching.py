"""Tells which meeting a file is of: one of AMI's, with what the corpus knows, or a user's own."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from srr.corpus.ami import Corpus
from srr.corpus.fingerprints import digest
from srr.frames import mixed
from streamer.ami.cache import corpus_folder
from streamer.sources.source import Source

_ID = r"(?:ES2|EN2|IS1|IN1|IB4|TS3)0\d\d[a-e]?"
_SAMPLED_SECONDS = 20


def as_id(text: str) -> str | None:
    """The meeting's id, if the text is one in any letter case."""
    return text[:2].upper() + text[2:].lower() if re.fullmatch(_ID, text, re.IGNORECASE) else None


def id_in(name: str) -> str | None:
    """The meeting that a name such as ES2004a_750-810 mentions."""
    return next(filter(None, map(as_id, re.split(r"[\W_]+", name))), None)


def fingerprint(source: Source) -> str | None:
    """A digest of a timeline's times, or of the middle of a recording. Names do not count."""
    if source.mode != "replay" or not source.repeatable:
        return None
    if source.audible and not source.timeline:
        sound = mixed(source.read((source.duration or 0) // 2, _SAMPLED_SECONDS))
        return digest(np.round(sound * 2**15).astype("<i4").tobytes()) if sound.any() else None
    blocks = source.timeline.frames() if source.timeline else ()
    return digest(b"".join(block.speech.sum(axis=1, dtype=np.uint8).tobytes() for block in blocks))


def corpus_near(path: Path) -> Corpus | None:
    """The corpus that the file lies in, or else the cached one."""
    corpora = map(Corpus, (*path.resolve().parents, corpus_folder()))
    return next((corpus for corpus in corpora if corpus.index.is_file()), None)


def annotate(
    source: Source, id: str, corpus: Corpus | None, keys: Sequence[str | int], *, whole: bool
) -> None:
    """Give the source its corpus id, formal roles and, unless it is an excerpt, labels.

    `keys` say who each participant is: a headset's number, a letter, or a global name.
    """
    source.corpus_id = id
    if corpus is None or id not in corpus.meetings:
        return
    known = {
        key: person
        for person in corpus.meetings[id].people
        for key in (person.channel, person.letter, f"{id}.{person.letter}", person.global_name)
    }
    people = [(own, known.get(key)) for own, key in zip(source.speakers, keys, strict=True)]
    source.speakers = [
        replace(own, formal_role=person.formal_role, identity=person.global_name) if person else own
        for own, person in people
    ]
    if whole:
        ids = {person.letter: own.id for own, person in people if person}
        source.reference = [
            replace(label, participant=ids[label.participant])
            for label in corpus.labels(id) or corpus.labels(id, "2011")
            if label.participant in ids
        ]
