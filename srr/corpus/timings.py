"""Reads who spoke when from other tools' files: WebVTT, WhisperX JSON, TextGrid and ELAN.

The words are discarded.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from srr.corpus import tiers
from srr.corpus.rttm import MAX_MIB, timeline_of
from srr.corpus.text import read_text, within_limit
from srr.errors import InputError
from srr.timeline import Span, Timeline

TRANSCRIPTS = (".vtt", ".json")
"""The formats whose times are coarse: they take in pauses, and lose overlaps."""
SUFFIXES = (*TRANSCRIPTS, *tiers.SUFFIXES)
_PREFIX = re.compile(r"\[?([^:\n\]]{1,80})\]?:\s")  # Zoom's "Ana Silva: ", WhisperX's "[S1]: "
_NOT_SPEECH = {"silent", "silence", "sil", "sp", "<p:>", "#", "unheard", "excluded", "absent"}


class _Word(msgspec.Struct):
    """A WhisperX word. One that could not be aligned has no times."""

    start: float | None = None
    end: float | None = None
    speaker: str | int | None = None


class _Segment(msgspec.Struct):
    """A WhisperX segment, without its text."""

    start: float
    end: float
    speaker: str | int | None = None
    words: list[_Word] | None = None


class _Transcript(msgspec.Struct):
    """A WhisperX file."""

    segments: list[_Segment]


def read_timings(path: Path) -> Timeline:
    """The timeline in a file with one of `SUFFIXES`. Speech with no speaker is left out."""
    read = {".vtt": _webvtt, ".json": _whisperx}.get(path.suffix.lower(), _tiers)
    spans = [span._replace(speaker=" ".join(span.speaker.split())) for span in read(path)]
    named = [span for span in spans if span.speaker]
    if len(named) <= len(spans) / 2:
        raise InputError(
            f"{path} does not say who speaks. Export it with speakers' names, or run a diariser."
        )
    for _, start, end, _ in named:
        try:
            if not 0 <= start <= within_limit(end):
                raise ValueError(f"{start:g} s to {end:g} s is no stretch of time. Correct it.")
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None
    spelling = {span.speaker.casefold(): span.speaker for span in reversed(named)}
    return timeline_of([x._replace(speaker=spelling[x.speaker.casefold()]) for x in named])


def _webvtt(path: Path) -> Iterator[Span]:
    """Teams marks voices as the standard does. Zoom begins each cue with a name."""
    import webvtt

    try:
        cues = webvtt.from_string(read_text(path, max_mib=MAX_MIB))
    except webvtt.WebVTTError as error:
        raise InputError(f"{path} is not valid WebVTT ({error}). Download it again.") from None
    for issue in cues.parse_issues:
        if any(re.search(r"-->|\d:\d\d", line) for line in issue.lines[:2]):
            raise InputError(f"{path}, {issue}. Correct or remove that cue.")
    has_voices = any(cue.voices for cue in cues.captions)
    for cue in cues.captions:
        prefix = None if has_voices else _PREFIX.match(cue.text)
        for speaker in cue.voices or [prefix[1] if prefix else ""]:
            yield Span(speaker, cue.start_in_milliseconds / 1000, cue.end_in_milliseconds / 1000)


def _whisperx(path: Path) -> Iterator[Span]:
    """By its words where they have been aligned, since a segment takes in pauses."""
    text = read_text(path, max_mib=MAX_MIB)
    try:
        found = msgspec.json.decode(text, type=_Transcript | list[_Segment], strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(
            f"{path} is not WhisperX's JSON ({error}). It needs `segments`, each with a `start`, "
            "an `end` and a `speaker`."
        ) from None
    for segment in found.segments if isinstance(found, _Transcript) else found:
        words = [
            (word.start, word.end, segment.speaker if word.speaker is None else word.speaker)
            for word in segment.words or ()
            if word.start is not None and word.end is not None
        ]
        for start, end, speaker in words or [(segment.start, segment.end, segment.speaker)]:
            yield Span("" if speaker is None else str(speaker), start, end)


def _tiers(path: Path) -> Iterator[Span]:
    """A tier for each person; or one tier alone, whose annotations are the speakers."""
    found = tiers.read_tiers(path)
    owners = tiers.elan_speakers(path) if path.suffix.lower() == ".eaf" else {x: x for x in found}
    if exported := [name for name in found if name.endswith(tiers.SPEECH)]:
        owners = {name: name.removesuffix(tiers.SPEECH) for name in exported}
    owners = {tier: who for tier, who in owners.items() if found.get(tier)}
    for tier, owner in owners.items():
        for start, end, text in found[tier]:
            if text.casefold() not in _NOT_SPEECH:
                is_labelled = len(owners) == 1 and not exported
                speaker = text if is_labelled else re.sub(r" - (words|phones)$", "", owner)
                yield Span(speaker, start, end)
