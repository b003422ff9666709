"""How a report plays its meeting, written as a script that lies beside the report.

The script holds the only links to the recording, so a report that is passed on has none.
"""

import json
import os
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import quote

from srr.events import Track
from streamer.outputs.sound import can_mix, left_out
from streamer.record.folder import MIX
from streamer.record.origin import origin_of
from streamer.record.reading import Record, read_record
from streamer.text import printable

Way = Literal["links", "choice", "server", "none"]
"""The page follows links, asks for the files and mixes them, asks the server, or plays nothing."""

_CONTAINERS = {"wav", "flac", "mp3", "aac", "ogg", "matroska", "mov"}
_CODECS = {
    *("pcm_u8", "pcm_s16le", "pcm_s24le", "pcm_s32le", "pcm_f32le", "pcm_alaw", "pcm_mulaw"),
    *("flac", "mp3", "aac", "opus", "vorbis"),
}
"""With `_CONTAINERS`, FFmpeg's names for what browsers decode."""
_KEEP = "`srr report DIR --keep-audio` stores an even mix in the folder, which plays at once."
_GONE = "The recording is no longer where it was analysed."
_LEFT_OUT = "Someone was left out, and the recording holds their voice, so it is not played."


class Located(NamedTuple):
    """A track, and where its file is today."""

    track: Track
    path: Path | None


def has_audio(record: Record) -> bool:
    """Whether the meeting had audio that outlasts it, at hand or not."""
    return bool(origin_of(record).paths) or record.path.with_name(MIX).exists()


def playable_tracks(record: Record) -> list[Located]:
    """The kept mix, or else the recording's files unless someone was left out."""
    folder = record.path.parent
    if (folder / MIX).exists():
        return [Located(Track(MIX), (folder / MIX).resolve())]
    origin = origin_of(record)
    tracks = [] if left_out(record) else record.header.audio
    return [Located(track, origin.find(track.path, folder)) for track in tracks]


def local_script(record: Record) -> str:
    """The script for a report that is opened from its folder."""
    tracks = playable_tracks(record)
    way, why = _way(record, tracks)
    if way != "links" and can_mix(record):
        why = f"{why} {_KEEP}"
    described = [_described(located, record.path.parent) for located in tracks]
    return _script(record, way, why, described if way != "none" else [])


def served_script(folder: Path, *, lasting: bool) -> str:
    """The script for a report that a server sends, along with clips of an even mix."""
    record = read_record(folder)
    if not lasting:
        return _script(record, "none", "To listen, open report.html in the meeting's folder.", [])
    if (folder / MIX).exists() or can_mix(record):
        return _script(record, "server", "", [])
    return _script(record, "none", "The meeting's audio is not on this computer.", [])


def _way(record: Record, tracks: list[Located]) -> tuple[Way, str]:
    """The way to play these tracks, and why, if it is not by following links."""
    if not tracks:
        if left_out(record):
            return "none", _LEFT_OUT
        return "none", "A browser cannot open this recording." if can_mix(record) else _GONE
    paths = [path for _, path in tracks if path]
    if len(paths) < len(tracks):
        return "choice", f"{_GONE} Choose it here to play it."
    widths = [_browser_channels(path) for path in paths]
    if not all(widths):
        return "none", "Browsers cannot decode this recording's format."
    pairs = zip(tracks, widths, strict=True)
    if any(width > 2 or 0 < len(x.track.channels) < width for x, width in pairs):
        return "choice", (
            "A browser would play this recording's channels unevenly. Choose it here, and the "
            "page mixes them."
        )
    return "links", ""


def _browser_channels(path: Path) -> int:
    """How many channels a browser finds in a file; 0 if it cannot decode all of its audio."""
    import av

    try:
        with path.open("rb") as file, av.open(file, "r") as container:
            first, *others = container.streams.audio
            known = _CONTAINERS.intersection(container.format.name.split(","))
            decodes = known and first.codec_context.codec.canonical_name in _CODECS
            return first.codec_context.channels if decodes and not others else 0
    except av.FFmpegError, OSError, ValueError:
        return 0


def _described(located: Located, folder: Path) -> dict[str, object]:
    track, path = located
    return {
        "url": path and _url(path, folder),
        "name": printable(Path(track.path).name),
        "start": track.start,
        "drift": track.drift,
        "channels": track.channels,
    }


def _url(path: Path, folder: Path) -> str:
    """A relative link, which still holds after a project's folder has moved."""
    try:
        return quote(os.fsencode(os.path.relpath(path, folder.resolve()).replace(os.sep, "/")))
    except ValueError:  # on another Windows drive
        return path.as_uri()


def _script(record: Record, way: Way, why: str, tracks: list[dict[str, object]]) -> str:
    audio = {"meeting": record.header.meeting, "way": way, "why": why, "tracks": tracks}
    return f"globalThis.srrAudio = {json.dumps(audio)};\n"
