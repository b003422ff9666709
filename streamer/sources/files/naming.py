"""What file names say: whose track it is, or that it is everybody's."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from streamer.settings import MAX_NAME

ZOOM_TRACKS = "audio record"
AMI_FILE = re.compile(
    r"(?P<meeting>\w+)\.(?P<kind>Headset|Lapel|Array\d|Mix)-(?P<number>\w+)", re.IGNORECASE
)
_RIVERSIDE = r"riverside_(.+?)_(?:raw|compressed)[-_](?:synced[-_])?(?:audio|video).*"
_PERSON = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"audio_only_\d+_(.+)",  # Zoom until 2021
        r"audio only - (.+)",  # Zoom's cloud
        r"audio(\D.*?)\d{9,}",  # Zoom: a number and the recording's id follow the name
        _RIVERSIDE,
        r"\d{1,2}-(\D.*?)(?:_0|_\d{4})?",  # Craig: the track's number, and Discord's tag
        r"\w+\.((?:Headset|Lapel)-\d+)",  # AMI
    )
]
_ZOOM_WHOLE = re.compile(
    r"(audio|video)\d{9,}|audio_only(_\d)?|zoom_\d+|GMT\d{8}-\d{6}_Recording(_\w*\d+x\d+)?",
    re.IGNORECASE,
)
_MIX = {"mix", "mixed", "mixdown", "downmix", "combined", "merged", "composite", "screenshare"}
_MIX_IF_ALONE = {"all", "everybody", "everyone", "full", "master", "meeting", "room", "together"}
_FILLER = {"audio", "call", "down", "final", "main", "mic", "mono", "participants", "podcast"}
_FILLER |= {"recording", "session", "speakers", "stereo", "track", "tracks"}
_SEPARATOR = re.compile(r"(\s+-\s+|[_.-])")


def is_zoom_mix(name: PurePosixPath) -> bool:
    return name.parent.name.lower() != ZOOM_TRACKS and bool(_ZOOM_WHOLE.fullmatch(name.stem))


def mixes(titles: Sequence[str]) -> list[bool]:
    """Which titles call their track a mix. Words that most titles have say nothing."""
    words = [_words(title) for title in titles]
    different = set(titles)
    counts = Counter(word for title in different for word in _words(title))
    common = {word for word, count in counts.items() if count > len(different) / 2}
    found = []
    for title, all_words in zip(titles, words, strict=True):
        own = all_words - common - _FILLER
        surnamed_mix = len(own - _MIX_IF_ALONE) == 2 and bool(
            re.search(r"[A-Z][a-z]+[ _]?Mix\d*$", title)
        )
        found.append(bool(own) and (own <= _MIX_IF_ALONE or bool(own & _MIX)) and not surnamed_mix)
    return found


def owner(name: PurePosixPath) -> tuple[PurePosixPath | None, str]:
    """The same for the files of one person's track in several formats."""
    riverside = re.fullmatch(_RIVERSIDE, name.stem, re.IGNORECASE)
    return (None, riverside[1].casefold()) if riverside else (name.parent, name.stem.casefold())


def people(files: Sequence[PurePosixPath]) -> list[str]:
    """A distinct name for each file's person."""
    stems = [file.stem for file in files]
    if len(set(stems)) == 1:
        return distinct([file.parent.name for file in files])
    by_tool = [_by_tool(stem) for stem in stems]
    return distinct(by_tool if by_tool != stems else _without_common_ends(stems))


def distinct(names: Sequence[str]) -> list[str]:
    """The names, short enough to show, with a number after each repeat."""
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        name = name.strip()[: MAX_NAME - 5] or "?"
        seen[name.casefold()] += 1
        result.append(name if (count := seen[name.casefold()]) == 1 else f"{name} ({count})")
    return result


def _words(title: str) -> set[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title)
    return set(re.findall(r"[^\W\d_]+", spaced.casefold()))


def _by_tool(stem: str) -> str:
    match = next(filter(None, (pattern.fullmatch(stem) for pattern in _PERSON)), None)
    return match[1] if match else stem


def _without_common_ends(stems: list[str]) -> list[str]:
    """Ana and Ben from standup_Ana_v2 and standup_Ben_v2; but mic_1 and mic_2 stay whole."""
    parts = [_SEPARATOR.split(stem) for stem in stems]
    for end in (0, -1):
        while min(map(len, parts)) > 2 and len({own[end] for own in parts}) == 1:
            parts = [own[2:] if end == 0 else own[:-2] for own in parts]
    names = ["".join(own) for own in parts]
    return names if all(any(map(str.isalpha, name)) for name in names) else stems
