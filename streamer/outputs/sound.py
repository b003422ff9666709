"""An even mix of a recorded meeting, read again from its recording: in clips, or kept whole."""

from contextlib import closing
from math import ceil
from pathlib import Path

import msgspec

from srr.clock import SAMPLE_RATE
from srr.errors import InputError
from srr.events import Notice
from streamer.outputs.files import drafted
from streamer.record.audio import HEADER_BYTES, GrowingWav, pcm, wav_header
from streamer.record.folder import MIX
from streamer.record.origin import origin_of
from streamer.record.reading import Record, read_record
from streamer.settings import Settings
from streamer.sources.mix import mix
from streamer.sources.source import Source

MAX_CLIP = 120
"""Seconds."""


def left_out(record: Record) -> set[str]:
    """The ids of everyone who was left out, for all of the meeting or for a part."""
    notices = (event for event in record.events() if isinstance(event, Notice))
    return {who for notice in notices if notice.code == "excluded" for who in notice.participants}


def can_mix(record: Record) -> bool:
    """Whether the recording is at hand."""
    return _paths_today(record) is not None


def clip(folder: Path, start: float, end: float) -> bytes:
    """A stretch of the meeting, in seconds, as a mono WAV file."""
    if not 0 <= start < end <= start + MAX_CLIP:
        raise InputError(f"A clip runs forwards from 0 s or later, for {MAX_CLIP:g} s at most.")
    if (folder / MIX).exists():
        with (folder / MIX).open("rb") as file:
            file.seek(min(HEADER_BYTES + 2 * round(start * SAMPLE_RATE), file.seek(0, 2)))
            data = file.read(2 * round((end - start) * SAMPLE_RATE))
    else:
        record = read_record(folder)
        with closing(_reopen(record)) as source:
            data = pcm(mix(source, start, end - start, _silenced(record)))
    return wav_header(len(data) // 2, 1) + data


def keep_mix(record: Record) -> None:
    """Write mix.wav into the meeting's folder, unless it is there."""
    path = record.path.with_name(MIX)
    if path.exists():
        return
    end = max((event.t for event in record.events()), default=0)
    silenced = _silenced(record)
    with (
        closing(_reopen(record)) as source,
        drafted(path) as draft,
        closing(GrowingWav(draft, 1)) as wav,
    ):
        for start in range(0, ceil(end), MAX_CLIP):
            wav.write(start * SAMPLE_RATE, mix(source, start, min(end - start, MAX_CLIP), silenced))


def _silenced(record: Record) -> list[int]:
    """The source's speakers who were left out."""
    ids, roster = left_out(record), record.roster
    return [i for i, id in enumerate(roster.speakers) if roster.merged.get(id, id) in ids]


def _paths_today(record: Record) -> list[str] | None:
    """Where the SOURCEs are, if they and all the files in them are as they were."""
    origin = origin_of(record)
    found = [origin.find(path, record.path.parent) for path in origin.paths]
    files = [origin.find(path, record.path.parent) for path in origin.sizes]
    return [str(path) for path in found] if found and all(found + files) else None


def _reopen(record: Record) -> Source:
    from streamer.sources.opening import open_source

    origin, folder = origin_of(record), record.path.parent
    if not origin.paths:
        raise InputError(f"The meeting in {folder} has no recording to read again.")
    if not (paths := _paths_today(record)):
        raise InputError(
            f"The recording of {folder} is gone or has changed. Put it back at {origin.paths[0]}."
        )
    return open_source(paths, msgspec.convert(origin.settings, Settings))
