"""From a meeting's chosen tracks to its people, with what the audio itself shows."""

import re
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from srr.analysis.people import check_count, lettered
from srr.clock import SAMPLE_RATE
from srr.corpus.text import natural
from srr.errors import InputError, SettingsError
from srr.events import Notice, Participant
from srr.settings import MAX_PEOPLE
from streamer.capture.settings import picked
from streamer.record.folder import AUDIO, RECORD
from streamer.settings import MAX_NAME, Settings
from streamer.sources.files import naming
from streamer.sources.files.choosing import MIX, AudioTrack, LeftOut, choose, probe
from streamer.sources.files.listing import file_item
from streamer.sources.files.recording import Recording, notice, strand_end
from streamer.sources.files.strands import Braid, Strand
from streamer.sources.files.survey import Survey, survey
from streamer.text import printable

_APART = "Record each person on a channel or file of their own, or give an RTTM from a diariser."


def open_recording(paths: Sequence[Path], settings: Settings) -> Recording:
    """A multichannel file, or a file for each person; or the folder or zip that holds them."""
    where = printable(str(paths[0])) if len(paths) == 1 else "The list of files"
    left_out = LeftOut()
    with ExitStack() as cleanup:
        tracks = choose(paths, where, left_out, cleanup)
        if len(tracks) == 1:
            recording = _by_channel(tracks[0], settings, left_out)
        else:
            title, tracks = _title(paths, tracks), _in_order(tracks, paths, settings)
            recording = _by_track(tracks, title, where, settings, left_out)
        recording.cleanup = cleanup.pop_all()
    return recording


def as_given(paths: Sequence[Path]) -> Recording:
    """A file for each person, in this order, with nothing left out."""
    tracks = [probe(file_item(path))[0] for path in paths]
    strands = [Strand(track, (column,)) for column, track in enumerate(tracks)]
    return Recording(_title(paths, tracks), lettered(len(strands)), strands)


def _by_channel(track: AudioTrack, settings: Settings, left_out: LeftOut) -> Recording:
    where = track.item.shown
    chosen: Sequence[int] = settings.capture.channels
    if any(settings.offsets):
        raise SettingsError(f"{where} is one file, and offsets align several. Remove the offsets.")
    if settings.capture.device and len(chosen) == track.channels and _is_kept(track):
        chosen = range(1, track.channels + 1)  # the room's wiring was undone as it was stored
    channels = picked(chosen, track.channels, f"{where} has {track.channels} channels")
    if len(channels) < 2:
        cause = "is mono" if track.channels == 1 else "has one channel chosen"
        raise _one_voice(f"{where} {cause}", left_out)
    everything = Strand(track, tuple(range(len(channels))), tuple(channels))
    found = _listen([everything], where, left_out, prove_silence=True)
    unused = unused_columns(found, chosen=bool(chosen))
    if len(channels) > MAX_PEOPLE:  # an interface with more inputs than there are letters
        for column, reason in unused.items():
            left_out.add(f"channel {channels[column] + 1}", reason)
        channels, unused = [c for column, c in enumerate(channels) if column not in unused], {}
    if len(channels) > MAX_PEOPLE:
        raise InputError(
            f"{where} has {len(channels)} channels in use, and the limit is {MAX_PEOPLE} people. "
            "Choose some with --channels."
        )
    people = lettered(len(channels))
    used = tuple(column for column in range(len(channels)) if column not in unused)
    notices = [notice(str(left_out))] if str(left_out) else []
    notices += unused_notices(unused, [channel + 1 for channel in channels], people)
    strand = Strand(track, used, tuple(channels[column] for column in used))
    return Recording(track.item.name.stem[:MAX_NAME], people, [strand], notices)


def _is_kept(track: AudioTrack) -> bool:
    """Whether srr stored this audio, with the people in order."""
    path = track.item.origin
    return path.name == AUDIO and path.with_name(RECORD).exists()


def unused_columns(found: Survey, *, chosen: bool) -> dict[int, str]:
    """The columns that are nobody's, and why. One that the user chose is never called a mix."""
    silent = {column: "digitally silent" for column, on in enumerate(found.sounding) if not on}
    return silent | ({} if chosen else dict.fromkeys(found.mixes, MIX))


def unused_notices(
    unused: dict[int, str], numbers: Sequence[int], people: Sequence[Participant]
) -> list[Notice]:
    return [
        notice(f"Channel {numbers[i]} is {reason}, so it is left out as unused.", [people[i].id])
        for i, reason in sorted(unused.items())
    ]


def _by_track(
    tracks: list[AudioTrack], title: str, where: str, settings: Settings, left_out: LeftOut
) -> Recording:
    chosen = settings.capture.channels
    tracks = [tracks[i] for i in picked(chosen, len(tracks), f"{where} has {len(tracks)} tracks")]
    if len(tracks) < 2:
        raise _one_voice(f"{where} has one track chosen", left_out)
    offsets = settings.offsets or [0.0] * len(tracks)
    if len(offsets) != len(tracks):
        raise SettingsError(
            f"There are {len(offsets)} offsets for {len(tracks)} tracks. Give one for each of "
            f"{', '.join(map(_label, tracks))}, in that order."
        )
    strands = [Strand(track, (i,), offset=offsets[i]) for i, track in enumerate(tracks)]
    found = _listen(strands, where, left_out, prove_silence=False)
    for column in [] if chosen else reversed(found.mixes):
        left_out.add(_label(strands.pop(column).track), MIX)
    strands = [replace(strand, columns=(column,)) for column, strand in enumerate(strands)]
    tracks = [strand.track for strand in strands]
    check_count(len(tracks), where)
    in_order = tracks if chosen else sorted(tracks, key=_file_order)
    people = dict(zip(in_order, lettered(len(tracks), _names(in_order)), strict=True))
    notices = [notice(str(left_out))] if str(left_out) else []
    return Recording(title, [people[track] for track in tracks], strands, notices)


def _listen(strands: list[Strand], where: str, left_out: LeftOut, prove_silence: bool) -> Survey:
    """Survey the audio, and refuse what holds no conversation."""
    for strand in strands:
        strand_end(strand)
        alone = replace(strand, offset=min(strand.offset, 0))
        with closing(Braid([alone], max(strand.columns) + 1)) as braid:
            if next(braid.blocks(1), None) is None:
                cause = "ends before the meeting starts" if strand.offset < 0 else "holds no audio"
                remedy = "Check its offset" if strand.offset < 0 else "Copy or export it again"
                raise InputError(f"{strand.track.item.shown} {cause}. {remedy}, or remove it.")
    width = sum(len(strand.columns) for strand in strands)
    with closing(Braid(strands, width)) as braid:
        found = survey(braid.blocks(4 * SAMPLE_RATE), width, prove_silence=prove_silence)
    check_voices(found, where, "channel" if prove_silence else "track", left_out)
    return found


def check_voices(found: Survey, where: str, kind: str, left_out: LeftOut) -> None:
    """Refuse audio that holds no conversation."""
    if not found.sounding.any():
        raise InputError(
            f"{where} holds nothing but digital silence. Check the recorder's inputs, and its "
            "permission to use the microphones."
        )
    if found.sounding.sum() == 1:
        raise _one_voice(f"{where} has sound on one {kind} only", left_out)
    if found.one_signal:
        raise _one_voice(f"{where} has the same signal on every {kind}, so it is mono", left_out)


def _one_voice(cause: str, left_out: LeftOut) -> InputError:
    reason = f"{cause}, and srr tells people apart by their microphones."
    return InputError(" ".join(filter(None, (reason, _APART, str(left_out)))))


def _file_order(track: AudioTrack) -> tuple[object, ...]:
    name = track.item.name
    return natural(name.stem), natural(str(name)), track.index


def _in_order(
    tracks: list[AudioTrack], paths: Sequence[Path], settings: Settings
) -> list[AudioTrack]:
    """As typed, if lists of names, offsets or channels go with the files; or else by name."""
    lists = settings.names, settings.offsets, settings.formal_roles, settings.capture.channels
    names = [str(track.item.name) for track in tracks]
    if any(lists) and len(paths) > 1 and not _is_from_wildcard(names):
        return tracks
    return sorted(tracks, key=_file_order)


def _is_from_wildcard(names: list[str]) -> bool:
    """Whether a shell has put 10 before 2. Any other order may have been typed."""
    plain = sorted(names, key=str.casefold)
    collated = sorted(names, key=lambda name: re.sub(r"[\W_]", "", name.casefold()))
    return plain != sorted(names, key=natural) and names in (sorted(names), plain, collated)


def _names(tracks: list[AudioTrack]) -> list[str]:
    if len({track.item for track in tracks}) > 1:
        return naming.people([track.item.name for track in tracks])
    titles = [printable(track.title) for track in tracks]
    return naming.distinct(titles) if all(titles) and len(set(titles)) > 1 else []


def _label(track: AudioTrack) -> str:
    return track.item.name.name + (f" track {track.index + 1}" if track.index else "")


def _title(paths: Sequence[Path], tracks: list[AudioTrack]) -> str:
    name = tracks[0].item.name
    if ami := naming.AMI_FILE.fullmatch(name.stem):
        return ami["meeting"][:MAX_NAME]
    if len(paths) == 1 and not paths[0].is_dir():
        return printable(paths[0].stem)[:MAX_NAME]
    holds_all = (x for x in name.parents if all(x in t.item.name.parents for t in tracks))
    folder = paths[0].resolve() if len(paths) == 1 else next(holds_all, name.parent)
    folder = folder.parent if folder.name.lower() == naming.ZOOM_TRACKS else folder
    return printable(folder.name)[:MAX_NAME] or "Meeting"
