"""Users' text, made safe to record and fit to print."""

import unicodedata
from collections.abc import Container, Iterator, Sequence

from rich.cells import cell_len

from srr.corpus.text import natural

_STAND_INS = {"Cc": " ", "Cs": "?"}  # control characters, and a file name's undecodable bytes


def printable(text: str) -> str:
    """On one line, with composed accents, and with nothing that could steer a terminal."""
    text = unicodedata.normalize("NFC", text)
    return "".join(_STAND_INS.get(unicodedata.category(c), c) for c in text)


def some(names: Sequence[str], most: int = 6) -> str:
    shown = sorted(names, key=natural)[:most]
    return ", ".join(shown) + (f" and {len(names) - most} more" if len(names) > most else "")


def columns(rows: Sequence[Sequence[str]], left: Container[int] = (0,)) -> Iterator[str]:
    """Rows in line and never wrapped: the `left` columns to the left, and the rest to the right."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        cells = enumerate(zip(row, gaps, strict=True))
        padded = (cell + gap if i in left else gap + cell for i, (cell, gap) in cells)
        yield "  ".join(padded).rstrip()
