"""Shows long work going by."""

from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.markup import escape
from rich.progress import track

T = TypeVar("T")


def progress(results: Iterable[T], count: int, description: str) -> Iterable[T]:
    """A bar on a terminal's standard error, and nothing in a pipe or a log."""
    console = Console(stderr=True)
    hidden = not console.is_terminal
    return track(
        results, escape(description), count, console=console, transient=True, disable=hidden
    )
