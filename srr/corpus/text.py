"""What the annotation readers share: limits, lines, times and the order of names."""

import re
from pathlib import Path

from srr.errors import InputError
from srr.settings import MAX_HOURS

MAX_LINE = 2000
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)


def read_text(path: Path, *, max_mib: int) -> str:
    """A UTF-8 file's text, with every line ended by a line feed."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(max_mib * 2**20 + 1)
    except UnicodeDecodeError:
        text = "\0"
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it as plain text or CSV, in UTF-8.")
    if len(text) > max_mib * 2**20:
        raise InputError(f"{path} is over the limit of {max_mib} MiB. Save one meeting to a file.")
    return text


def read_lines(path: Path, *, max_mib: int) -> list[str]:
    lines = read_text(path, max_mib=max_mib).split("\n")
    if len(longest := max(lines, key=len)) > MAX_LINE:
        raise InputError(
            f"{path}, line {lines.index(longest) + 1}: this is over {MAX_LINE} characters long. "
            "Is it the right file?"
        )
    return lines


def seconds(text: str) -> float:
    """A time in a meeting, with a decimal point or comma. ValueError says what is wrong."""
    if not NUMBER.fullmatch(text):
        raise ValueError(f"{text[:40]!r} is not a time. Write seconds, such as 179.5.")
    value = float(text.replace(",", "."))
    if value < 0:
        raise ValueError(f"{text[:40]} is negative. Count seconds from the meeting's start.")
    return within_limit(value)


def within_limit(time: float) -> float:
    if time > MAX_HOURS * 3600:
        raise ValueError(
            f"{time:g} s is past the limit of {MAX_HOURS} hours. "
            "Count seconds from the meeting's start."
        )
    return time


def natural(name: str) -> tuple[list[str | int], str]:
    """A sort key that ignores letter case and puts 2 before 10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name
