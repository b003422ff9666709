"""The people of a meeting: their ids, and finding one by what a user typed."""

from collections.abc import Sequence
from string import ascii_uppercase

from srr.errors import InputError, SettingsError
from srr.events import Participant
from srr.settings import MAX_PEOPLE, MIN_PEOPLE


def check_count(people: int, where: str = "This meeting") -> None:
    if people < MIN_PEOPLE:
        raise InputError(
            f"{where} has {'only one voice' if people else 'no voices'}, and roles come from how "
            "people take turns. Give each person a channel or a file of their own, or give an "
            "RTTM file from a diariser."
        )
    if people > MAX_PEOPLE:
        raise InputError(
            f"{where} has {people} people, and the limit is {MAX_PEOPLE}. Leave some out."
        )


def lettered(people: int, names: Sequence[str] = ()) -> list[Participant]:
    """Participants A, B, C…, named by their letters unless `names` are given."""
    check_count(people)
    if names and len(names) != people:
        raise SettingsError(f"There are {people} people and {len(names)} names. Give one for each.")
    ids = ascii_uppercase[:people]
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
