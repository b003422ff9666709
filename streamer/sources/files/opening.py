"""From the paths that a user typed, through a plan, to a recording."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec import structs

from srr.alignment.lag import Clock
from srr.errors import InputError, SettingsError
from srr.events import Participant
from srr.roster import letter, lettered
from srr.settings import MAX_PEOPLE
from streamer.record.folder import AUDIO, RECORD
from streamer.settings import Settings
from streamer.settings.capture import picked
from streamer.settings.tracks import TrackSettings
from streamer.sources.files import naming
from streamer.sources.files.listing import media_in
from streamer.sources.files.planning import Entries, plan_channels, plan_tracks, with_offsets
from streamer.sources.files.recording import Recording
from streamer.sources.media.item import Item, file_item
from streamer.sources.media.multitrack import Route, check_not_bass
from streamer.sources.media.tracks import probe
from streamer.sources.plan import Plan
from streamer.text import printable


def open_recording(paths: Sequence[Path], settings: Settings) -> Recording:
    """A file of one or more channels or tracks, a file for each person, or their folder or zip."""
    where = printable(str(paths[0])) if len(paths) == 1 else "The list of files"
    as_typed = (
        settings.names or settings.offsets or settings.formal_roles or settings.capture.channels
    )
    with ExitStack() as cleanup:
        items, skipped = media_in(paths, cleanup, as_typed=bool(as_typed))
        placed_by: dict[str, str] = {}
        if settings.tracks:
            entries, skipped = _as_told([*items, *skipped], where, settings)
        else:
            entries, placed_by = _measured(items, skipped, where, settings)
        if all(entry.left_out for _, entry in entries):
            raise InputError(
                f"{where} holds no audio, or only digital silence. Check the recorder."
            )
        speakers, routes, tracks = _channel_map(entries, where, settings)
        used = [route.track for route in routes]
        recording = Recording(naming.title(paths, used), speakers, routes)
        tracks += [TrackSettings(file=item.label, left_out=why) for item, why in skipped.items()]
        recording.plan, recording.date = Plan(tracks, placed_by), naming.date(recording.title, used)
        shared = {track.name for track in tracks if track.shared}
        recording.shared = [i for i, person in enumerate(speakers) if person.name in shared]
        recording.cleanup = cleanup.pop_all()
    return recording


def as_given(paths: Sequence[Path]) -> Recording:
    """A file for each person, in this order and in step, with nothing left out."""
    tracks = [probe(file_item(path))[0] for path in paths]
    routes = [Route(track, None, column) for column, track in enumerate(tracks)]
    return Recording(naming.title(paths, tracks), lettered(len(routes)), routes)


def _measured(
    items: list[Item], skipped: Iterable[Item], where: str, settings: Settings
) -> tuple[Entries, dict[str, str]]:
    tracks = [track for item in items for track in probe(item, may_be_mute=len(items) > 1)]
    if not tracks:
        raise InputError(
            f"{where} holds no audio. For many timings, give DIR/*.rttm to `srr analyse --each`."
        )
    chosen = settings.capture.channels
    if len(tracks) > 1:
        tracks = [
            tracks[i] for i in picked(chosen, len(tracks), f"{where} has {len(tracks)} tracks")
        ]
        files = [item.name for item in (*items, *skipped)]
        return plan_tracks(tracks, files, settings.offsets, chosen=bool(chosen))
    if any(settings.offsets):
        raise SettingsError(f"{where} is one file, and offsets align several. Remove the offsets.")
    path = tracks[0].item.origin
    is_kept = settings.capture.device and path.name == AUDIO and path.with_name(RECORD).exists()
    if is_kept and len(chosen) == tracks[0].channels:
        chosen = []  # the room's wiring was undone as it was stored
    return plan_channels(tracks[0], chosen), {}


def _as_told(items: list[Item], where: str, settings: Settings) -> tuple[Entries, dict[Item, str]]:
    """The entries of a `tracks:` block, and the files that it does not use."""
    if settings.capture.channels:
        raise SettingsError("The tracks in the settings choose the channels. Remove --channels.")
    entries, skipped = [], dict.fromkeys(items, "not among the tracks")
    for entry in settings.tracks:
        found = [x for x in items if f"/{x.name}".endswith("/" + printable(entry.file))]
        if entry.left_out and not (entry.track or entry.channel):
            skipped |= {item: entry.left_out for item in found if item in skipped}
            continue
        if len(found) != 1:
            raise SettingsError(
                f"{where} has {len(found) or 'no'} files called {entry.file}. Correct the tracks."
            )
        tracks = probe(found[0])
        (index,) = picked([entry.track or 1], len(tracks), f"{entry.file} has {len(tracks)} tracks")
        channels = tracks[index].channels
        picked([entry.channel or 1], channels, f"{entry.file} has {channels} channels")
        entries.append((tracks[index], entry))
        skipped.pop(found[0], None)
    return with_offsets(entries, settings.offsets), skipped


def _channel_map(
    entries: Entries, where: str, settings: Settings
) -> tuple[list[Participant], list[Route], list[TrackSettings]]:
    """The speakers, where each one's sound is, and the entries with every name filled in."""
    people: dict[str | int, list[int]] = {}
    in_order = [entry.channel for _, entry in entries] == list(range(1, len(entries) + 1))
    by_channel = in_order and len(entries) <= MAX_PEOPLE and not any(x.track for _, x in entries)
    names_all = by_channel and len(entries) in (len(settings.names), len(settings.formal_roles))
    is_alone = sum(not entry.left_out for _, entry in entries) == 1
    mentioned = {who.upper() for who in (*settings.exclude, settings.chair or "")}
    for index, (_, entry) in enumerate(entries):
        is_named = names_all or (by_channel and letter(index) in mentioned)
        if not entry.left_out or (is_named and not is_alone):
            people.setdefault((entry.name or "").casefold() or index, []).append(index)
    if (count := len(people)) - len(settings.exclude) > MAX_PEOPLE:
        raise InputError(
            f"{where} has {count} channels in use, and the limit is {MAX_PEOPLE} people. "
            "Choose some with --channels."
        )
    firsts = [own[0] for own in people.values()]
    order = (
        firsts
        if settings.capture.channels
        else sorted(firsts, key=lambda i: entries[i][0].item.order)
    )
    speakers, routes, tracks = [], [], [entry for _, entry in entries]
    for column, own in enumerate(people.values()):
        id = letter(own[0] if by_channel and not is_alone else order.index(own[0]))
        speakers.append(Participant(id, printable(tracks[own[0]].name or id)))
        for index in own:
            track, entry = entries[index]
            if not entry.left_out:
                channel = entry.channel and entry.channel - 1
                routes.append(Route(track, channel, column, Clock(entry.start, entry.drift / 1e6)))
                check_not_bass(routes[-1])
                shared = entry.shared or len(people) == 1
                tracks[index] = structs.replace(entry, name=speakers[-1].name, shared=shared)
    return speakers, routes, tracks
