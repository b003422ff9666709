"""From what a user typed as SOURCE... to a source. Each kind is imported only when it is needed."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from srr.corpus.timings import SUFFIXES
from srr.errors import InputError, SettingsError
from streamer.ami.cache import corpus_folder
from streamer.record.folder import RECORD
from streamer.settings import Settings
from streamer.sources import matching
from streamer.sources.shared import with_voices
from streamer.sources.source import Source


def open_source(
    sources: Sequence[str], settings: Settings, *, yes: bool = False, patient: bool = False
) -> Source:
    """One meeting, checked. `yes` allows a large download, and `patient` a pipe to read ahead."""
    if list(sources) == ["-"]:
        from streamer.sources.pipe import PipeSource

        return with_voices(PipeSource(settings, patient=patient), settings)
    for typed in sources:
        if re.match(r"[a-z][a-z0-9+]+://", typed, re.IGNORECASE):
            raise InputError(f"{typed} is an address. Download it, and give the file.")
    if not sources or "" in sources:
        raise InputError("A SOURCE is empty. Give a recording, timings or an AMI meeting ID.")
    timings = [found for source in sources if (found := timings_of(source))]
    audio = [source for source in sources if not timings_of(source)]
    if audio and sources[0] in audio and len(sources) > 2:
        timings = []  # a wildcard has taken in a recorder's notes: timings come first
    whole = [source for source in audio if source == "-" or ami_id(source)]
    if len(timings) > 1 or (whole and len(audio) > 1) or (timings and "-" in audio):
        raise InputError(
            f"{(whole or sources)[0]} is a whole meeting, and other sources are given with it. "
            "Give it alone, or use `srr analyse --each`."
        )
    if (whole or not audio) and (
        any(settings.offsets) or settings.capture.channels or settings.tracks
    ):
        raise SettingsError(
            f"{sources[0]} has no channels to choose or files to align. Remove the channels and "
            "offsets; --exclude leaves people out."
        )
    if not timings:
        source = _audio(audio, settings, yes)
    else:
        from streamer.sources.timeline import open_timeline

        timeline = open_timeline(*timings[0])
        if not audio:
            return with_voices(timeline, settings)
        from streamer.sources.timed_audio import TimedAudio

        with ExitStack() as undo:
            recording = _audio(audio, replace(settings, names=[], formal_roles=[]), yes)
            undo.callback(recording.close)
            source = TimedAudio(timeline, recording)
            undo.pop_all()
    source.paths = sources
    return with_voices(source, settings)


def headsets(paths: Sequence[Path]) -> Source:
    """One file for each person, in the order given, with nothing left out."""
    from streamer.sources.files.opening import as_given

    return as_given(paths)


def ami_id(source: str) -> str | None:
    """The AMI meeting that a SOURCE names, unless a recording here has that name."""
    path = Path(source)
    if not (id := matching.as_id(source)) or path.is_file():
        return None
    # `srr analyse ES2002d --out ES2002d` leaves a folder that is no recording.
    holds_audio = path.is_dir() and not (path / RECORD).exists() and any(path.iterdir())
    return None if holds_audio else id


def timings_of(source: str) -> tuple[Path, str | None] | None:
    """The file, and the meeting after its #, if the SOURCE is timings or a folder of them alone."""
    path = Path(source)
    if path.is_dir():
        inside = list(islice((x for x in path.iterdir() if not x.name.startswith(".")), 2))
        return timings_of(str(inside[0])) if len(inside) == 1 and inside[0].is_file() else None
    if path.suffix.lower() in (".rttm", *SUFFIXES):
        return path, None
    match = re.fullmatch(r"(.+?\.rttm)#(.*)", source, re.IGNORECASE)
    return (Path(match[1]), match[2]) if match and Path(match[1]).is_file() else None


def _audio(sources: Sequence[str], settings: Settings, yes: bool) -> Source:
    id = ami_id(sources[0])
    return _ami_meeting(id, yes) if id else _files([*map(Path, sources)], settings)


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
    from streamer.sources.files.opening import open_recording
    from streamer.sources.files.recorders import AMI_FILE

    recording = open_recording(paths, settings)
    if recording.shared or not (id := matching.id_in(recording.routes[0].track.item.name.stem)):
        return recording
    numbers: list[str | int] = [""] * len(recording.speakers)
    whole = True
    for track, channel, column, clock in recording.routes:
        match = AMI_FILE.fullmatch(track.item.name.stem)
        whole = whole and bool(match or track.item.name.stem == id) and not clock.start
        if channel is not None:
            numbers[column] = channel
        elif match and match["number"].isdecimal():
            numbers[column] = int(match["number"])
    matching.annotate(recording, id, matching.corpus_near(paths[0]), numbers, whole=whole)
    return recording
