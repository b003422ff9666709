"""Who is whom and from when, for recordings as people make them."""

import struct
from contextlib import closing
from datetime import datetime

import numpy as np
import pytest

from srr.errors import InputError, SettingsError
from streamer.meeting import batch
from streamer.record.reading import read_record
from streamer.settings import load_settings
from streamer.sources.files.opening import open_recording
from streamer.sources.opening import open_source
from tests.support.recordings import RATE, likeness, opened, played, save, save_tracks, voices
from tests.support.talkers import conversation, edited, in_a_room, recorded

CALL = conversation(4, 60)
ROOM = in_a_room(CALL)
TWO = conversation(2, 60)
HALF = len(CALL) // 2
NAMES = ["Ana", "Ben", "Cy", "Di"]


def save_each(folder, files):
    for name, samples in files.items():
        save(folder / name, samples, **{"video": True} if name.endswith(".mp4") else {})
    return folder


def everyone(said):
    return {f"{name}.wav": voice for name, voice in zip(NAMES, said.T, strict=False)}


def loudness(sound):
    """In each 40 ms, so that it still matches a few milliseconds out of step."""
    sound = np.nan_to_num(sound[: len(sound) // 640 * 640])
    return sound.reshape(-1, 640, sound.shape[1]).std(axis=1)


def plan_of(path, names, said, **options):
    """Checks that each person's channel is their sound, on time. Gives the printed plan."""
    with opened(path, **options) as source:
        heard, notices = played(source)
    assert [person.name for person in source.speakers] == names
    assert len(heard) == pytest.approx(len(said), abs=0.2 * RATE)
    assert likeness(loudness(heard), loudness(said)).min() > 0.93
    assert all(notice.level == "info" for notice in notices)
    return "\n".join(source.plan.lines())


def absent(said, column, until):
    said = said.copy()
    said[: until * RATE, column] = 0
    return said


def test_phones_that_started_apart_are_lined_up_though_equally_long(tmp_path):
    starts = [0, 2.5, 0.2, 4]
    room = in_a_room(CALL, leakage=(6, 10))
    cut = [recorded(x, start)[: 56 * RATE] for x, start in zip(room.T, starts, strict=True)]
    with opened(save_each(tmp_path, everyone(np.column_stack(cut)))) as source:
        assert [x.start for x in source.plan.tracks] == pytest.approx(starts, abs=0.02)


def test_drift_is_undone_and_offsets_win(tmp_path):
    room = in_a_room(conversation(4, 150))
    save_each(tmp_path, everyone(room) | {"Di.wav": recorded(room[:, 3], 5, ppm=600)})
    plan = plan_of(tmp_path, NAMES, absent(room, 3, 5))
    assert "ppm, by sound" in plan.splitlines()[3]
    with opened(tmp_path, offsets="0,0,1,3") as source:
        assert [(x.start, x.drift) for x in source.plan.tracks] == [(0, 0), (0, 0), (1, 0), (3, 0)]


def test_tracks_that_are_in_step_are_read_sample_for_sample(tmp_path):
    with opened(save_each(tmp_path, everyone(ROOM))) as source:
        np.testing.assert_allclose(played(source)[0], ROOM, atol=2**-14)


@pytest.mark.parametrize(
    ("name", "delay"), [("Episode 12.wav", 0.05), ("final.mp3", 9), ("a.m4a", 0)]
)
def test_an_edited_mix_is_nobody(tmp_path, name, delay):
    save_each(tmp_path, everyone(ROOM) | {name: edited(ROOM.sum(axis=1), delay)})
    assert f"Left out, a mix of the others: {name}" in plan_of(tmp_path, NAMES, ROOM)


@pytest.mark.parametrize("name", ["Meeting Room.wav", "mix.wav", "test.wav", "camera.mp4"])
def test_no_name_removes_a_person(tmp_path, name):
    save_each(tmp_path, everyone(ROOM[:, :3]) | {name: ROOM[:, 3]})
    with opened(tmp_path) as source:
        assert {person.name for person in source.speakers} == {*NAMES[:3], name[:-4]}


@pytest.mark.parametrize("name", ["room mic.wav", "Weekly.mp4"])
def test_a_room_microphone_or_a_camera_has_no_voice_of_its_own(tmp_path, name):
    room = in_a_room(np.column_stack([CALL, 0 * CALL[:, 0]]))
    save_each(tmp_path, everyone(room) | {name: 8 * room[:, 4]})
    assert f"no voice of its own: {name}" in plan_of(tmp_path, NAMES, room[:, :4])


def test_a_stereo_receiver_is_two_people_though_one_side_starts_late(tmp_path):
    said = absent(ROOM[:, :3], 2, 40)
    save_each(tmp_path, {"guest.wav": said[:, 0], "receiver.wav": said[:, 1:]})
    plan_of(tmp_path, ["guest", "receiver left", "receiver right"], said)


@pytest.mark.parametrize(("gain", "delay"), [(1, 0), (0, 0), (0.01, 0), (0.8, 5), (0.5, 60)])
def test_one_persons_stereo_track_is_one_person(tmp_path, gain, delay):
    ana = np.column_stack([TWO[:, 0], gain * np.roll(TWO[:, 0], delay)]) + voices(2, 60, 9) / 300
    plan_of(save_each(tmp_path, {"Ana.wav": ana, "Ben.wav": TWO[:, 1]}), NAMES[:2], TWO)


@pytest.mark.parametrize("delay", [0, 240, 3000])
def test_a_screen_recorders_mix_and_empty_tracks_are_nobody(tmp_path, delay):
    two = TWO[:HALF]
    tracks = [np.roll(two.sum(axis=1), delay), *two.T, 0 * two[:, 0], 0 * two[:, 0]]
    titles = [f"Track{n}" for n in range(1, 6)]
    path = save_tracks(tmp_path / "obs.mkv", tracks, video=True, titles=titles)
    plan = plan_of(path, ["Track2", "Track3"], two)
    assert "a mix of the others: obs.mkv track 1" in plan and "from" not in plan


def test_a_desks_channels_give_its_people_and_one_note(tmp_path):
    both = ROOM.mean(axis=1)
    path = save(tmp_path / "POD1.wav", np.column_stack([both, both, ROOM, 0 * ROOM, 0 * ROOM]))
    assert "POD1.wav channels 1, 2" in plan_of(path, list("CDEF"), ROOM)
    with opened(path) as source:
        (note,) = played(source)[1]
    assert note.message == "Left out: 2 tracks (a mix of the others), 8 tracks (empty)."


RAW = "riverside_{}_raw-audio_show_0001.wav"


@pytest.mark.parametrize("beside", ["riverside_ben_raw-synced-video_show_0003.mp4", "show.wav"])
def test_a_guest_who_joined_late_is_placed_by_a_padded_copy_or_the_mix(tmp_path, beside):
    said = absent(CALL[:, :3], 1, 20)
    files = {RAW.format("ana"): said[:, 0], RAW.format("ben"): said[20 * RATE :, 1]}
    files[RAW.format("cy")] = said[:, 2]
    files[beside] = said.sum(axis=1) if beside == "show.wav" else said[:, 1]
    assert "from 20.00 s" in plan_of(save_each(tmp_path, files), ["ana", "ben", "cy"], said)


def test_a_start_that_is_in_doubt_is_refused(tmp_path):
    stranger = conversation(2, 40, seed=3)[:, 0]
    save_each(tmp_path, everyone(TWO) | {"Cy.wav": stranger})
    with pytest.raises(InputError, match=r"start of .*Cy\.wav is in doubt.*--offsets"):
        opened(tmp_path)
    with opened(tmp_path, offsets="0,0,7") as source:
        assert len(source.speakers) == 3


def test_a_broadcast_wavs_timecode_gives_its_start(tmp_path):
    for name, start, sound in ("Ana", 0, TWO[:, 0]), ("Ben", 7, TWO[7 * RATE : HALF, 1]):
        content = save(tmp_path / f"{name}.wav", sound).read_bytes()
        stamp = b"2026-03-0210:00:00" + struct.pack("<Q", (36000 + start) * RATE)
        bext = b"bext" + struct.pack("<I", 602) + (bytes(320) + stamp).ljust(602, b"\0")
        (tmp_path / f"{name}.wav").write_bytes(content[:12] + bext + content[12:])
    with opened(tmp_path) as source:
        assert [track.start for track in source.plan.tracks] == [0, 7]
        assert source.date == datetime(2026, 3, 2, 10).astimezone()


def test_a_track_that_is_opened_again_after_a_mute_is_the_same_person(tmp_path):
    said = TWO.copy()
    said[20 * RATE : 40 * RATE, 1] = 0
    tracks = [said[:, 0], said[: 20 * RATE, 1], said[40 * RATE :, 1]]
    options = {"titles": ["ana-1", "ben-2", "ben-2"], "starts": [0, 0, 40]}
    path = save_tracks(tmp_path / "jitsi.mka", tracks, 48000, codec="libopus", **options)
    plan_of(path, ["ana-1", "ben-2"], said)


def zoom(folder, files, take=1):
    named = {f"Audio Record/audio{name}{take}234567890.wav": x for name, x in files.items()}
    return save_each(folder, named | {f"audio{take}234567890.wav": TWO[:RATE, 0]})


def test_a_restarted_zoom_recording_goes_on_with_its_new_guests(tmp_path):
    said = np.column_stack([TWO[:, 0], TWO[:, 1], TWO[:, 1]])
    said[HALF:, 1] = said[:HALF, 2] = 0
    zoom(tmp_path, {"Ana1": said[:HALF, 0], "Ben2": said[:HALF, 1]})
    zoom(tmp_path, {"Cy1": said[HALF:, 2], "Ana2": said[HALF:, 0]}, take=2)
    plan_of(tmp_path, NAMES[:3], said)


def test_someone_who_rejoins_is_one_person_and_namesakes_are_two(tmp_path):
    again = np.pad(TWO[HALF:, 1], (HALF, 0))
    zoom(tmp_path / "a", {"Ana1": TWO[:, 0], "Ben2": TWO[:HALF, 1], "Ben3": again})
    plan_of(tmp_path / "a", NAMES[:2], TWO)
    zoom(tmp_path / "b", dict(zip(["Ana1", "Ben2", "Ben3"], CALL.T, strict=False)))
    plan_of(tmp_path / "b", ["Ana", "Ben", "Ben (2)"], CALL[:, :3])


def test_a_rejoin_that_does_not_say_when_needs_offsets(tmp_path):
    zoom(tmp_path, {"Ana1": TWO[:, 0], "Ben2": TWO[:HALF, 1], "Ben3": TWO[HALF:, 1]})
    with pytest.raises(InputError, match=r"audioBen2.*audioBen3.*--offsets"):
        opened(tmp_path)
    plan_of(tmp_path, NAMES[:2], TWO, offsets="0,0,30")


def test_bare_aac_with_long_silences_keeps_its_true_length(tmp_path):
    said = absent(TWO, 1, 40)
    save_each(tmp_path, {"1-ana.aac": said[:, 0], "2-ben.aac": said[:, 1]})
    with opened(tmp_path) as source:
        assert source.duration is None
        heard, _ = played(source)
    assert [track.start for track in source.plan.tracks] == [0, 0]
    assert len(heard) / RATE == pytest.approx(60, abs=0.2)


def in_two(folder, pattern, cuts=(HALF, HALF)):
    for name, voice, cut in zip(NAMES, TWO.T, cuts, strict=False):
        for number, piece in enumerate(np.split(voice, [cut]), 1):
            save(folder / pattern.format(name, number), piece)
    return folder


@pytest.mark.parametrize("cuts", [(HALF, HALF), (HALF, 40 * RATE)])
@pytest.mark.parametrize("pattern", ["{}_part{}.wav", "Monday - {} (Pt. {}).wav"])
def test_parts_are_laid_end_to_end(tmp_path, pattern, cuts):
    plan_of(in_two(tmp_path, pattern, cuts), NAMES[:2], TWO)


@pytest.mark.parametrize("pattern", ["riverside_{}_raw-audio_show_000{}.wav", "{} take {}.wav"])
def test_takes_are_not_laid_over_each_other(tmp_path, pattern):
    with pytest.raises(InputError, match=r"Ana.*1\.wav, .*Ana.*2\.wav.*one take's files"):
        opened(in_two(tmp_path, pattern))
    plan_of(tmp_path, NAMES[:2], TWO, offsets="0,30,0,30")


def test_a_short_clip_is_nobody_and_someone_who_left_early_stays(tmp_path):
    said = conversation(4, 120)
    said[60 * RATE :, 3] = 0
    others = {"Di.wav": said[: 60 * RATE, 3], "salary talk.mp3": voices(1, 4, seed=5)}
    files = everyone(said) | others
    assert "a short clip: salary talk.mp3" in plan_of(save_each(tmp_path, files), NAMES, said)


def test_the_saved_plan_can_be_corrected_and_run_again(tmp_path):
    files = everyone(ROOM) | {"Di.wav": recorded(ROOM[:, 3], 5), "secret.wav": ROOM.mean(axis=1)}
    folder, out = save_each(tmp_path / "given", files), tmp_path / "out"
    settings = load_settings(names="Anna,Ben,Cy,Di", roles=False)
    source = open_source([str(folder)], settings)
    batch.analyse(source, settings, out)
    assert "secret" not in (out / "events.jsonl").read_text() + (out / "report.html").read_text()

    def again():
        return closing(open_recording([folder], load_settings(out / "tracks.yaml")))

    with again() as same:
        assert same.plan.tracks[:4] == source.plan.tracks[:4] and same.speakers[0].name == "Anna"
        np.testing.assert_array_equal(same.read(10, 1), source.read(10, 1))
    text = (out / "tracks.yaml").read_text()
    text = text.replace("name: Cy", "name: Ben").replace("name: Di", "name: Room, shared: true")
    (out / "tracks.yaml").write_text(text)
    with again() as corrected:
        assert [person.name for person in corrected.speakers] == ["Anna", "Ben", "Room"]
        assert corrected.shared == [2]
        assert likeness(played(corrected)[0][:, 1], ROOM[:, 1] + ROOM[:, 2]) > 0.999
    (out / "tracks.yaml").write_text(text.replace("Ana.wav", "Anna.wav"))
    with pytest.raises(SettingsError, match=r"no files called Anna\.wav"):
        again()


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("2026-03-02 10.15.00 Weekly.wav", None, datetime(2026, 3, 2, 10, 15)),
        ("2026-03-02 10.15.00 Weekly.wav", "2025-12-24", datetime(2025, 12, 24)),
        ("Weekly.wav", None, None),
    ],
)
def test_the_date_is_the_users_or_else_the_recordings(tmp_path, name, given, expected):
    settings = load_settings(date=given, roles=False)
    source = open_source([str(save(tmp_path / name, ROOM[: 2 * RATE]))], settings)
    header = read_record(batch.analyse(source, settings, tmp_path / "out")).header
    assert header.dated == bool(expected)
    assert not expected or header.started == expected.astimezone()


def test_a_date_that_could_be_read_two_ways_is_refused():
    with pytest.raises(SettingsError, match="a date such as 2026-03-02"):
        load_settings(date="01/02/2026")
