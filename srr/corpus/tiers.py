"""Reads the interval tiers of an ELAN file or a Praat TextGrid."""

from pathlib import Path
from typing import NamedTuple

from srr.corpus.text import within_limit
from srr.errors import InputError

SUFFIXES = (".eaf", ".textgrid")
MAX_MIB = 64
SPEECH, ROLE = " speech", " role"
"""What follows a person's name in the tiers that `srr export` writes."""
ESTIMATES = "srr estimates"
"""The tier that marks an export whose role tiers hold srr's own estimates."""


class Interval(NamedTuple):
    """An annotation, with its times in seconds."""

    start: float
    end: float
    text: str


def read_tiers(path: Path) -> dict[str, list[Interval]]:
    """Each tier's intervals that have text, in order of time, by the tier's name."""
    is_elan = path.suffix.lower() == ".eaf"
    if path.stat().st_size > MAX_MIB * 2**20:
        raise InputError(f"{path} is over the limit of {MAX_MIB} MiB. Save one meeting to a file.")
    try:
        tiers = _elan(path) if is_elan else _praat(path)
    except OSError:
        raise
    except Exception:  # both libraries fail in many ways on damage, one with a bare Exception
        tiers = {}
    if not tiers:
        program = "ELAN" if is_elan else "Praat, as a text file"
        raise InputError(f"{path} is damaged, or has no tiers. Save it again from {program}.")
    try:
        return {
            name.strip(): sorted(
                Interval(max(start, 0), within_limit(end), text.strip())
                for start, end, text in intervals
                if text.strip() and end > max(start, 0)
            )
            for name, intervals in tiers.items()
        }
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def elan_speakers(path: Path) -> dict[str, str]:
    """Each tier that depends on no other, with its participant or else its own name."""
    from pympi import Elan

    eaf = Elan.Eaf(path, suppress_version_warning=True)
    tiers = {name: eaf.get_parameters_for_tier(name) for name in eaf.get_tier_names()}
    return {
        name.strip(): tier.get("PARTICIPANT") or name
        for name, tier in tiers.items()
        if not tier.get("PARENT_REF")
    }


def _elan(path: Path) -> dict[str, list[Interval]]:
    """An annotation on a dependent tier has its parent's times. One with no times is left out."""
    from pympi import Elan

    eaf = Elan.Eaf(path, suppress_version_warning=True)
    return {
        name: [
            Interval(start / 1000, end / 1000, text or "")
            for start, end, text, *_ in eaf.get_annotation_data_for_tier(name)
            if start is not None and end is not None
        ]
        for name in eaf.get_tier_names()
    }


def _praat(path: Path) -> dict[str, list[Interval]]:
    from praatio import textgrid

    grid = textgrid.openTextgrid(
        str(path), includeEmptyIntervals=False, reportingMode="silence", duplicateNamesMode="rename"
    )
    return {
        tier.name: [Interval(*entry) for entry in tier.entries]
        for tier in grid.tiers
        if isinstance(tier, textgrid.IntervalTier)
    }
