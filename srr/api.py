"""The whole analysis in one call: a timeline or samples in, events out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from srr.analysis.analyser import Analyser, Update
from srr.analysis.people import lettered
from srr.clock import SAMPLE_RATE
from srr.corpus.rttm import timeline_of
from srr.errors import InputError, SettingsError
from srr.events import End, Participant
from srr.frames import Frames, Samples
from srr.settings import MAX_HOURS, MAX_PEOPLE, MAX_RATE, MIN_RATE, AnalysisSettings
from srr.turns.timeline import Span, Timeline

BLOCK_SECONDS = 10


def analyse_samples(
    samples: ArrayLike,
    rate: int,
    *,
    names: Sequence[str] = (),
    formal_roles: Sequence[str | None] = (),
    **settings: Any,
) -> Iterator[Update | End]:
    """The events of a recording shaped (samples, people): floats within ±1, or signed integers.

    `settings` are those of `AnalysisSettings`.
    """
    audio = np.asarray(samples)
    if audio.ndim != 2 or audio.shape[1] > MAX_PEOPLE or audio.dtype.kind not in "fi":
        raise InputError(
            f"The samples are {audio.dtype} shaped {audio.shape}. Give floats or signed integers "
            f"shaped (samples, people), for at most {MAX_PEOPLE} people."
        )
    if not MIN_RATE <= rate <= MAX_RATE:
        raise InputError(f"{rate} Hz is not from {MIN_RATE} to {MAX_RATE}. Give the true rate.")
    people = lettered(audio.shape[1], names)
    return _events(_analyser(people, formal_roles, settings), _blocks(audio, rate))


def analyse_timeline(
    speech: Timeline | Iterable[tuple[str, float, float]],
    *,
    formal_roles: Sequence[str | None] = (),
    **settings: Any,
) -> Iterator[Update | End]:
    """The events of a timeline, or of (speaker, start, end) in seconds.

    Speakers are in natural order: s2 comes before s10.

    `settings` are those of `AnalysisSettings`.
    """
    if not isinstance(speech, Timeline):
        spans = [Span(*span) for span in speech]
        for span in spans:
            if not 0 <= span.start <= span.end <= MAX_HOURS * 3600:
                raise InputError(
                    f"{span.speaker} speaks from {span.start} to {span.end}. Give (speaker, start, "
                    f"end) in seconds, within {MAX_HOURS} hours."
                )
        speech = timeline_of(spans)
    people = [Participant(speaker, speaker) for speaker in speech.speakers]
    return _events(_analyser(people, formal_roles, settings), speech.frames())


def _analyser(
    people: list[Participant], formal_roles: Sequence[str | None], settings: dict[str, Any]
) -> Analyser:
    if formal_roles:
        if len(formal_roles) != len(people):
            raise SettingsError(f"Give {len(people)} formal roles, not {len(formal_roles)}.")
        people = [Participant(p.id, p.name, r) for p, r in zip(people, formal_roles, strict=True)]
    if "model" in settings:
        settings["model"] = str(settings["model"])  # it may be a Path
    try:
        checked = msgspec.convert(settings, AnalysisSettings)
    except msgspec.ValidationError as error:
        known = ", ".join(AnalysisSettings.__struct_fields__)
        raise SettingsError(f"{error}. The settings are {known}.") from None
    return Analyser(people, checked)


def _events(analyser: Analyser, blocks: Iterable[Samples | Frames]) -> Iterator[Update | End]:
    for block in blocks:
        yield from analyser.feed(block)
    yield from analyser.finish()


def _blocks(audio: np.ndarray[Any, Any], rate: int) -> Iterator[Samples]:
    """The audio at 16 kHz with full scale at 1, a few seconds at a time."""
    import soxr

    scale = np.float32(1 if audio.dtype.kind == "f" else 2.0 ** (1 - 8 * audio.itemsize))
    resampler = soxr.ResampleStream(rate, SAMPLE_RATE, audio.shape[1])
    step = round(BLOCK_SECONDS * rate)
    for first in range(0, len(audio), step):
        block = np.multiply(audio[first : first + step], scale, dtype=np.float32, order="C")
        last = first + step >= len(audio)
        yield block if rate == SAMPLE_RATE else resampler.resample_chunk(block, last=last)
