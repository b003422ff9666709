"""Which of a meeting's files hold one person each, and why the others are left out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from srr.corpus.text import natural
from srr.errors import InputError
from srr.settings import MAX_PEOPLE
from streamer.sources.container import Container
from streamer.sources.decoding import check_track
from streamer.sources.files import naming
from streamer.sources.files.listing import Item, contents, file_item, is_collection, is_hidden
from streamer.text import some

# Best first, for choosing among the formats of one person's track. Video starts at .webm.
_SUFFIXES = (  # noqa: SIM905
    ".wav .wave .bwf .rf64 .w64 .flac .aiff .aif .aifc .caf .wv .au .sph .opus .ogg .oga .m4a .m4b "
    ".aac .mka .weba .mp3 .mp2 .wma .ac3 .eac3 .webm .mkv .mov .mp4 .m4v .3gp .avi .wmv .flv .ogv "
    ".mpg .mpeg .ts .mts .m2ts .mxf"
).split()
_MAX_TRACKS = 2 * MAX_PEOPLE
_EACH = "Give one meeting's files, or give each meeting as a SOURCE to `srr analyse --each`."
MIX = "a mix of everyone"


@dataclass(frozen=True, slots=True)
class AudioTrack:
    """One audio track of a file."""

    item: Item
    index: int
    title: str
    channels: int
    duration: float | None
    in_video: bool
    is_only_track: bool


class LeftOut:
    """The names of what was not used, by reason."""

    def __init__(self) -> None:
        self._names: dict[str, list[str]] = defaultdict(list)

    def add(self, name: str, reason: str) -> None:
        self._names[reason].append(name[:100])

    def sift(self, items: Iterable[Item], reason: str, goes: Callable[[Item], bool]) -> list[Item]:
        """The items that stay."""
        kept = []
        for item in items:
            if goes(item):
                self.add(item.name.name, reason)
            else:
                kept.append(item)
        return kept

    def __contains__(self, reason: str) -> bool:
        return reason in self._names

    def __str__(self) -> str:
        reasons = [f"{some(names)} ({reason})" for reason, names in self._names.items()]
        return f"Left out: {'; '.join(reasons)}." if reasons else ""


def choose(
    paths: Sequence[Path], where: str, left_out: LeftOut, cleanup: ExitStack
) -> list[AudioTrack]:
    """One track whose channels are the people, or a track for each person, in the order given."""
    items = _by_name(_candidates(paths, left_out, cleanup), where, left_out)
    if len(items) > _MAX_TRACKS:
        raise InputError(
            f"{where} holds {len(items)} recordings, and the limit is {MAX_PEOPLE} people. {_EACH}"
        )
    files = {item: probe(item, may_be_mute=len(items) > 1) for item in items}
    items = _by_content(files, where, left_out)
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


def probe(item: Item, *, may_be_mute: bool = False) -> list[AudioTrack]:
    """A file's audio tracks. With `may_be_mute`, a video without any is no error."""
    path = item.fetch()
    if not path.stat().st_size:
        raise InputError(f"{item.shown} is empty. Copy or export it again, or remove it.")
    with path.open("rb") as file, closing(Container(file, item.shown)) as container:
        count, video = len(container.tracks), container.has_video
        if count > _MAX_TRACKS:
            raise InputError(
                f"{item.shown} has {count} audio tracks, and the limit is {_MAX_TRACKS}. "
                "Export the people's tracks alone."
            )
        return [
            AudioTrack(
                item=item,
                index=index,
                channels=check_track(container, index),
                title=container.title(index),
                duration=container.duration(index),
                in_video=video,
                is_only_track=count == 1,
            )
            for index in range(count if video and may_be_mute else max(count, 1))
        ]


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
    items = left_out.sift(items, MIX, _named_mixes(items).__contains__)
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


def _by_content(files: dict[Item, list[AudioTrack]], where: str, left_out: LeftOut) -> list[Item]:
    items = left_out.sift(files, "no audio track", lambda item: not files[item])
    width = {item: sum(track.channels for track in files[item]) for item in items}
    video = {item for item in items if files[item][0].in_video}
    if sum(width[item] for item in items if item not in video) > 1:
        guests = {item for item in video if naming.owner(item.name)[0] is None}  # Riverside's
        items = left_out.sift(items, "a video", (video - guests).__contains__)
    wide = [item for item in items if width[item] > 2 or len(files[item]) > 1]
    if not wide or len(items) == 1:
        return items
    voices = len(files[wide[0]]) if len(files[wide[0]]) > 1 else width[wide[0]]
    if len(wide) == 1 and len(items) - 1 == voices:
        return left_out.sift(items, "all the tracks in one file", wide.__contains__)
    raise InputError(
        f"{where} holds several recordings, and {wide[0].shown} has a whole meeting's channels. "
        f"Give that file alone, or each meeting as a SOURCE to `srr analyse --each`."
    )


def _named_mixes(items: Sequence[Item]) -> set[Item]:
    by_word = naming.mixes([item.name.stem for item in items])
    return {x for x, word in zip(items, by_word, strict=True) if word or naming.is_zoom_mix(x.name)}


def _is_zoom(folder: PurePosixPath) -> bool:
    return folder.name.lower() == naming.ZOOM_TRACKS


def _rank(suffix: str) -> int:
    return _SUFFIXES.index(suffix.lower()) if suffix.lower() in _SUFFIXES else -1
