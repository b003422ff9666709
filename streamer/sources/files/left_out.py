"""What was given but not used, for the notice that says so."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from streamer.sources.files.listing import Item
from streamer.text import some

MIX = "a mix of everyone"


class LeftOut:
    """The names of what was not used, by reason. A remedy has {} where the names go."""

    def __init__(self) -> None:
        self._names: dict[str, list[str]] = defaultdict(list)
        self._remedies: dict[str, list[str]] = defaultdict(list)

    def add(self, name: str, reason: str, remedy: str = "") -> None:
        self._names[reason].append(name[:100])
        if remedy:
            self._remedies[remedy].append(name[:100])

    def sift(
        self, items: Iterable[Item], reason: str, goes: Callable[[Item], bool], remedy: str = ""
    ) -> list[Item]:
        """The items that stay."""
        kept = []
        for item in items:
            if goes(item):
                self.add(item.name.name, reason, remedy)
            else:
                kept.append(item)
        return kept

    def __contains__(self, reason: str) -> bool:
        return reason in self._names

    def __str__(self) -> str:
        reasons = [f"{some(names)} ({reason})" for reason, names in self._names.items()]
        remedies = [
            remedy.format(names[0] if len(names) == 1 else f"any of {some(names)}")
            for remedy, names in self._remedies.items()
        ]
        return " ".join([f"Left out: {'; '.join(reasons)}.", *remedies]) if reasons else ""
