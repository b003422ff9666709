"""The whole analysis in one call: a timeline or samples in, events out."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Real
from os import PathLike
from reprlib import repr as brief
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from srr.analysis.analyser import Analyser
from srr.analysis.tracker import Update
from srr.clock import SAMPLE_RATE
from srr.corpus.rttm import timeline_of
from srr.errors import InputError, SettingsError
from srr.events import End, Notice, Participant
from srr.frames import Frames, Samples
from srr.roles.dbn.formal import unused_roles
from srr.roster import check_count, lettered
from srr.settings import MAX_HOURS, MAX_PEOPLE, MAX_RATE, MIN_RATE, AnalysisSettings
from srr.timeline import Span, Timeline

BLOCK_SECONDS = 10
_SPEECH = "Give (speaker, start, end) in seconds"


def analyse_samples(
    samples: ArrayLike,
    rate: int,
    *,
    names: Iterable[str] = (),
    formal_roles: Iterable[str | None] = (),
    **settings: Any,
) -> Iterator[Update | End]:
    """The events of a recording shaped (samples, people): floats within ±1, or signed integers.

    `settings` are those of `AnalysisSettings`. `model` may also be an object of your own.
    """
    layout = f"Give floats or signed integers shaped (samples, people), for up to {MAX_PEOPLE}."
    try:
        audio = np.asarray(samples)
    except ValueError:
        raise InputError(f"The rows of the samples differ in length. {layout}") from None
    if audio.ndim != 2 or audio.shape[1] > MAX_PEOPLE or audio.dtype.kind not in "fi":
        raise InputError(f"The samples are {audio.dtype} shaped {audio.shape}. {layout}")
    if not (_is_number(rate) and MIN_RATE <= rate <= MAX_RATE):
        raise InputError(f"{rate!r} Hz is not from {MIN_RATE} to {MAX_RATE}. Give the true rate.")
    people = lettered(audio.shape[1], [str(name) for name in _listed(names, "names")])
    return _analyse(people, formal_roles, settings, _blocks(audio, rate))


def analyse_timeline(
    speech: Timeline | Iterable[tuple[str | int, float, float]],
    *,
    formal_roles: Iterable[str | None] = (),
    **settings: Any,
) -> Iterator[Update | End]:
    """The events of a timeline, or of (speaker, start, end) in seconds.

    Speakers are in natural order: s2 comes before s10.

    `settings` are those of `AnalysisSettings`. `model` may also be an object of your own.
    """
    if not isinstance(speech, Timeline):
        if isinstance(speech, str | PathLike | Mapping) or not np.iterable(speech):
            raise InputError(
                f"{brief(speech)} is not a timeline. {_SPEECH}, or one of the values of "
                "srr.read_rttm(path)."
            )
        speech = timeline_of([_span(row) for row in speech])
    people = [Participant(speaker, speaker) for speaker in speech.speakers]
    return _analyse(people, formal_roles, settings, speech.frames())


def _span(row: Any) -> Span:
    fields = list(row) if np.iterable(row) else []
    speaker = _label(fields[0]) if len(fields) > 2 else None
    if not (isinstance(speaker, str) and all(map(_is_number, fields[1:3]))):
        raise InputError(f"{brief(row)} is not a stretch of speech. {_SPEECH}, in that order.")
    start, end = fields[1:3]
    if not 0 <= start <= end <= MAX_HOURS * 3600:
        raise InputError(
            f"{speaker} speaks from {start} to {end}. {_SPEECH}, within {MAX_HOURS} hours."
        )
    return Span(speaker, float(start), float(end))


def _label(who: Any) -> Any:
    """A speaker's number as their id."""
    return str(int(who)) if _is_number(who) and who % 1 == 0 else _plain(who)


def _plain(value: Any) -> Any:
    """Python's own type for one of numpy's."""
    return value.item() if isinstance(value, np.generic) else value


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _listed(given: Any, what: str) -> list[Any]:
    """One for each person: in any sequence, or between commas as on the command line."""
    if isinstance(given, str) and "," in given:
        return [word.strip() for word in given.split(",")]
    if given is not None and not np.iterable(given):
        raise SettingsError(f"{brief(given)} is not a list of {what}. Give one for each person.")
    return [] if given is None else [_plain(value) for value in given]


def _analyse(
    people: list[Participant],
    formal_roles: Iterable[str | None],
    settings: dict[str, Any],
    blocks: Iterable[Samples | Frames],
) -> Iterator[Update | End]:
    """Everything is checked here, before the first event is asked for."""
    check_count(len(people), most=MAX_PEOPLE)
    if roles := _listed(formal_roles, "formal roles"):
        if len(roles) != len(people):
            raise SettingsError(f"Give {len(people)} formal roles, not {len(roles)}.")
        if wrong := [role for role in roles if not isinstance(role, str | None)]:
            raise SettingsError(f"{brief(wrong[0])} is not a formal role. Give a word, or None.")
        people = [Participant(p.id, p.name, r) for p, r in zip(people, roles, strict=True)]
    named = isinstance(settings.get("model", ""), str | PathLike)
    model = None if named else settings.pop("model")
    analyser = Analyser(people, _settings(settings), model)
    warnings = unused_roles(analyser.model.info if analyser.model else None, people)
    return _events(warnings, analyser, blocks)


def _settings(given: dict[str, Any]) -> AnalysisSettings:
    readers: dict[str, Callable[[Any], Any]] = {"model": str, "chair": _label}  # str takes a Path
    settings = {name: readers.get(name, _plain)(value) for name, value in given.items()}
    try:
        return msgspec.convert(settings, AnalysisSettings)
    except msgspec.ValidationError as error:
        known = ", ".join(AnalysisSettings.__struct_fields__)
        raise SettingsError(f"{error}. The settings are {known}.") from None


def _events(
    first: list[Notice], analyser: Analyser, blocks: Iterable[Samples | Frames]
) -> Iterator[Update | End]:
    yield from first
    for block in blocks:
        yield from analyser.feed(block)
    yield from analyser.finish()


def _blocks(audio: NDArray[Any], rate: int) -> Iterator[Samples]:
    """The audio at 16 kHz with full scale at 1, a few seconds at a time."""
    import soxr

    scale = np.float32(1 / _full_scale(audio))
    resampler = soxr.ResampleStream(rate, SAMPLE_RATE, audio.shape[1])
    step = round(BLOCK_SECONDS * rate)
    for first in range(0, len(audio), step):
        block = np.multiply(audio[first : first + step], scale, dtype=np.float32, order="C")
        last = first + step >= len(audio)
        yield block if rate == SAMPLE_RATE else resampler.resample_chunk(block, last=last)


def _full_scale(audio: NDArray[Any]) -> float:
    """The values tell it, not their type: a list or an int32 array may hold 16-bit samples."""
    if audio.dtype.kind == "i" and audio.itemsize <= 2:
        return 2.0 ** (8 * audio.itemsize - 1)
    peak, uses_low_byte = 0.0, False
    for first in range(0, len(audio), SAMPLE_RATE):
        values = audio[first : first + SAMPLE_RATE].astype(np.float64)
        values = values[np.isfinite(values)]
        if (values != values.round()).any():
            return 1
        peak = max(peak, np.abs(values).max(initial=0))
        uses_low_byte = uses_low_byte or bool((values % 256).any())
    if audio.dtype.kind == "f" and peak <= 1:
        return 1
    # Readers put 16 or 24 bits at the top of 32, so a quiet file of those has an empty low byte.
    widths = (16, 24, 32) if uses_low_byte else (16, 32)
    return 2.0 ** (next((bits for bits in widths if peak <= 2 ** (bits - 1)), 64) - 1)
