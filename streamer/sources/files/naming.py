"""What the files say of a meeting: its people's names, their starts, its title and its date."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path, PurePosixPath

from streamer.settings import MAX_NAME
from streamer.sources.files import recorders
from streamer.sources.media.tracks import AudioTrack
from streamer.text import printable

CALL = "call"
"""The clock of a recorder that pads each person's file to the start of the take."""
_COLLECTIVE = r"(?i)(?<![a-z])(mix(ed|down)?|combined|all|every\w+|master|room)(?![a-z])"


def sounds_collective(track: AudioTrack) -> bool:
    """Whether it is called a mix or a room, so that it must show a voice of its own."""
    is_callers = recorders.callers([track.item.name])
    title = track.item.name.stem if track.is_only_track else track.title
    return not is_callers and bool(re.search(_COLLECTIVE, title))


def stated_starts(
    tracks: Sequence[AudioTrack], files: Sequence[PurePosixPath], seconds: Sequence[float]
) -> list[tuple[str, float] | None]:
    """For tracks of these lengths: a clock, and the second on it at which the files put each."""
    callers, files = recorders.callers(files), [track.item.name for track in tracks]
    takes = [callers[file].take if file in callers else None for file in files]
    lengths = {
        take: length
        for length, take in sorted(zip(seconds, takes, strict=True), key=lambda x: x[0])
    }
    dates = {
        take: track.recorded for take, track in zip(takes, tracks, strict=True) if take is not None
    }
    order = sorted(dates, key=lambda take: (all(dates.values()) and dates[take], take))
    parts = [(file.parent, *recorders.part(file.stem)) for file in files]

    def stated(
        track: AudioTrack, take: str | None, part: tuple[object, str, int]
    ) -> tuple[str, float] | None:
        if take is not None:
            return CALL, sum(
                lengths[earlier] for earlier in order[: order.index(take)] if take and earlier
            )
        if part[2]:
            earlier = {x[2]: n for x, n in zip(parts, seconds, strict=True) if x[:2] == part[:2]}
            return "parts", sum(length for number, length in earlier.items() if number < part[2])
        if not track.is_only_track:
            return str(track.item.origin), 0
        return ("timecode", track.timecode) if track.timecode else None

    return [*map(stated, tracks, takes, parts, strict=True)]


def people(
    tracks: Sequence[AudioTrack], channels: Sequence[int | None], files: Sequence[PurePosixPath]
) -> list[str]:
    """A name for each track's channel, from 1; empty where there is none. `files` are all given."""
    callers = recorders.callers(files)
    plain = list(dict.fromkeys(x.item.name for x in tracks if x.item.name not in callers))
    by_file = dict(zip(plain, _own_names(plain), strict=True)) | {
        k: x.name for k, x in callers.items()
    }
    has_titles = len({track.title for track in tracks if not track.is_only_track}) > 1
    names = []
    for track, channel in zip(tracks, channels, strict=True):
        name = by_file[track.item.name] if track.is_only_track else track.title * has_titles
        side = channel and (("left", "right")[channel - 1] if track.channels == 2 else channel)
        name = name.strip()[: MAX_NAME - 12] if len(set(tracks)) > 1 else ""
        names.append(f"{name} {side}" if name and side else name)
    return names


def title(paths: Sequence[Path], tracks: Sequence[AudioTrack]) -> str:
    first = tracks[0].item.name
    if ami := recorders.AMI_FILE.fullmatch(first.stem):
        return ami["meeting"][:MAX_NAME]
    if len(paths) == 1 and not paths[0].is_dir():
        return printable(paths[0].stem)[:MAX_NAME]
    holds_all = (x for x in first.parents if all(x in t.item.name.parents for t in tracks))
    folder = PurePosixPath(paths[0].resolve()) if len(paths) == 1 else next(holds_all, first.parent)
    folder = folder.parent if recorders.is_zoom_folder(folder) else folder
    return printable(folder.name)[:MAX_NAME] or "Meeting"


def date(title: str, tracks: Sequence[AudioTrack]) -> datetime | None:
    """From a title as Zoom and OBS write it, or else from the earliest of the files' tags."""
    if match := re.search(r"(\d{4}-\d\d-\d\d)[ _](\d\d)[.-](\d\d)[.-](\d\d)", title):
        with suppress(ValueError, OverflowError, OSError):
            return datetime.fromisoformat(match.expand(r"\1 \2:\3:\4")).astimezone()
    return min((track.recorded for track in tracks if track.recorded), default=None)


def _own_names(files: Sequence[PurePosixPath]) -> list[str]:
    """Ana and Ben from standup_Ana_v2 and standup_Ben_v2, or from Ana/audio and Ben/audio."""
    stems = [recorders.part(file.stem)[0] for file in files]
    if len(set(stems)) < 2:
        has_folders = len({file.parent for file in files}) > 1
        return [x.parent.name if has_folders else stems[0] or x.parent.name for x in files]
    words = [re.split(r"(\s+-\s+|[_.-])", stem) for stem in stems]
    for end in (0, -1):
        while min(map(len, words)) > 2 and len({own[end] for own in words}) == 1:
            words = [own[2:] if end == 0 else own[:-2] for own in words]
    names = ["".join(own) for own in words]
    return names if all(any(map(str.isalpha, name)) for name in names) else stems
