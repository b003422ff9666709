"""Who the people are, when channels and files are not simply one each."""

import numpy as np
import pytest
import soundfile

from srr.errors import InputError
from srr.events import Track
from srr.simulation.room import Room, mix
from tests.support.recordings import (
    RATE,
    in_turn,
    likeness,
    opened,
    played,
    save,
    save_tracks,
    voices,
)

SAID = in_turn(4, 24)
TWO = in_turn(2, 24)
HALF = len(SAID) // 2
NAMES = ["Ana", "Ben", "Cy", "Di"]
PANS = np.float32([[0.9, 0.1], [0.6, 0.4], [0.4, 0.6], [0.1, 0.9]])
HISS = voices(2, 24, seed=9) / 300


def save_each(folder, files):
    for name, samples in files.items():
        save(folder / name, samples, **{"video": True} if name.endswith(".mp4") else {})
    return folder


def everyone(said=SAID):
    return {f"{name}.wav": voice for name, voice in zip(NAMES, said.T, strict=False)}


def assert_people(sources, names, said, **options):
    """Returns what the notices say."""
    with opened(*sources, **options) as source:
        heard, notices = played(source)
    assert [person.name for person in source.speakers] == names
    assert len(heard) == len(said)
    assert likeness(heard, said).min() > 0.9
    return " ".join(notice.message for notice in notices)


def test_a_panned_stereo_mix_of_real_headsets_is_unused(tmp_path, real_minute):
    said = soundfile.read(real_minute, dtype="float32")[0]
    with opened(save(tmp_path / "a.wav", np.column_stack([said @ PANS, said]))) as source:
        assert np.isnan(played(source)[0]).all(axis=0).tolist() == [True] * 2 + [False] * 4


@pytest.mark.parametrize(
    "faders", [[1, 0.5, 1, 0.15], [0.18] * 4, [1, 0.35], PANS, np.eye(2)], ids=str
)
def test_a_mix_down_is_nobody_however_its_faders_stand(tmp_path, faders):
    said = SAID if len(faders) == 4 else TWO
    save_each(tmp_path, everyone(said) | {"Episode 12.wav": said @ np.float32(faders)})
    assert "Episode 12.wav (a mix" in assert_people([tmp_path], NAMES[: len(faders)], said)


def test_a_listener_stays_where_everyone_leaks_as_strongly(tmp_path):
    dry = np.column_stack([in_turn(3, 24), np.zeros(len(SAID), np.float32)])
    said = dry + (dry.sum(axis=1, keepdims=True) - dry) / 4
    assert not assert_people([save(tmp_path / "a.wav", said)], list("ABCD"), said)


def one_microphone(gains, delays):
    right = sum(g * np.roll(voice, d) for voice, g, d in zip(SAID.T, gains, delays, strict=True))
    return np.column_stack([SAID.sum(axis=1), right]) + HISS


ROOM = one_microphone([0.7, 0.9, 1.1, 1.4], [4, 2, -2, -4])


@pytest.mark.parametrize("said", [ROOM, one_microphone([0.8] * 4, [5] * 4)], ids=["room", "phone"])
@pytest.mark.parametrize("name", ["a.wav", "a.m4a"])
def test_one_stereo_microphone_is_refused_as_mono_is(tmp_path, name, said):
    with pytest.raises(InputError, match=f"{name} .*as good as mono.*RTTM"):
        opened(save(tmp_path / name, np.pad(said, [(9 * RATE, 0), (0, 0)])))


@pytest.mark.parametrize("gain", [-15, 0, 15])
@pytest.mark.parametrize("leakage", [12, 18])
@pytest.mark.parametrize("delayed", [True, False])
def test_two_lapels_are_two_people_though_one_says_a_word(tmp_path, delayed, leakage, gain):
    dry = np.column_stack([TWO.sum(axis=1), np.zeros(len(TWO), np.float32)])
    word = slice(21 * RATE, 21 * RATE + RATE * 6 // 10)
    dry[word] = dry[word, ::-1].copy()
    if delayed:
        said = mix(dry, Room(leakage=(leakage, leakage), gain=(0, 0)))
    else:
        said = dry + dry[:, ::-1] * 10 ** (-leakage / 20) + HISS
    said = said * np.float32([1, 10 ** (gain / 20)]) / 4
    assert not assert_people([save(tmp_path / "a.wav", said)], ["A", "B"], said)


def test_stereo_pairs_of_microphones_are_two_people_each(tmp_path):
    said = mix(SAID, Room(leakage=(12, 18)))
    folder = save_each(tmp_path / "a", {"S12.wav": said[:, :2], "S34.wav": said[:, 2:]})
    names = ["S12 left", "S12 right", "S34 left", "S34 right"]
    assert "S12.wav has one person on the left" in assert_people([folder], names, said)
    video = save_tracks(tmp_path / "a.mov", [said[:, :2], said[:, 2:]], video=True)
    assert_people([video], list("ABCD"), said)
    with opened(folder) as source:
        assert source.tracks == [Track(str(folder / f"{x}.wav")) for x in ("S12", "S34")]
    with opened(folder, names="Us,Them") as source:
        assert len(source.speakers) == 2


def test_a_slate_tone_does_not_hide_a_pair(tmp_path):
    said = np.pad(SAID, [(4 * RATE, 0), (0, 0)])
    said[:RATE] = np.sin(np.arange(RATE) * 0.4)[:, None] / 10
    with opened(save_each(tmp_path, {"a.wav": said[:, :2], "b.wav": said[:, 2:]})) as source:
        assert len(source.speakers) == 4


@pytest.mark.parametrize(("gain", "delay"), [(1, 0), (0, 0), (0.01, 0), (0.8, 5), (0.5, 60)])
def test_one_persons_stereo_track_is_one_person(tmp_path, gain, delay):
    ana = np.column_stack([TWO[:, 0], gain * np.roll(TWO[:, 0], delay)]) + HISS
    with opened(save_each(tmp_path, {"Ana.wav": ana, "Ben.wav": TWO[:, 1]})) as source:
        assert [person.name for person in source.speakers] == ["Ana", "Ben"]


def zoom(folder, ben, ben_again):
    files = {"Ana1": TWO[:, 0], "Ben2": ben, "Ben3": ben_again}
    return save_each(folder, {f"audio{name}1234567890.wav": x for name, x in files.items()})


def test_someone_who_rejoins_a_call_is_one_person(tmp_path):
    zoom(tmp_path, TWO[:HALF, 1], np.pad(TWO[HALF:, 1], (HALF, 0)))
    assert "one person's files" in assert_people([tmp_path], ["Ana", "Ben"], TWO)
    with opened(tmp_path, names="Ana,Ben K,Ben L") as source:
        assert len(source.speakers) == 3


def test_a_rejoin_that_does_not_say_when_needs_offsets(tmp_path):
    zoom(tmp_path, TWO[:HALF, 1], TWO[HALF:, 1])
    with pytest.raises(InputError, match=r"audioBen2.*audioBen3.*--offsets.*--names"):
        opened(tmp_path)
    assert_people([tmp_path], ["Ana", "Ben"], TWO, offsets="0,0,12")


def test_two_people_may_share_a_name(tmp_path):
    files = {f"audio{x}1234567890.wav": SAID[:, n] for n, x in enumerate(["Ana1", "Ben2", "Ben3"])}
    note = assert_people([save_each(tmp_path, files)], ["Ana", "Ben", "Ben (2)"], SAID[:, :3])
    assert "share a name" in note


def in_two(folder, pattern, cuts=(HALF, HALF)):
    for name, voice, cut in zip(NAMES, TWO.T, cuts, strict=False):
        for number, piece in enumerate(np.split(voice, [cut]), 1):
            save(folder / pattern.format(name, number), piece)
    return folder


@pytest.mark.parametrize("cuts", [(HALF, HALF), (HALF, 15 * RATE)])
@pytest.mark.parametrize("pattern", ["{}_part{}.wav", "Monday - {} (Pt. {}).wav"])
def test_parts_are_laid_end_to_end(tmp_path, pattern, cuts):
    assert_people([in_two(tmp_path, pattern, cuts)], ["Ana", "Ben"], TWO)


@pytest.mark.parametrize("pattern", ["riverside_{}_raw-audio_show_000{}.wav", "{} take {}.wav"])
def test_takes_are_not_laid_over_each_other(tmp_path, pattern):
    with pytest.raises(InputError, match=r"Ana.*1\.wav, .*Ana.*2\.wav .*one take's files"):
        opened(in_two(tmp_path, pattern))
    assert_people([tmp_path], ["Ana", "Ben"], TWO, offsets="0,12,0,12")


def test_one_recordings_parts_are_not_its_people(tmp_path):
    halves = {"call_part1.wav": TWO[:HALF], "call_part2.wav": TWO[HALF:]}
    with opened(save_each(tmp_path / "stereo", halves)) as source:
        assert likeness(played(source)[0], TWO).min() > 0.99
        assert not source.tracks  # two files and two people, but not one each
    with pytest.raises(InputError, match=r"one track in parts.*--names"):
        opened(save_each(tmp_path / "mono", {name: x.sum(axis=1) for name, x in halves.items()}))


@pytest.mark.parametrize("name", ["mic test.wav", "intro.mp3", "ding.mp3"])
def test_a_short_clip_is_nobody(tmp_path, name):
    save_each(tmp_path, everyone() | {name: voices(1, 4, seed=5)})
    assert f"{name} (a short clip)" in assert_people([tmp_path], NAMES, SAID)


def test_a_short_clip_beside_a_multichannel_file_is_nobody(tmp_path):
    save_each(tmp_path, {"a.wav": SAID, "intro.mp3": voices(1, 4, seed=5)})
    assert_people([tmp_path], list("ABCD"), SAID)


@pytest.mark.parametrize(
    ("name", "options"), [("Ed.wav", {}), ("5-Ed.mp3", {}), ("Ed.mp3", {"offsets": "0,0,0,0,0"})]
)
def test_someone_who_left_early_stays(tmp_path, name, options):
    save_each(tmp_path, everyone() | {name: voices(1, 4, seed=5)})
    with opened(tmp_path, **options) as source:
        assert {person.name for person in source.speakers} == {*NAMES, "Ed"}


def test_a_typed_video_is_a_person_unless_it_is_a_mix_or_a_cameras(tmp_path):
    videos = {"Di.mp4": SAID[:, 3], "Weekly.mp4": SAID.mean(axis=1), "camera 2.mp4": HISS[:, 0]}
    save_each(tmp_path, everyone(SAID[:, :3]) | videos)
    note = assert_people(sorted(tmp_path.iterdir()), NAMES, SAID)
    assert "camera 2.mp4 (a video); Weekly.mp4 (a mix" in note


def test_one_stereo_microphone_beside_a_video_is_one_person(tmp_path):
    ana = np.column_stack([TWO[:, 0], 0.8 * np.roll(TWO[:, 0], 5)])
    save_each(tmp_path, {"Ana.wav": ana, "Ben.mp4": TWO[:, 1]})
    for sources in [tmp_path], sorted(tmp_path.iterdir()):
        with opened(*sources) as source:
            assert [person.name for person in source.speakers] == ["Ana", "Ben"]


def test_two_lapels_beside_a_video_are_the_meeting(tmp_path):
    save_each(tmp_path, {"lapels.wav": TWO, "Weekly.mp4": HISS[:, 0]})
    assert_people([tmp_path], ["A", "B"], TWO)
