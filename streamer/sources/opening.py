"""From what a user typed as SOURCE... to a source. Each kind is imported only when it is needed."""

import re
from collections.abc import Sequence
from pathlib import Path

from srr.errors import InputError, SettingsError
from streamer.ami.cache import corpus_folder
from streamer.record.folder import RECORD
from streamer.settings import Settings
from streamer.sources import matching
from streamer.sources.source import Source


def open_source(
    sources: Sequence[str], settings: Settings, *, yes: bool = False, patient: bool = False
) -> Source:
    """One meeting, checked. `yes` allows a large download, and `patient` a pipe to read ahead."""
    if list(sources) == ["-"]:
        from streamer.sources.pipe import PipeSource

        return PipeSource(settings, patient=patient)
    for typed in sources:
        if re.match(r"[a-z][a-z0-9+]+://", typed, re.IGNORECASE):
            raise InputError(f"{typed} is an address. Download it, and give the file.")
    whole = [source for source in sources if source == "-" or ami_id(source)]
    if len(sources) > 1 and (whole or all(map(rttm_of, sources))):
        raise InputError(
            f"{(whole or sources)[0]} is a whole meeting, and other sources are given with it. "
            "Give it alone, or use `srr analyse --each`."
        )
    if not sources or "" in sources:
        raise InputError("A SOURCE is empty. Give a recording, an RTTM file or an AMI meeting ID.")
    id, rttm = ami_id(sources[0]), rttm_of(sources[0]) if len(sources) == 1 else None
    if (id or rttm) and (any(settings.offsets) or settings.capture.channels):
        raise SettingsError(
            f"{sources[0]} has no channels to choose or files to align. Remove the channels and "
            "offsets; --exclude leaves people out."
        )
    if rttm and not id:
        from streamer.sources.timeline import open_rttm

        return open_rttm(*rttm)
    source = _ami_meeting(id, yes) if id else _files([*map(Path, sources)], settings)
    source.paths = sources
    return source


def headsets(paths: Sequence[Path]) -> Source:
    """One file for each person, in the order given, with nothing left out."""
    from streamer.sources.files.casting import as_given

    return as_given(paths)


def ami_id(source: str) -> str | None:
    """The AMI meeting that a SOURCE names, unless a recording here has that name."""
    path = Path(source)
    if not (id := matching.as_id(source)) or path.is_file():
        return None
    # `srr analyse ES2002d --out ES2002d` leaves a folder that is no recording.
    holds_audio = path.is_dir() and not (path / RECORD).exists() and any(path.iterdir())
    return None if holds_audio else id


def rttm_of(source: str) -> tuple[Path, str | None] | None:
    """The file, and the meeting after its #, if the SOURCE is a timeline."""
    if source.lower().endswith(".rttm"):
        return None if Path(source).is_dir() else (Path(source), None)
    match = re.fullmatch(r"(.+?\.rttm)#(.*)", source, re.IGNORECASE)
    return (Path(match[1]), match[2]) if match and Path(match[1]).is_file() else None


def _ami_meeting(id: str, yes: bool) -> Source:
    from srr.corpus.ami import Corpus
    from streamer.ami.fetching import ensure

    ensure(id, yes=yes)
    corpus = Corpus(corpus_folder())
    source = headsets(corpus.headsets(id))
    source.speakers = corpus.meeting(id).participants
    matching.annotate(source, id, corpus, [person.id for person in source.speakers], whole=True)
    return source


def _files(paths: list[Path], settings: Settings) -> Source:
    from streamer.sources.files.casting import open_recording
    from streamer.sources.files.naming import AMI_FILE

    recording = open_recording(paths, settings)
    first = recording.strands[0].track.item.name.stem
    if not (id := matching.id_in(first)):
        return recording
    numbers: list[str | int] = [""] * len(recording.speakers)
    whole = not any(settings.offsets)
    for strand in recording.strands:
        stem = strand.track.item.name.stem
        match = AMI_FILE.fullmatch(stem)
        whole = whole and bool(match or stem == id)
        if match and match["number"].isdecimal():
            numbers[strand.columns[0]] = int(match["number"])
        if len(recording.strands) == 1:
            for column, channel in zip(strand.columns, strand.channels or (), strict=False):
                numbers[column] = channel
    matching.annotate(recording, id, matching.corpus_near(paths[0]), numbers, whole=whole)
    return recording
