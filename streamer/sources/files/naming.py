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
_ZOOM = (
    r"audio_only_\d+_(.+)",  # until 2021
    r"audio only - (.+)",  # in the cloud
    r"audio(\D.*?)\d{9,}",  # a number and the recording's id follow the name
)
_CRAIG = r"\d{1,2}-(\D.*?)(?:_0|_\d{4})?"  # the track's number, and Discord's tag
_PERSON = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (*_ZOOM, _RIVERSIDE, _CRAIG, r"\w+\.((?:Headset|Lapel)-\d+)")
]
_PIECE = re.compile(r"(.*?)[\W_]*(?<![^\W_])(part|(?<=.)pt|take)[ _.-]*(\d{1,3})\)?", re.IGNORECASE)
_ZOOM_WHOLE = re.compile(
    r"(audio|video)\d{9,}|audio_only(_\d)?|zoom_\d+|GMT\d{8}-\d{6}_Recording(_\w*\d+x\d+)?",
    re.IGNORECASE,
)
_MIX = {"mix", "mixed", "mixdown", "downmix", "combined", "merged", "composite", "screenshare"}
_MIX_IF_ALONE = {"all", "everybody", "everyone", "full", "master", "meeting", "room", "together"}
_FILLER = {"audio", "call", "down", "final", "main", "mic", "mono", "participants", "podcast"}
_FILLER |= {"recording", "session", "speakers", "stereo", "track", "tracks"}
_CLIP = {"ad", "advert", "bumper", "check", "ident", "intro", "jingle", "music", "outro", "promo"}
_CLIP |= {"sample", "sfx", "soundcheck", "sting", "stinger", "test", "testing", "theme", "tone"}
_FOOTAGE = {"camera", "film", "gallery", "screen", "video", "view", "wide"}
_SEPARATOR = re.compile(r"(\s+-\s+|[_.-])")


def is_whole_by_tool(name: PurePosixPath) -> bool:
    """Whether Zoom or AMI gives this name to the sound of a whole meeting."""
    ami = AMI_FILE.fullmatch(name.stem)
    is_zooms = name.parent.name.lower() != ZOOM_TRACKS and _ZOOM_WHOLE.fullmatch(name.stem)
    return bool(is_zooms or (ami and ami["kind"].lower() == "mix"))


def is_personal(stem: str) -> bool:
    """Whether a call recorder names one person's track so, whatever they call themselves."""
    if any(re.fullmatch(pattern, stem, re.IGNORECASE) for pattern in _ZOOM):
        return not _words(_by_tool(stem)) <= _MIX
    # Editors number their tracks as Craig does, but with a leading zero.
    is_craigs = re.fullmatch(_CRAIG, stem) and not stem.startswith("0")
    is_named = not _words(_by_tool(stem)) <= _MIX | _MIX_IF_ALONE | _FILLER | _CLIP
    return bool(is_craigs or re.fullmatch(_RIVERSIDE, stem, re.IGNORECASE)) and is_named


def is_clip(stem: str) -> bool:
    """Whether it is named as a sound check or a jingle is."""
    return bool(_words(stem) & _CLIP)


def is_footage(stem: str) -> bool:
    """Whether a video is named after a camera, and not a person."""
    return bool(words := _words(stem)) and words <= _FOOTAGE | _FILLER


def part(name: PurePosixPath) -> int | None:
    """2 for Ana_part2, which goes on from where Ana_part1 ends."""
    match = _PIECE.fullmatch(name.stem)
    return int(match[3]) if match and match[2].lower() != "take" else None


def is_take(name: PurePosixPath) -> bool:
    """Whether it is numbered as one of several parts or takes."""
    return bool(_PIECE.fullmatch(name.stem))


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
        says_mix = bool(own) and (own <= _MIX_IF_ALONE or bool(own & _MIX))
        found.append(says_mix and not surnamed_mix and not is_personal(title))
    return found


def owner(name: PurePosixPath) -> tuple[PurePosixPath | None, str]:
    """The same for the files of one person's track in several formats."""
    riverside = re.fullmatch(_RIVERSIDE, name.stem, re.IGNORECASE)
    return (None, riverside[1].casefold()) if riverside else (name.parent, name.stem.casefold())


def called(files: Sequence[PurePosixPath]) -> list[str]:
    """The name of each file's person, which others may share."""
    if len({file.stem for file in files}) == 1:
        return [file.parent.name for file in files]
    stems = [match[1] if (match := _PIECE.fullmatch(file.stem)) else file.stem for file in files]
    by_tool = [_by_tool(stem) for stem in stems]
    return by_tool if by_tool != stems else _without_common_ends(stems)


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
