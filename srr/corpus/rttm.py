"""Reads RTTM, the who-spoke-when format that diarisers write.

type    meeting channel start duration word subtype speaker confidence look-ahead
SPEAKER ES2002d 1       2.520 0.700    <NA> <NA>    B       <NA>       <NA>
"""

from pathlib import Path

from srr.corpus.text import NUMBER, natural, read_lines, seconds, within_limit
from srr.errors import InputError
from srr.turns.timeline import Span, Timeline

MAX_MIB = 32
_LAYOUT = "Write `SPEAKER meeting 1 start duration <NA> <NA> speaker <NA> <NA>`, in seconds."
# The other line types of NIST's Rich Transcription evaluations. None says who speaks when.
_OTHER_TYPES = frozenset(
    ("SPKR-INFO", "SEGMENT", "NOSCORE", "NO_RT_METADATA", "LEXEME", "NON-LEX", "NON-SPEECH")
) | {"FILLER", "EDIT", "IP", "SU", "CB", "A/P"}


def read_rttm(path: str | Path) -> dict[str, Timeline]:
    """Each meeting's timeline. Meetings and speakers are in natural order, and speech by time."""
    path = Path(path)
    meetings: dict[str, list[Span]] = {}
    for number, line in enumerate(read_lines(path, max_mib=MAX_MIB), 1):
        fields = line.partition(";;")[0].lstrip("\ufeff").split()  # joined files keep their BOMs
        if not fields or fields[0][0] in "#;" or fields[0].upper() in _OTHER_TYPES:
            continue
        if not meetings and _is_title(fields):
            continue
        try:
            meeting, span = _segment(fields)
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        meetings.setdefault(meeting, []).append(span)
    if not meetings:
        raise InputError(
            f"{path} has no SPEAKER lines, so it says nothing of who speaks. {_LAYOUT}"
        )
    return {meeting: timeline_of(meetings[meeting]) for meeting in sorted(meetings, key=natural)}


def _segment(fields: list[str]) -> tuple[str, Span]:
    """A SPEAKER line. Some tools leave spaces in the meeting's name or the speaker's."""
    if fields[0].upper() != "SPEAKER":
        raise ValueError(f"{fields[0][:40]!r} is not an RTTM line type. {_LAYOUT}")
    if sum(field.upper() == "SPEAKER" for field in fields) > 1 and len(fields) > 15:
        raise ValueError("several segments are on one line. Give each a line of its own.")
    word = next((i for i in range(5, len(fields)) if fields[i].upper() == "<NA>"), 5)
    if word > 5 and not NUMBER.fullmatch(fields[word - 1]):
        word = 5  # the word's field is filled in
    speaker = fields[word + 2 :]
    for _ in ("look-ahead", "confidence"):
        if len(speaker) > 1 and (speaker[-1].upper() == "<NA>" or NUMBER.fullmatch(speaker[-1])):
            speaker.pop()
    if not speaker or any(part.upper() == "<NA>" for part in speaker):
        raise ValueError(f"the speaker is missing or out of place. {_LAYOUT}")
    start, duration = seconds(fields[word - 2]), seconds(fields[word - 1])
    span = Span("_".join(speaker), start, within_limit(round(start + duration, 6)))
    return " ".join(fields[1 : word - 3]), span


def _is_title(fields: list[str]) -> bool:
    """Words above the segments: they have neither an empty field nor a start and a duration."""
    has_times = len(fields) > 4 and all(map(NUMBER.fullmatch, fields[3:5]))
    return not has_times and "<NA>" not in "".join(fields).upper()


def timeline_of(speech: list[Span]) -> Timeline:
    speakers = sorted({span.speaker for span in speech}, key=natural)
    speech.sort(key=lambda span: (span.start, span.end, span.speaker))
    return Timeline(speakers, speech, max((span.end for span in speech), default=0))
