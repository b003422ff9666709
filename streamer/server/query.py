"""A request's path and query, checked."""

from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import parse_qs

TYPES = ("levels", "reference", "turn", "roles", "notice")
"""Those that a client can do without."""
ALWAYS = ("hello", "end", "error")


class Rejected(Exception):
    """A request gets this status and explanation instead of an answer."""

    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(frozen=True, slots=True)
class Query:
    path: str
    values: dict[str, list[str]]

    @classmethod
    def of(cls, target: str) -> Query:
        path, _, query = target.partition("?")
        return cls(path, parse_qs(query))

    def text(self, name: str) -> str | None:
        return self.values.get(name, [None])[-1]

    def number(self, name: str, low: float, high: float, default: float) -> float:
        try:
            if low <= (number := float(self.text(name) or default)) <= high:
                return number
        except ValueError:
            pass
        raise Rejected(HTTPStatus.BAD_REQUEST, f"{name} must be a number from {low} to {high}.")

    def since(self) -> int | None:
        return int(self.number("since", -1, 10**15, 0)) if "since" in self.values else None

    def types(self) -> frozenset[str]:
        listed = ",".join(self.values.get("types", TYPES))
        types = frozenset(listed.lower().replace(",", " ").split())
        if not types.issubset(TYPES + ALWAYS):
            raise Rejected(HTTPStatus.BAD_REQUEST, f"types must be among {', '.join(TYPES)}.")
        return types.difference(ALWAYS)
