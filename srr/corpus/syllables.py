"""Counts the syllables of English words from their spelling."""

import re
from functools import cache

_VOWELS = re.compile(r"[aeiouy]+")
_SILENT_E = re.compile(
    r"[aeiouy][^aeiouy]*(?:(?<![^aeiouyl]l)(?<=[^aeiouy])e"  # make, not table
    r"|(?<![^aeiouyl]l)(?<=[^aeiouytd])ed"  # named, not wanted or handled
    r"|(?<![^aeiouyl]l)(?<![cs]h)(?<=[^aeiouyscxzg])es)$"  # names, not prices
    r"|^(?:some|use|safe|like)(?=[^aeiouyrsd][a-z])|[aeiou][^aeiouy]e(?=ly$|ments?$)"
)
_EXTRA = re.compile(r"[^cgst]i[ao]|[aeiouy]ing$|[^aeiouy]n't$|[dr]e[ao]s?$|[^gq]ua|ism$")


@cache
def count_syllables(word: str) -> int:
    """At least 1, so "mm" counts. AMI spells out letters with underscores: T_V_ has two."""
    if "_" in word:
        return max(word.count("_") + 2 * word.upper().count("W_"), 1)
    return sum(map(_count, word.lower().split("-")))


def _count(word: str) -> int:
    stem = re.sub(r"'(s|d|ve|re|ll|m)$", "", word)
    count = len(_VOWELS.findall(stem)) - bool(_SILENT_E.search(stem)) + len(_EXTRA.findall(stem))
    return max(count, 1)
