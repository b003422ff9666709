"""Tells namesakes apart within a meeting, and matches people across meetings."""

import re
from collections import Counter
from collections.abc import Sequence
from unicodedata import normalize

from srr.events import OTHER_VOICES, Participant
from streamer.record.reading import Record

_UNNAMED_VOICE = re.compile(r"Speaker \d+")


def folded(name: str) -> str:
    """What two spellings of one name share: no letter case, and one encoding of accents."""
    return normalize("NFKC", name).strip().lower()


def shown_names(people: Sequence[Participant]) -> dict[str, str]:
    """Each id's name, as the page shows it: namesakes get their ids in brackets."""
    alike = Counter(folded(person.name) for person in people)
    return {p.id: p.name if alike[folded(p.name)] == 1 else f"{p.name} ({p.id})" for p in people}


def members(record: Record) -> list[Participant]:
    """The participants, without Other voices."""
    return [person for person in record.participants if person.id != OTHER_VOICES]


def is_unnamed_voice(person: Participant) -> bool:
    """Whether they were found on a shared microphone, and are known only by their number."""
    return person.shared and bool(_UNNAMED_VOICE.fullmatch(person.name))


def match_keys(record: Record) -> dict[str, str]:
    """For each member's id, a key that the same person has in other meetings.

    It is their name or, if they were given none, who the corpus says they are. An unnamed voice
    matches nobody.
    """
    names = shown_names(record.participants)

    def key(person: Participant) -> str:
        if is_unnamed_voice(person):
            return f"voice {record.header.meeting} {person.id}"
        if person.identity and person.name == person.id:
            return f"is {person.identity}"
        return f"named {folded(names[person.id])}"

    return {person.id: key(person) for person in members(record)}
