"""Whose the tracks are: one person may have several files, and one track two people."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.errors import InputError
from streamer.sources.files import naming
from streamer.sources.files.pairs import is_pair
from streamer.sources.files.strands import Braid, Strand
from streamer.text import some

Voice = list[Strand]
"""What is taken for one person's sound, in the order of time."""

_SLACK = 1.0  # seconds by which recorders' lengths may disagree
_PADDING = 1e-5  # a sample smaller than 16 bits can hold
OTHERS = "If they are different people's, give --names a name for each file."


def braided(voices: Sequence[Voice]) -> list[Strand]:
    """Voice N in column N. Its earlier files come last, to cover the padding of its later ones."""
    return [
        replace(strand, columns=(column,))
        for column, voice in enumerate(voices)
        for strand in reversed(voice)
    ]


def label(voice: Voice) -> str:
    return some([strand.track.label for strand in voice])


def fleeting(voices: Sequence[Voice]) -> list[Voice]:
    """Those that end within the first minute, and the first quarter, of the meeting."""
    soon = min(60, max(_end(voice[-1]) for voice in voices) / 4)
    return [voice for voice in voices if 0 < _end(voice[-1]) < soon]


def split(voices: Sequence[Voice], notes: list[str]) -> list[Voice]:
    """The voices, with two for each stereo pair of microphones."""
    result = []
    for voice in voices:
        tracks = [strand.track for strand in voice]
        if all(track.channels == 2 for track in tracks) and any(map(is_pair, tracks)):
            notes.append(f"{label(voice)} has one person on the left and another on the right.")
            result += [[replace(strand, channels=(side,)) for strand in voice] for side in (0, 1)]
        else:
            result.append(voice)
    return result


def joined(strands: Sequence[Strand], notes: list[str], *, aligned: bool) -> list[Voice]:
    """A voice for each strand, or for all of one person's. `aligned` ones have given offsets."""
    if len({strand.track.item for strand in strands}) < len(strands):  # the tracks of one file
        return [[strand] for strand in strands]
    by_name = defaultdict(list)
    names = naming.called([strand.track.item.name for strand in strands])
    for strand, name in zip(strands, names, strict=True):
        by_name[name.casefold()].append(strand)
    groups = list(by_name.values()) if aligned else _parts_end_to_end(list(by_name.values()))
    voices: list[Voice] = []
    for group in groups:
        if len(group) == 1:
            voices.append(group)
        elif voice := _in_succession(group):
            voices.append(voice)
        elif _may_be_takes(group, groups) and not aligned:
            raise InputError(
                f"{label(group)} seem to be one person's, and do not say when each starts. Give "
                f"one take's files alone, or each file's start with --offsets. {OTHERS}"
            )
        else:
            notes.append(
                f"{label(group)} share a name but run at the same time, so each is a person. If "
                "they are one person's, join them in an audio editor."
            )
            voices += [[strand] for strand in group]
    if several := [label(voice) for voice in voices if len(voice) > 1]:
        notes.append(f"Joined in order, as one person's files: {'; '.join(several)}. {OTHERS}")
    place = [strand.track for strand in strands].index
    return sorted(voices, key=lambda voice: min(place(strand.track) for strand in voice))


def _parts_end_to_end(groups: list[Voice]) -> list[Voice]:
    """With each part after the one before it, if that keeps everybody in step."""
    laid = [_end_to_end(group) if _are_parts(group) else group for group in groups]
    ends = [max(map(_end, group)) for group in laid]
    starts = [[strand.offset for strand in group] for group in laid]
    cut_alike = len(set(map(len, starts))) == 1 and np.ptp(starts, axis=0).max() < _SLACK / 10
    return laid if cut_alike or np.ptp(ends) < _SLACK else groups


def _are_parts(group: Voice) -> bool:
    numbers = sorted(naming.part(strand.track.item.name) or 0 for strand in group)
    return numbers == list(range(1, len(group) + 1))


def _end_to_end(parts: Voice) -> Voice:
    parts = sorted(parts, key=lambda strand: naming.part(strand.track.item.name) or 0)
    starts = accumulate((strand.track.duration or 0 for strand in parts), initial=0.0)
    return [replace(strand, offset=start) for strand, start in zip(parts, starts, strict=False)]


def _in_succession(group: Voice) -> Voice | None:
    """The strands in order, if none sounds until the one before it has ended."""
    group = sorted(group, key=_end)
    follows = (
        _end(later) - _SLACK > _end(earlier) > _SLACK and _is_padded(later, _end(earlier) - _SLACK)
        for earlier, later in pairwise(group)
    )
    return group if all(strand.track.duration for strand in group) and all(follows) else None


def _is_padded(strand: Strand, seconds: float) -> bool:
    """Whether there is nothing but digital silence in so many of the meeting's first seconds."""
    left = round((seconds - max(strand.offset, 0)) * SAMPLE_RATE)
    with closing(Braid([replace(strand, columns=(0,))], 1, max(strand.offset, 0))) as braid:
        for block in braid.blocks(4 * SAMPLE_RATE):
            if left <= 0:
                break
            if (np.abs(block[:left]) > _PADDING).any():
                return False
            left -= len(block)
    return True


def _may_be_takes(group: Voice, groups: list[Voice]) -> bool:
    """Whether files of one name that all start at once may really follow each other."""
    numbered = all(naming.is_take(strand.track.item.name) for strand in group)
    repeated = sum(len(other) > 1 for other in groups)
    longest = max(_end(strand) for other in groups for strand in other)
    fit = sum(map(_end, group)) < longest + _SLACK
    return numbered or fit or repeated > max(len(groups) / 2, 1)


def _end(strand: Strand) -> float:
    return strand.offset + (strand.track.duration or 0)
