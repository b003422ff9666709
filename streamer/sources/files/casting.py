"""From a meeting's chosen tracks to its people, with what the audio itself shows."""

import re
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.corpus.text import natural
from srr.errors import InputError, SettingsError
from srr.roster import check_count, lettered
from srr.settings import MAX_PEOPLE
from streamer.record.folder import AUDIO, RECORD
from streamer.settings import MAX_NAME, Settings
from streamer.settings.capture import picked
from streamer.sources.files import naming
from streamer.sources.files.choosing import choose
from streamer.sources.files.left_out import MIX, LeftOut
from streamer.sources.files.listing import file_item
from streamer.sources.files.recording import Recording, notice, strand_end
from streamer.sources.files.strands import Braid, Strand
from streamer.sources.files.survey import Survey, survey
from streamer.sources.files.tracks import AudioTrack, probe
from streamer.sources.files.verdicts import check_voices, one_voice, unused_columns, unused_notices
from streamer.sources.files.voices import OTHERS, Voice, braided, fleeting, joined, label, split
from streamer.text import printable

_CHOOSE = "If {} is one person's, choose everyone's tracks with --channels."
_LEFT_EARLY = "{} is short, and is taken for someone who left early. If it is nobody's, remove it."
_SIDES: dict[tuple[int, ...] | None, str] = {(0,): " left", (1,): " right"}


def open_recording(paths: Sequence[Path], settings: Settings) -> Recording:
    """A multichannel file, or a file for each person; or the folder or zip that holds them."""
    where = printable(str(paths[0])) if len(paths) == 1 else "The list of files"
    left_out = LeftOut()
    with ExitStack() as cleanup:
        tracks = choose(
            paths, where, left_out, cleanup, (len(settings.names), len(settings.offsets))
        )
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
        raise one_voice(f"{where} {cause}", left_out)
    everything = Strand(track, tuple(range(len(channels))), tuple(channels))
    _check_sound(everything)
    if track.bass_channel in channels:
        _check_not_bass(track, track.bass_channel)
    found = _listen([everything], prove_silence=True)
    check_voices(found, where, "channel", left_out)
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


def _check_not_bass(track: AudioTrack, channel: int) -> None:
    with closing(Braid([Strand(track, (0,), (channel,))], 1)) as reader:
        sound = next((x for x in reader.blocks(10 * SAMPLE_RATE) if np.nanstd(x) > 0), None)
    if sound is not None and np.nanstd(np.diff(sound, axis=0)) < np.nanstd(sound) / 12:
        raise InputError(
            f"{track.item.shown} is coded as surround sound, which kept only the bass of channel "
            f"{channel + 1}. Export it as WAV or FLAC, or choose the others with --channels."
        )


def _is_kept(track: AudioTrack) -> bool:
    """Whether srr stored this audio, with the people in order."""
    path = track.item.origin
    return path.name == AUDIO and path.with_name(RECORD).exists()


def _by_track(
    tracks: list[AudioTrack], title: str, where: str, settings: Settings, left_out: LeftOut
) -> Recording:
    chosen = settings.capture.channels
    tracks = [tracks[i] for i in picked(chosen, len(tracks), f"{where} has {len(tracks)} tracks")]
    offsets = settings.offsets or [0.0] * len(tracks)
    if len(offsets) != len(tracks):
        raise SettingsError(
            f"There are {len(offsets)} offsets for {len(tracks)} tracks. Give one for each of "
            f"{', '.join(track.label for track in tracks)}, in that order."
        )
    strands = [Strand(track, (0,), offset=at) for track, at in zip(tracks, offsets, strict=True)]
    for strand in strands:
        _check_sound(strand)
    notes: list[str] = []
    voices = _voices(strands, where, settings, left_out, notes)
    check_count(len(voices), where)
    if not settings.offsets and len(settings.names) != len(strands):
        notes += [_LEFT_EARLY.format(label(voice)) for voice in fleeting(voices)]
    order = list(range(len(voices)))
    if not chosen:
        order.sort(key=lambda column: _file_order(voices[column][0].track))
    in_order = lettered(len(voices), _names([voices[column] for column in order]))
    people = [in_order[order.index(column)] for column in range(len(voices))]
    notices = [notice(text) for text in (str(left_out), *notes) if text]
    return Recording(title, people, braided(voices), notices)


def _voices(
    strands: list[Strand], where: str, settings: Settings, left_out: LeftOut, notes: list[str]
) -> list[Voice]:
    """The people. Mixes go before pairs are split, since a panned mix may seem a pair."""

    def without_mixes(voices: list[Voice]) -> tuple[list[Voice], Survey]:
        found = _listen(braided(voices), prove_silence=False)
        mixes = [] if settings.capture.channels else found.mixes
        for column in mixes:
            left_out.add(label(voices[column]), MIX, _CHOOSE)
        return [voice for column, voice in enumerate(voices) if column not in mixes], found

    if len(settings.names) == len(strands):  # the user says that each track is one person
        voices, found = without_mixes([[strand] for strand in strands])
    else:
        whole, found = without_mixes(joined(strands, notes, aligned=bool(settings.offsets)))
        if len(voices := split(whole, notes)) > len(whole):
            voices, found = without_mixes(voices)
    if len(voices) == 1 and len(strands) == 1:
        raise one_voice(f"{where} has one track chosen", left_out)
    if len(voices) == 1:
        raise InputError(f"{one_voice(f'{where} holds one track in parts', left_out)} {OTHERS}")
    check_voices(found, where, "track", left_out)
    return voices


def _check_sound(strand: Strand) -> None:
    strand_end(strand)
    alone = replace(strand, offset=min(strand.offset, 0))
    with closing(Braid([alone], max(strand.columns) + 1)) as braid:
        if next(braid.blocks(1), None) is None:
            cause = "ends before the meeting starts" if strand.offset < 0 else "holds no audio"
            remedy = "Check its offset" if strand.offset < 0 else "Copy or export it again"
            raise InputError(f"{strand.track.item.shown} {cause}. {remedy}, or remove it.")


def _listen(strands: list[Strand], *, prove_silence: bool) -> Survey:
    width = max(max(strand.columns) for strand in strands) + 1
    with closing(Braid(strands, width)) as braid:
        return survey(braid.blocks(4 * SAMPLE_RATE), width, prove_silence=prove_silence)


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


def _names(voices: list[Voice]) -> list[str]:
    tracks = [voice[0].track for voice in voices]
    if all(track.is_only_track for track in tracks):
        names = naming.called([track.item.name for track in tracks])
    else:
        names = [printable(track.title) for track in tracks]
        if not all(names) or len(set(names)) == 1:
            return []
    sides = (_SIDES.get(voice[0].channels, "") for voice in voices)
    return naming.distinct([name + side for name, side in zip(names, sides, strict=True)])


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
