"""Reads RTTM, the who-spoke-when format that diarisers write.

type    meeting channel start duration word subtype speaker confidence look-ahead
SPEAKER ES2002d 1       2.520 0.700    <NA> <NA>    B       <NA>       <NA>
"""

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from statistics import median
from typing import NamedTuple

from srr.corpus.text import NUMBER, natural, read_lines, seconds, within_limit
from srr.errors import InputError
from srr.settings import MAX_PEOPLE
from srr.timeline import Span, Timeline

MAX_MIB = 32
_LAYOUT = "Write `SPEAKER meeting 1 start duration <NA> <NA> speaker <NA> <NA>`, in seconds."
# The other line types of NIST's Rich Transcription evaluations. None says who speaks when.
_OTHER_TYPES = frozenset(
    ("SPKR-INFO", "SEGMENT", "NOSCORE", "NO_RT_METADATA", "LEXEME", "NON-LEX", "NON-SPEECH")
) | {"FILLER", "EDIT", "IP", "SU", "CB", "A/P"}
# What tools write for an empty field, in place of <NA>.
_BLANKS = frozenset(
    ("-", "--", "_", ".", "?", "*", "NA", "na", "N/A", "n/a", "None", "NULL", "null", "NaN", "nan")
)
_ENDLESS = 300  # seconds: no meeting's usual stretch of unbroken speech is this long
_Words = tuple[str, ...]


class _Segment(NamedTuple):
    """A SPEAKER line, with its times in seconds."""

    start: float
    duration: float
    rest: _Words
    """The speaker's words, then perhaps a confidence and a look-ahead."""


def read_rttm(path: str | Path) -> dict[str, Timeline]:
    """Each meeting's timeline. Meetings and speakers are in natural order, and speech by time."""
    path = Path(path)
    meetings: dict[str, list[_Segment]] = {}
    for number, line in enumerate(read_lines(path, max_mib=MAX_MIB), 1):
        fields = line.partition(";;")[0].lstrip("\ufeff").split()  # joined files keep their BOMs
        if not fields or fields[0][0] in "#;" or fields[0].upper() in _OTHER_TYPES:
            continue
        if not meetings and _is_title(fields):
            continue
        try:
            meeting, segment = _segment(fields)
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        meetings.setdefault(meeting, []).append(segment)
    if not meetings:
        raise InputError(
            f"{path} has no SPEAKER lines, so it says nothing of who speaks. {_LAYOUT}"
        )
    return {name: _timeline(meetings.pop(name), path) for name in sorted(meetings, key=natural)}


def _segment(fields: list[str]) -> tuple[str, _Segment]:
    """A SPEAKER line. Some tools leave spaces in the meeting's name or the speaker's."""
    if fields[0].upper() != "SPEAKER":
        raise ValueError(f"{fields[0][:40]!r} is not an RTTM line type. {_LAYOUT}")
    if len(fields) > 15 and sum(field.upper() == "SPEAKER" for field in fields) > 1:
        raise ValueError("several segments are on one line. Give each a line of its own.")
    word = next((at for at in range(5, len(fields) - 1) if _follows_times(fields, at)), 5)
    rest = tuple(fields[word + 2 :])
    if not rest or not _names_someone(rest, blank=fields[word]):
        raise ValueError(f"the speaker is missing or out of place. {_LAYOUT}")
    start, duration = seconds(fields[word - 2]), seconds(fields[word - 1])
    within_limit(round(start + duration, 6))
    return " ".join(fields[1 : word - 3]), _Segment(start, duration, rest)


def _follows_times(fields: list[str], at: int) -> bool:
    """Whether this is an empty word's field. A lone dash may be part of the meeting's name."""
    empty = fields[at].upper() == "<NA>" or (fields[at] in _BLANKS and _is_blank(fields[at + 1]))
    return empty and all(map(NUMBER.fullmatch, fields[at - 2 : at]))


def _names_someone(rest: _Words, blank: str) -> bool:
    """NA may be someone's initials, unless the line writes its empty fields that way."""
    name = list(rest)
    for _ in ("look-ahead", "confidence"):
        if len(name) > 1 and _is_field(name[-1]):
            name.pop()
    return "<NA>" not in map(str.upper, name) and not (name[0] == blank and blank in _BLANKS)


def _timeline(segments: list[_Segment], path: Path) -> Timeline:
    speakers = _speakers({segment.rest for segment in segments})
    speech = [Span(speakers[rest], start, round(start + n, 6)) for start, n, rest in segments]
    if all(duration >= start for start, duration, _ in segments):
        as_ends = [Span(speakers[rest], start, end) for start, end, rest in segments]
        talks_over_self = _self_overlaps(speech) > _self_overlaps(as_ends) + 1
        if talks_over_self or _overlap(as_ends) < (_overlap(speech) - 1) / 4:
            raise InputError(
                f"{path} seems to give end times in place of durations: as durations, they pile "
                f"speech on speech. Subtract each start from its end. {_LAYOUT}"
            )
    usual = median(segment.duration for segment in segments)
    if usual >= _ENDLESS and max(span.end for span in speech) > 6 * _ENDLESS:
        raise InputError(
            f"{path} seems to be in milliseconds: as seconds, its usual line is {usual / 60:.0f} "
            "minutes of unbroken speech. Divide its times by 1000."
        )
    return timeline_of(speech)


def _speakers(rests: Collection[_Words]) -> dict[_Words, str]:
    """The speaker in each line's ending, judged beside the meeting's other lines, in any case."""
    names = {rest: rest for rest in rests}
    for _ in ("look-ahead", "confidence"):
        numbered = _are_numbered(names.values())
        for rest, words in names.items():
            if len(words) > 1 and _is_field(words[-1]) and not (numbered and _has_number(words)):
                names[rest] = words[:-1]
    labels = {rest: "_".join(words) for rest, words in names.items()}
    spelling = {label.casefold(): label for label in sorted(labels.values(), reverse=True)}
    return {rest: spelling[label.casefold()] for rest, label in labels.items()}


def _are_numbered(names: Collection[_Words]) -> bool:
    """Whether whole numbers at the end count people, as in `Speaker 2`, or are confidences."""
    ends = [words[-1] for words in names if len(words) > 1]
    if any(NUMBER.fullmatch(end) and not end.isdecimal() for end in ends):
        return False  # a 1 beside a 0.93
    if len(ends) < len(names):
        return True  # a field would be on every line
    stems = {words[:-1] for words in names if _has_number(words)}
    numbers = {int(words[-1]) for words in names if _has_number(words)}
    return len(numbers) > 1 and (len(stems) == 1 or 1 < max(numbers) <= MAX_PEOPLE)


def _has_number(words: _Words) -> bool:
    return len(words) > 1 and words[-1].isdecimal() and not _is_field(words[-2])


def _is_field(word: str) -> bool:
    """Whether it could be a confidence or a look-ahead."""
    return _is_blank(word) or bool(NUMBER.fullmatch(word))


def _is_blank(word: str) -> bool:
    return word.upper() == "<NA>" or word in _BLANKS


def _self_overlaps(speech: Iterable[Span]) -> int:
    """How often someone starts while they are still speaking."""
    count = 0
    until: dict[str, float] = {}
    for speaker, start, end, _ in sorted(speech):
        count += start < until.get(speaker, 0)
        until[speaker] = max(end, until.get(speaker, 0))
    return count


def _overlap(speech: Iterable[Span]) -> float:
    """The seconds of speech that fall on someone's earlier speech."""
    total = until = 0.0
    for _, start, end, _ in sorted(speech, key=lambda span: span.start):
        total += max(min(end, until) - start, 0)
        until = max(end, until)
    return total


def _is_title(fields: list[str]) -> bool:
    """Whether a line above the segments is only words, with no trace of being a broken segment."""
    line = " ".join(fields)
    numbers = re.findall(r"(?<![^\s,;])\d[\d:.]*(?![^\s,;])", line)
    return not (line.startswith("SPEAKER") or "<NA>" in line.upper() or len(numbers) > 2)


def timeline_of(speech: list[Span]) -> Timeline:
    speakers = sorted({span.speaker for span in speech}, key=natural)
    speech.sort(key=lambda span: (span.start, span.end, span.speaker))
    return Timeline(speakers, speech, max((span.end for span in speech), default=0))
