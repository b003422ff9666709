"""Which of a meeting's files hold one person each, and why the others are left out."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from pathlib import Path, PurePosixPath

from srr.corpus.text import natural
from srr.errors import InputError
from srr.settings import MAX_PEOPLE
from streamer.sources.files import naming
from streamer.sources.files.left_out import MIX, LeftOut
from streamer.sources.files.listing import Item, contents, file_item, is_collection, is_hidden
from streamer.sources.files.pairs import is_one_microphone
from streamer.sources.files.tracks import MAX_TRACKS, AudioTrack, probe
from streamer.text import some

# Best first, for choosing among the formats of one person's track. Video starts at .webm.
SUFFIXES = (  # noqa: SIM905
    ".wav .wave .bwf .rf64 .w64 .flac .aiff .aif .aifc .caf .wv .au .sph .opus .ogg .oga .m4a .m4b "
    ".aac .mka .weba .mp3 .mp2 .wma .ac3 .eac3 .webm .mkv .mov .mp4 .m4v .3gp .avi .wmv .flv .ogv "
    ".mpg .mpeg .ts .mts .m2ts .mxf"
).split()
_EACH = "Give one meeting's files, or give each meeting as a SOURCE to `srr analyse --each`."
_RENAME = "If {} is one person's, name the file after them."
_COUNT_IN = "If {} is one person's, name the file after them and give everyone's --names."
_LIST = "If {} is one person's, name the file after them and give the files as a list."
_BRIEF, _LONG = 15, 600  # seconds: of a jingle, and of a meeting in which that is no part
_Files = dict[Item, list[AudioTrack]]


def choose(
    paths: Sequence[Path],
    where: str,
    left_out: LeftOut,
    cleanup: ExitStack,
    counts: Collection[int],
) -> list[AudioTrack]:
    """One track whose channels are the people, or a track for each person, in the order given.

    `counts` are the lengths of the user's lists, which may show that a doubtful file is meant.
    """
    items = _by_name(_candidates(paths, left_out, cleanup), where, left_out)
    if len(items) > MAX_TRACKS:
        raise InputError(
            f"{where} holds {len(items)} recordings, and the limit is {MAX_PEOPLE} people. {_EACH}"
        )
    files = {item: probe(item, may_be_mute=len(items) > 1) for item in items}
    items = left_out.sift(items, "no audio track", lambda item: not files[item])
    items = _without_clips({item: files[item] for item in items}, left_out, counts)
    items = _without_videos({item: files[item] for item in items}, paths, left_out)
    items = _one_recording({item: files[item] for item in items}, where, left_out)
    if not items:
        remedy = (
            "Record a separate audio file of each participant, or give an RTTM file from a "
            "diariser."
            if MIX in left_out
            else "Give a multichannel file, a file for each person, or an RTTM file; for many "
            "meetings, give the likes of DIR/*.rttm to `srr analyse --each`."
        )
        raise InputError(
            f"{where} holds nobody's own audio. {left_out} {remedy}".replace("  ", " ")
        )
    tracks = [track for item in items for track in files[item]]
    if len(items) > 1 or len(tracks) == 1:
        return tracks
    is_mix = dict(zip(tracks, naming.mixes([track.title for track in tracks]), strict=True))
    for track in filter(is_mix.get, tracks):
        left_out.add(f"track {track.index + 1}, {track.title}", MIX)
    return [track for track in tracks if not is_mix[track]] or tracks


def _candidates(paths: Sequence[Path], left_out: LeftOut, cleanup: ExitStack) -> list[Item]:
    """The audio and video files, from the folders that hold the people's tracks."""
    trust_typed = not any(is_collection(path) or _rank(path.suffix) >= 0 for path in paths)

    def is_stray(item: Item) -> bool:
        hidden = is_hidden(item.name.name) and len(paths) > 1
        return hidden or (_rank(item.name.suffix) < 0 and not trust_typed)

    items: list[Item] = []
    for path in paths:
        found = contents(path, cleanup) if is_collection(path) else [file_item(path)]
        found = left_out.sift(found, "not audio", is_stray)
        found.sort(key=lambda item: natural(str(item.name)))
        items += _one_folder(found, path, left_out)
    return list({item.origin: item for item in items}.values())


def _one_folder(items: list[Item], where: Path, left_out: LeftOut) -> list[Item]:
    """Tracks lie together in one folder, or each in a folder of its own."""
    owners, mixes = defaultdict(set), _named_mixes(items)
    for item in items:
        if item not in mixes:
            owners[item.name.parent].add(naming.owner(item.name))
    shared = [folder for folder, found in owners.items() if len(found) > 1]
    with_audio = {item.name.parent for item in items if _rank(item.name.suffix) < _rank(".webm")}
    for preferred in (_is_zoom, with_audio.__contains__):
        shared = list(filter(preferred, shared)) or shared
    if not shared:
        return items
    top = min(shared, key=lambda folder: len(folder.parts))
    if not all(folder.is_relative_to(top) for folder in shared):
        names = some([(f.parent if _is_zoom(f) else f).name for f in shared])
        raise InputError(f"{where} holds several meetings' folders: {names}. {_EACH}")
    return left_out.sift(
        items, "outside the tracks' folder", lambda x: x.name.parent != top and x not in mixes
    )


def _by_name(items: list[Item], where: str, left_out: LeftOut) -> list[Item]:
    if len(items) < 2:
        return items
    mixes = _named_mixes(items)
    items = left_out.sift(items, MIX, lambda item: naming.is_whole_by_tool(item.name))
    items = left_out.sift(items, MIX, mixes.__contains__, _RENAME)
    ami = {item: match for item in items if (match := naming.AMI_FILE.fullmatch(item.name.stem))}
    if len(meetings := {match["meeting"] for match in ami.values()}) > 1:
        raise InputError(f"{where} holds several meetings: {some(list(meetings))}. {_EACH}")
    kinds = {item: match["kind"].lower() for item, match in ami.items()}
    worn = "headset" if "headset" in kinds.values() else "lapel"
    items = left_out.sift(items, f"not a {worn}", lambda item: kinds.get(item, worn) != worn)
    formats = defaultdict(list)
    for item in items:
        formats[naming.owner(item.name)].append(_rank(item.name.suffix))
    return left_out.sift(
        items,
        "the same track in another format",
        lambda item: _rank(item.name.suffix) > min(formats[naming.owner(item.name)]),
    )


def _without_clips(files: _Files, left_out: LeftOut, counts: Collection[int]) -> list[Item]:
    """A short file is someone who left early, unless its name, format or length is a stranger's."""
    seconds = {item: tracks[0].duration or math.inf for item, tracks in files.items()}
    longest = max((x for x in seconds.values() if x < math.inf), default=0)
    short = {item for item in files if seconds[item] < longest / 4}
    formats = [item.name.suffix.lower() for item in files if item not in short]
    is_uniform = len(formats) > 1 and len(set(formats)) == 1

    def is_clip(item: Item) -> bool:
        if item not in short or naming.is_personal(item.name.stem):
            return False
        is_odd = longest > _LONG or (is_uniform and item.name.suffix.lower() not in formats)
        is_doubtful = is_odd and seconds[item] < _BRIEF
        return naming.is_clip(item.name.stem) or (is_doubtful and len(files) not in counts)

    return left_out.sift(files, "a short clip", is_clip, _COUNT_IN)


def _without_videos(files: _Files, paths: Sequence[Path], left_out: LeftOut) -> list[Item]:
    """Beside audio files that hold a meeting, a video shows it, unless it is given as a person."""
    videos = [item for item, tracks in files.items() if tracks[0].in_video]
    audio = [track for item in files if item not in videos for track in files[item]]
    if not videos or not audio or (len(audio) == 1 and is_one_microphone(audio[0])):
        return list(files)
    typed = {path.resolve() for path in paths}
    has_room = not any(_is_wide(files[item]) for item in files if item not in videos)

    def goes(item: Item) -> bool:
        stem = item.name.stem
        is_meant = item.origin in typed and not (naming.is_footage(stem) or _is_wide(files[item]))
        return item in videos and not naming.is_personal(stem) and not (is_meant and has_room)

    return left_out.sift(files, "a video", goes, _LIST)


def _is_wide(tracks: list[AudioTrack]) -> bool:
    return len(tracks) > 1 or tracks[0].channels > 2


def _one_recording(files: _Files, where: str, left_out: LeftOut) -> list[Item]:
    items = list(files)
    wide = [item for item in items if _is_wide(files[item])]
    if not wide or len(items) == 1:
        return items
    voices = len(files[wide[0]]) if len(files[wide[0]]) > 1 else files[wide[0]][0].channels
    if len(wide) == 1 and len(items) - 1 == voices:
        return left_out.sift(items, "all the tracks in one file", wide.__contains__)
    raise InputError(
        f"{where} holds several recordings, and {wide[0].shown} has a whole meeting's channels. "
        f"Give that file alone, or each meeting as a SOURCE to `srr analyse --each`."
    )


def _named_mixes(items: Sequence[Item]) -> set[Item]:
    by_word = naming.mixes([item.name.stem for item in items])
    named = zip(items, by_word, strict=True)
    return {item for item, word in named if word or naming.is_whole_by_tool(item.name)}


def _is_zoom(folder: PurePosixPath) -> bool:
    return folder.name.lower() == naming.ZOOM_TRACKS


def _rank(suffix: str) -> int:
    return SUFFIXES.index(suffix.lower()) if suffix.lower() in SUFFIXES else -1
