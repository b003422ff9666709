"""The documented patterns by which recorders name their files."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from srr.errors import InputError
from streamer.text import some

AMI_FILE = re.compile(r"(?i)(?P<meeting>\w+)\.(?P<kind>Headset|Lapel|Array\d|Mix)-(?P<number>\w+)")
_ZOOM_WHOLE = r"(?:audio|video)(\d{9,11})|audio_only(_\d)?|zoom_\d+|GMT\d{8}-\d{6}_Recording\w*"
_ZOOM = r"audio(.*\d{10})"  # a name, the person's number, and the recording's id
_RIVERSIDE = r"riverside_(.+?)_(?:raw|compressed)[-_](?:synced[-_])?(?:audio|video).*"
_CRAIG = r"([1-9]\d?)-(.+?)(?:_0)?"
# Recorders that pad every track to the recording's start: older Zoom, its cloud, AMI, Riverside.
_PADDED = (
    r"audio_only_\d+_(.+)",
    r"audio only - (.+)",
    r"\w+\.((?:Headset|Lapel)-\d+)",
    r"riverside_(.+?)_\w+-synced.*",
)
_PART = r"(.*?)[\W_]*(?<![^\W_])(part|(?<=.)pt|take)[ _.-]*(\d{1,3})\)?"


class Caller(NamedTuple):
    """What a call recorder's name for a file says."""

    name: str
    take: str | None
    """The take to whose start the file is padded; None if it is not padded."""


def is_zoom_folder(folder: PurePosixPath) -> bool:
    return folder.name.lower() == "audio record"


def is_whole(file: PurePosixPath) -> bool:
    """Whether a recorder gives this name to the sound of a whole meeting."""
    others = r"\w+\.((Mix|Array\d)-\w+|Closeup\d|Corner|Overhead)|riverside_screenshare_.*"
    is_zooms = not is_zoom_folder(file.parent) and _match(_ZOOM_WHOLE, file.stem)
    return bool(is_zooms or _match(others, file.stem))


def by_products(files: Sequence[PurePosixPath]) -> dict[PurePosixPath, str]:
    """The files that a recorder writes beside each person's own, with what they are."""
    ami = {file: match for file in files if (match := AMI_FILE.fullmatch(file.stem))}
    if len(meetings := {match["meeting"] for match in ami.values()}) > 1:
        raise InputError(f"These are several meetings: {some(list(meetings))}. Give one's files.")
    kinds = {file: match["kind"].lower() for file, match in ami.items()}
    spare = dict.fromkeys(filter(is_whole, files), "the whole meeting's sound")
    if "headset" in kinds.values():
        spare |= {file: "a lapel" for file, kind in kinds.items() if kind == "lapel"}
    return spare if len(spare) < len(files) else {}


def part(stem: str) -> tuple[str, int]:
    """Ana and 2 for Ana_part2, which goes on from Ana_part1. A take or a whole file has 0."""
    match = _match(_PART, stem)
    return (match[1], 0 if match[2].lower() == "take" else int(match[3])) if match else (stem, 0)


def callers(files: Sequence[PurePosixPath]) -> dict[PurePosixPath, Caller]:
    """Whose each file is, if Zoom, Riverside, Craig or AMI named it."""
    stems = {file.stem for file in files if not is_whole(file)}
    zoom = [match[1] for stem in stems if (match := _match(_ZOOM, stem))]
    ids = [len(match[1] or "") for file in files if (match := _match(_ZOOM_WHOLE, file.stem))]
    digits = max(ids, default=0) or (
        11 if len({text[-11:] for text in zoom}) == 1 < len(zoom) else 10
    )
    craig = {stem: match for stem in stems if (match := _match(_CRAIG, stem))}
    craig = craig if len({match[1] for match in craig.values()}) == len(craig) else {}
    untagged = {re.sub(r"_\d{4}$", "", match[2]) for match in craig.values()}
    has_tags = len(untagged) == len(craig) and all(re.search(r"_(\d{4}|0)$", x) for x in craig)

    def read(stem: str) -> tuple[str, str | None] | None:
        if padded := next(filter(None, (_match(pattern, stem) for pattern in _PADDED)), None):
            return padded[1], ""
        if match := _match(_ZOOM, stem):
            number = r"(1\d|\d)$" if len(zoom) > 9 else r"\d$"
            return re.sub(number, "", match[1][:-digits]), stem[-digits:]
        if match := craig.get(stem):
            return (re.sub(r"_\d{4}$", "", match[2]) if has_tags else match[2]), ""
        return (match[1], None) if (match := _match(_RIVERSIDE, stem)) else None

    return {
        file: Caller(*found) for file in files if file.stem in stems and (found := read(file.stem))
    }


def _match(pattern: str, stem: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, stem, re.IGNORECASE)
