"""Makes a recording's plan: which track is whom and from when, by measuring or as the user says."""

from collections import Counter, defaultdict
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import PurePosixPath

from msgspec import structs

from srr.alignment.lineup import Microphone, hear, line_up
from srr.alignment.placing import Envelope
from srr.alignment.survey import BLOCK, Unused, survey
from srr.errors import InputError, SettingsError
from srr.frames import Samples
from streamer.settings.capture import picked
from streamer.settings.tracks import TrackSettings
from streamer.sources.files import naming
from streamer.sources.files.listing import EACH
from streamer.sources.media.multitrack import Route, read
from streamer.sources.media.tracks import AudioTrack
from streamer.text import some

type Entries = list[tuple[AudioTrack, TrackSettings]]

_OFFSETS = "each file's start with --offsets"


def plan_channels(track: AudioTrack, chosen: Sequence[int]) -> Entries:
    """One track, whose channels are in step by their nature.

    Each `chosen` channel is a person's, unless they are all one microphone.
    """
    channels = picked(chosen, track.channels, f"{track.item.shown} has {track.channels} channels")
    with closing(read([Route(track, x, i) for i, x in enumerate(channels)], BLOCK)) as blocks:
        unused = survey(blocks, range(len(channels)))
    all_stay = chosen and len(channels) - len(unused) > 1
    reasons = {} if all_stay else {column: str(why) for column, why in unused.items()}
    return [
        (track, track.entry(channel if track.channels > 1 else None, left_out=reasons.get(column)))
        for column, channel in enumerate(channels)
    ]


def plan_tracks(
    tracks: list[AudioTrack], files: list[PurePosixPath], offsets: Sequence[float], *, chosen: bool
) -> tuple[Entries, dict[str, str]]:
    """Several tracks, lined up by their sound; and what placed each, by its entry's label."""

    def listen(microphones: Sequence[Microphone], start: float) -> Generator[Samples]:
        routes = [Route(tracks[x.track], x.channel, i, x.clock) for i, x in enumerate(microphones)]
        return read(routes, BLOCK, start)

    heard = []
    for index, track in enumerate(tracks):
        channels = [Microphone(index, channel) for channel in range(track.channels)]
        heard.append(hear(listen(channels, 0), track.channels))
        if not heard[-1].seconds:
            raise InputError(f"{track.item.shown} holds no audio. Copy it again, or remove it.")
    recorded = naming.stated_starts(tracks, files, [envelope.seconds for envelope in heard])
    heard = [
        replace(envelope, stated=stated, tagged=track.recorded)
        for envelope, stated, track in zip(heard, recorded, tracks, strict=True)
    ]
    has_audio_files = not all(track.in_video for track in tracks)
    suspects = [
        index
        for index, track in enumerate(tracks)
        if not chosen and ((track.in_video and has_audio_files) or naming.sounds_collective(track))
    ]
    found = line_up(heard, listen, [track.item.rank for track in tracks], suspects)
    entries: Entries = []
    for x in found:
        stays = {
            Unused.EMPTY: (heard[x.track].stated or [""])[0] == naming.CALL,  # a silent caller
            Unused.CLIP: chosen or len(offsets) == len(tracks),
            Unused.MIX: chosen,
        }
        reason = str(x.left_out) if x.left_out and not stays.get(x.left_out) else None
        entries.append((tracks[x.track], tracks[x.track].entry(x.channel, x.clock, reason)))
    used = [x for x, (_, entry) in zip(found, entries, strict=True) if not entry.left_out]
    if not offsets and len({x.track for x in used}) > 1:
        for microphone in used:
            _check_start(microphone, tracks)
    reasons = (
        {} if offsets else {e.label: x.placed_by for x, (_, e) in zip(found, entries, strict=True)}
    )
    entries = with_offsets(entries, offsets)
    return _named(entries, dict(zip(tracks, heard, strict=True)), files, bool(offsets)), reasons


def with_offsets(entries: Entries, offsets: Sequence[float]) -> Entries:
    """With the user's starts: one for every track, or for every track that is used."""
    everything = dict.fromkeys(track for track, _ in entries)
    used = {track: entry.label for track, entry in entries if not entry.left_out}
    if offsets and len(offsets) not in (len(used), len(everything)):
        raise SettingsError(
            f"There are {len(offsets)} offsets for {len(used)} tracks. Give one for each of "
            f"{', '.join(used.values())}, in that order."
        )
    starts = dict(zip(used if len(offsets) == len(used) else everything, offsets, strict=False))
    return [
        (track, structs.replace(entry, start=starts[track], drift=0) if track in starts else entry)
        for track, entry in entries
    ]


def _check_start(found: Microphone, tracks: list[AudioTrack]) -> None:
    shown = tracks[found.track].item.shown
    if tracks[found.track].channels > 2 and found.placed_by not in ("sound", "its recorder"):
        raise InputError(f"{shown} has a whole meeting's channels, unlike the rest. {EACH}")
    if not found.placed_by:
        raise InputError(
            f"The start of {shown} is in doubt: it shares no sound with the other tracks, and its "
            f"length differs. Give {_OFFSETS}, or use padded tracks, or remove it."
        )
    if found.jumps_against is not None:
        raise InputError(
            f"{shown} and {tracks[found.jumps_against].item.shown} do not keep in step: one was "
            f"paused or cut. Split it there, or remove it, or give {_OFFSETS}."
        )


def _named(
    entries: Entries,
    heard: dict[AudioTrack, Envelope],
    files: list[PurePosixPath],
    has_offsets: bool,
) -> Entries:
    """With the files' or tracks' names. Those of one name that follow each other are one person."""
    used = [index for index, (_, entry) in enumerate(entries) if not entry.left_out]
    names = naming.people(
        [entries[i][0] for i in used], [entries[i][1].channel for i in used], files
    )
    spans = {i: [entries[i][1].start + at for at in heard[entries[i][0]].span] for i in used}
    ends: dict[str, list[float]] = defaultdict(list)  # of each person of a name, so far
    named = list(entries)
    for index, name in sorted(zip(used, names, strict=True), key=lambda x: round(spans[x[0]][0])):
        (first, last), namesakes = spans[index], ends[name.casefold()]
        number = next((n for n, end in enumerate(namesakes) if end < first + 1), len(namesakes))
        namesakes[number : number + 1] = [last]
        name = name and name + (f" ({number + 1})" if number else "")
        named[index] = entries[index][0], structs.replace(entries[index][1], name=name or None)
    lengths: Counter[str] = Counter()
    for index, name in zip(used, names, strict=True):
        lengths[name.casefold()] += round(heard[entries[index][0]].seconds)
    doubled = [name for name, people in ends.items() if name and len(people) > 1]
    longest = max((x.seconds for x in heard.values()), default=0) + 2
    may_follow = len(doubled) > len(ends) / 2 or any(lengths[x] < longest for x in doubled)
    if may_follow and not has_offsets:
        labels = [
            entries[i][1].label for i, x in zip(used, names, strict=True) if x.casefold() in doubled
        ]
        raise InputError(
            f"{some(labels)} share names, and do not say when each starts. Give one take's files "
            f"alone, or {_OFFSETS}. If they are different people's, rename them."
        )
    return named
