"""Gives a source's speakers the names and formal roles that the user typed."""

import re
import unicodedata
from collections.abc import Sequence

from msgspec.structs import replace

from srr.errors import SettingsError
from srr.events import Participant
from srr.roster import letter
from streamer.settings import Settings
from streamer.text import printable


def named(speakers: Sequence[Participant], settings: Settings) -> list[Participant]:
    """The speakers as the settings describe them. Formal roles go with the names."""
    names = _one_each(settings.names, len(speakers), "names") or [""] * len(speakers)
    roles = _one_each(settings.formal_roles, len(speakers), "formal roles")
    return [
        replace(
            person,
            name=printable(names[given]) or person.name,
            formal_role=(printable(roles[given]) or None) if roles else person.formal_role,
        )
        for person, given in zip(speakers, _places(speakers, names), strict=True)
    ]


def _one_each(given: list[str], people: int, what: str) -> list[str]:
    if given and (len(given) < people or any(given[people:])):
        raise SettingsError(
            f"There are {people} people and {len(given)} {what}. Give one for each, in order; "
            'write "" or nothing between two commas to skip someone.'
        )
    return given[:people]


def _places(speakers: Sequence[Participant], names: Sequence[str]) -> list[int]:
    """Each speaker's place among the names: their own, unless the input already has such a name."""
    own = [set() if p.name == letter(i) else _words(p.name) for i, p in enumerate(speakers)]
    matches = [_matching(_words(name), own) for name in names]
    misplaced = [i for i, found in enumerate(matches) if found and i not in found]
    if not misplaced:
        return list(range(len(names)))
    places = {found[0]: i for i, found in enumerate(matches) if len(found) == 1}
    spare = [i for i in range(len(names)) if i not in places.values()]
    if len({names[i] for i in spare}) > 1 or (len(spare) > 1 and names[spare[0]]):
        name, there = names[misplaced[0]], speakers[misplaced[0]].name
        raise SettingsError(
            f"The name {name} is given in the place of {there}, but the input has its own {name}. "
            f"Give the names in this order: {', '.join(person.name for person in speakers)}."
        )
    return [places[who] if who in places else spare.pop() for who in range(len(names))]


def _matching(name: set[str], own: Sequence[set[str]]) -> list[int]:
    """The speakers who have this very name, or else a longer or shorter form of it."""
    named = [(who, words) for who, words in enumerate(own) if words and name]
    same = [who for who, words in named if words == name]
    return same or [who for who, words in named if name < words or words < name]


def _words(name: str) -> set[str]:
    """A name's words, without case or accents. "AnaSilva" has two."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return set(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).casefold()))
