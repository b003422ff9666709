"""Channels and tracks on the meeting's clock."""

import signal
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from srr.errors import InputError, SettingsError
from srr.events import Track
from streamer.settings import Settings
from streamer.sources.files.opening import open_recording
from streamer.sources.media.view import View
from streamer.sources.opening import headsets
from tests.support.meetings import stretch
from tests.support.recordings import RATE, likeness, opened, played, save, save_tracks, voices

SAID = voices(4, 3)
SILENCE = np.zeros(len(SAID), np.float32)


@pytest.fixture(scope="module")
def mixed_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed")
    save(folder / "a.mp3", SAID[:, [0, 0]], 44100)
    save(folder / "b.wav", SAID[:RATE, 1], 8000)
    save(folder / "c.flac", np.where(np.arange(len(SAID)) < RATE, SAID[:, 2], 0), 96000)
    save(folder / "d.wav", SAID[:, [3, 3]] * np.float32([1, -1]), 48000)  # one side reversed
    return folder


def test_tracks_of_mixed_rates_lengths_and_starts_share_one_clock(mixed_folder):
    with opened(mixed_folder, offsets="0,0.5,1,-1") as source:
        a, b, c, d = played(source)[0].T
    assert source.duration == 4 == len(a) / RATE
    assert source.tracks[1] == Track(str(mixed_folder / "b.wav"), 0.5)
    spans = [np.flatnonzero(~np.isnan(x))[[0, -1]] + [0, 1] for x in (a, b, c, d)]
    assert (np.array(spans) / RATE).tolist() == [[0, 3], [0.5, 1.5], [1, 4], [0, 2]]
    assert likeness(a, SAID[:, 0]) > 0.9
    assert likeness(b[RATE // 2 :], SAID[:RATE, 1]) > 0.99
    assert likeness(d, SAID[RATE:, 3]) > 0.99
    assert np.abs(c[3 * RATE :]).max() < 1e-6  # digital silence, which is heard


@settings(max_examples=15)
@given(seconds=st.floats(0.01, 5))
def test_the_samples_are_the_same_at_any_block_size(mixed_folder, seconds):
    with opened(mixed_folder, offsets="0,0.5,1,-1") as source:
        np.testing.assert_array_equal(played(source, seconds)[0], played(source, 10)[0])


def test_the_mix_is_everyone_at_that_moment_even_while_blocks_are_read(mixed_folder):
    with opened(mixed_folder, offsets="0,0.5,1,-1") as source:
        everyone = np.nansum(played(source)[0], axis=1)
        blocks = source.blocks(1)
        next(blocks)
        assert source.audible
        assert likeness(np.nansum(source.read(1.25, 1), axis=1), everyone[20000:36000]) > 0.99
        assert len(source.read(3.5, 30)) == RATE // 2
        assert len(source.read(100, 1)) == 0
        assert len(list(blocks)) == 3


def test_an_unused_channel_is_left_out_and_the_others_keep_their_ids(tmp_path):
    path = save(tmp_path / "a.wav", SAID * np.float32([1, 1, 0, 1]))
    with opened(path) as source:
        assert [person.id for person in source.speakers] == ["A", "B", "D"]
        assert source.tracks == [Track(str(path), channels=(0, 1, 3))]
    with opened(path, names="Ana,Ben,Cy,Di") as source:
        assert np.isnan(played(source)[0]).mean(axis=0).tolist() == [0, 0, 1, 0]


def test_a_caller_whose_file_is_all_silence_is_silent(tmp_path):
    for name, said in ("1-ana", SAID[:, 0]), ("2-ben", SILENCE), ("3-cy", SAID[:, 1]):
        save(tmp_path / f"{name}.flac", said)
    with opened(tmp_path) as source:
        assert (played(source)[0][:, 1] == 0).all()


def test_a_wide_interface_gives_the_channels_in_use(tmp_path):
    wide = np.zeros((len(SAID), 32), np.float32)
    wide[:, [0, 5, 17, 31]] = SAID
    with opened(save(tmp_path / "a.wav", wide)) as source:
        assert likeness(played(source)[0], SAID).min() > 0.99


def test_channels_are_chosen_in_the_order_given(tmp_path):
    with opened(save(tmp_path / "a.wav", SAID, 48000), channels="4,1,2") as source:
        assert likeness(played(source)[0], SAID[:, [3, 0, 1]]).min() > 0.99
    path = save_tracks(tmp_path / "a.mp4", SAID.T, video=True)
    with opened(path, channels="3,2") as source:
        assert likeness(played(source)[0], SAID[:, [2, 1]]).min() > 0.9


def test_a_mixers_stereo_channels_are_unused_unless_chosen(tmp_path):
    mix = SAID.sum(axis=1) / 2
    path = save(tmp_path / "a.wav", np.column_stack([mix, mix, SAID]))
    with opened(path) as source:
        assert [person.id for person in source.speakers] == list("CDEF")
    with opened(path, channels="1,3,4,5,6") as source:
        assert len(source.speakers) == 5


@pytest.mark.parametrize(
    ("name", "samples"),
    [
        ("a.wav", SAID[:, 0]),
        ("a.mp3", SAID[:, [0, 0]]),
        ("a.wav", SAID[:, [0, 0, 0]] * np.float32([1, -0.3, 0])),
        ("a.wav", np.column_stack([SILENCE, SAID[:, 0]])),
    ],
)
def test_one_microphone_is_one_shared_channel(tmp_path, name, samples):
    path = save(tmp_path / name, samples, 44100)
    with closing(open_recording([path], Settings())) as source:
        assert (source.channels, source.shared) == (1, [0])
        assert likeness(played(source)[0], SAID[:, :1]) > 0.9


def test_a_talker_is_no_mix_of_the_listeners_crosstalk(tmp_path):
    with opened(save(tmp_path / "a.wav", stretch(0, 10))) as source:
        assert [person.id for person in source.speakers] == list("ABCD")


def test_an_unused_channel_can_still_be_left_out_by_its_letter(tmp_path):
    path = save(tmp_path / "a.wav", SAID * np.float32([1, 0, 1, 1]))
    with opened(path, exclude="b") as source:
        assert [person.id for person in source.speakers] == list("ABCD")


def test_ctrl_c_while_ffmpeg_reads_is_not_lost(tmp_path, monkeypatch):
    read, pending = View.read, []

    def read_and_interrupt(view, count):
        if pending:
            signal.raise_signal(pending.pop())
        return read(view, count)

    monkeypatch.setattr(View, "read", read_and_interrupt)
    with opened(save(tmp_path / "a.flac", voices(4, 30))) as source:
        blocks = source.blocks(10)
        next(blocks)
        pending.append(signal.SIGINT)
        usual = signal.signal(signal.SIGINT, signal.default_int_handler)
        with pytest.raises(KeyboardInterrupt):
            list(blocks)
        signal.signal(signal.SIGINT, usual)


def test_headsets_are_taken_as_given(tmp_path):
    paths = [save(tmp_path / f"{name}.wav", SAID[:, i]) for i, name in enumerate(["z", "mix"])]
    assert likeness(played(headsets(paths))[0], SAID[:, :2]).min() > 0.99


@pytest.mark.parametrize(
    ("name", "samples", "rate", "message"),
    [
        ("a.wav", 0 * SAID, RATE, "only digital silence"),
        ("a.wav", SAID[:0], RATE, "holds no audio"),
        ("a.wav", SAID, 4000, "4000 Hz"),
        ("a.wav", voices(17, 0.5), RATE, "17 channels in use.*--channels"),
        ("a.wav", voices(65, 0.1), RATE, "65 channels, and the limit is 64"),
    ],
)
def test_audio_that_holds_no_conversation_is_refused(tmp_path, name, samples, rate, message):
    with pytest.raises(InputError, match=f"{name} .*{message}"):
        opened(save(tmp_path / name, samples, rate))


def test_what_is_not_audio_is_refused(tmp_path):
    (tmp_path / "empty.wav").touch()
    (tmp_path / "noise.flac").write_bytes(np.random.default_rng(0).bytes(100_000))
    save_tracks(tmp_path / "mute.mp4", [], video=True)
    for name, message in {
        "empty.wav": "is empty",
        "noise.flac": "is not audio",
        "mute.mp4": "has no audio track",
        "absent.wav": "does not exist",
    }.items():
        with pytest.raises(InputError, match=f"{name} {message}"):
            opened(tmp_path / name)


def test_a_recording_over_48_hours_is_refused_before_it_is_read(tmp_path):
    with save(tmp_path / "a.wav", SAID[:, :2], 8000, subtype="PCM_U8").open("r+b") as file:
        file.truncate(49 * 3600 * 8000 * 2)
    with pytest.raises(InputError, match=r"a\.wav is over 48 hours"):
        opened(tmp_path / "a.wav")


def test_offsets_and_channels_that_do_not_fit_are_refused(tmp_path, mixed_folder):
    path = save(tmp_path / "a.wav", SAID)
    for source, options, error, message in [
        (path, {"channels": "1,5"}, SettingsError, "has 4 channels, so there is no 5"),
        (path, {"channels": "1,2,2"}, SettingsError, "Channel 2 is chosen twice"),
        (path, {"offsets": "0,1,2,3"}, SettingsError, "is one file"),
        (mixed_folder, {"offsets": "0,1"}, SettingsError, "each of a.mp3, b.wav, c.flac, d.wav"),
        (mixed_folder, {"offsets": "0,-9,0,0"}, InputError, "b.wav ends before the meeting"),
        (mixed_folder, {"offsets": "0,900000,0,0"}, InputError, "with its offset, is over 48"),
    ]:
        with pytest.raises(error, match=message):
            opened(source, **options)
