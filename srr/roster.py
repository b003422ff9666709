"""The roster: who is in a meeting, under which name, and who is left out."""

from collections.abc import Sequence
from string import ascii_uppercase

from msgspec.structs import replace

from srr.errors import InputError, SettingsError
from srr.events import OTHER_VOICES, Event, Notice, Participant
from srr.settings import MAX_PEOPLE, MAX_SPEAKERS, MIN_PEOPLE

_ANALYSED = ("joined", "heard", "clipping", "unheard", "duplicated", "noisy")
"""The notices that are given only about someone who is not left out."""


class Roster:
    """Everyone who has been in a meeting, in order of joining.

    The analyser changes it by its methods, and a reader of the record by `follow`. Collections are
    replaced, never changed, so another thread may read them.
    """

    def __init__(self, participants: Sequence[Participant]) -> None:
        self.members = tuple(participants)
        """Each keeps their place for good, even after a merge."""
        self.excluded: frozenset[str] = frozenset()
        self.departed: frozenset[str] = frozenset()
        self.merged: dict[str, str] = {}
        """For each id that was merged away, the one that remains."""

    @property
    def participants(self) -> list[Participant]:
        return [person for person in self.members if person.id not in self.merged]

    @property
    def speakers(self) -> list[str]:
        """The id for each column of a front end's frames."""
        return [person.id for person in self.members if person.id != OTHER_VOICES]

    @property
    def left_out_speakers(self) -> list[int]:
        """The columns of a front end's frames that belong to someone who is left out."""
        return [i for i, id in enumerate(self.speakers) if self.merged.get(id, id) in self.excluded]

    @property
    def headcount(self) -> int:
        """The people who are here and are analysed."""
        return len(set(self.speakers) - self.excluded - self.departed - self.merged.keys())

    def index(self, id: str) -> int:
        """The place among the members of the participant with this id."""
        for index, person in enumerate(self.members):
            if person.id == id and id not in self.merged:
                return index
        known = ", ".join(person.id for person in self.participants)
        raise InputError(f"Nobody has the id {id[:80]!r}. Choose from {known}.")

    def newcomer(self, name: str = "") -> Participant:
        """The next speaker, with the next free letter as their id."""
        taken = {person.id for person in self.members}
        free = (letter(n) for n in range(len(self.speakers), 2 * MAX_SPEAKERS))
        id = next(id for id in free if id not in taken)
        person = self._like_the_rest(id, name or id)
        return unnamed_voice(id, len(self.speakers)) if person.shared and not name else person

    def _like_the_rest(self, id: str, name: str) -> Participant:
        """Beside people who share a microphone, a newcomer is a new voice on it."""
        shared = id != OTHER_VOICES and any(person.shared for person in self.members)
        return Participant(id, name, shared=shared)

    def check_room(self) -> None:
        """Raise if one more person would pass a limit."""
        if self.headcount >= MAX_PEOPLE:
            raise InputError(f"The limit of {MAX_PEOPLE} people is reached. Leave someone out.")

    def join(self, person: Participant) -> None:
        """Add someone, or take back someone who had left."""
        if all(member.id != person.id for member in self.members):
            self.members += (person,)
        self.departed -= {person.id}

    def leave(self, id: str) -> None:
        self.departed |= {id}

    def rename(self, id: str, name: str) -> None:
        self.members = tuple(replace(p, name=name) if p.id == id else p for p in self.members)

    def exclude(self, id: str, excluded: bool = True) -> None:
        self.excluded = self.excluded | {id} if excluded else self.excluded - {id}

    def merge(self, id: str, into: str) -> None:
        """Make two participants one person, who is here if either was."""
        self.merged = {old: into if new == id else new for old, new in self.merged.items()}
        self.merged |= {id: into}
        if id not in self.departed:
            self.departed -= {into}

    def follow(self, event: Event) -> None:
        """Make the change that a recorded event tells of, if any."""
        if not isinstance(event, Notice):
            return
        for id in event.participants:
            match event.code, event.value:
                case "joined", str(name):
                    self.join(self._like_the_rest(id, name))
                case "left", _:
                    self.leave(id)
                case "renamed", str(name):
                    self.rename(id, name)
                case "merged", str(into):
                    self.merge(id, into)
            if event.code == "excluded" or event.code in _ANALYSED:
                self.exclude(id, event.code == "excluded")


def letter(number: int) -> str:
    """A for 0, B for 1, and AA after Z."""
    before, last = divmod(number, len(ascii_uppercase))
    return (letter(before - 1) if before else "") + ascii_uppercase[last]


def check_count(people: int, where: str = "This meeting", most: int = MAX_SPEAKERS) -> None:
    """Raise unless there are enough people for roles, and no more than `most`."""
    if people < MIN_PEOPLE:
        raise InputError(
            f"{where} has {'only one voice' if people else 'no voices'}, and roles come from how "
            "people take turns. Give each person a channel or a file of their own, or give an "
            "RTTM file from a diariser."
        )
    if people > most:
        raise InputError(
            f"{where} has {people} people, and the limit is {most}. "
            + ("Name some in --exclude." if people <= MAX_SPEAKERS else "Remove some from it.")
        )


def unnamed_voice(id: str, number: int) -> Participant:
    """Someone on a shared microphone, called "Speaker 1" for the number 0."""
    return Participant(id, f"Speaker {number + 1}", shared=True)


def letters(count: int) -> list[Participant]:
    """So many participants, however few, named by their letters."""
    return [Participant(letter(number), letter(number)) for number in range(count)]


def lettered(people: int, names: Sequence[str] = ()) -> list[Participant]:
    """Participants A, B, C…, named by their letters unless `names` are given."""
    check_count(people)
    if names and len(names) != people:
        raise SettingsError(f"There are {people} people and {len(names)} names. Give one for each.")
    ids = [letter(number) for number in range(people)]
    return [Participant(*person) for person in zip(ids, names or ids, strict=True)]


def find(participants: Sequence[Participant], who: str) -> int:
    """The index of the person with this name or, if nobody has that name, this id.

    Names come first because they are what people see. Letter case counts only where it must.
    """
    typed = who.strip().casefold()
    for found in (
        [i for i, person in enumerate(participants) if person.name == who],
        [i for i, person in enumerate(participants) if person.name.casefold() == typed],
        [i for i, person in enumerate(participants) if person.id == who],
        [i for i, person in enumerate(participants) if person.id.casefold() == typed],
    ):
        if len(found) == 1:
            return found[0]
        if found:
            ids = " or ".join(participants[i].id for i in found)
            raise SettingsError(f"Several people are called {who!r}. Use an id: {ids}.")
    known = ", ".join(p.id if p.id == p.name else f"{p.name} ({p.id})" for p in participants)
    raise SettingsError(f"Nobody here is called {who!r}. Choose from {known}.")
