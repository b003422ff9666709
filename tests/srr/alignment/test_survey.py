"""Which channels are nobody's own microphone."""

import numpy as np
import pytest
import soundfile

from srr.alignment.survey import BLOCK, Unused, survey
from tests.support.recordings import RATE, voices
from tests.support.talkers import conversation, edited, in_a_room

CALL = conversation(4, 40)
PANS = np.float32([[0.9, 0.1], [0.6, 0.4], [0.4, 0.6], [0.1, 0.9]])


def unused(*channels, **options):
    sound = np.column_stack(channels).astype(np.float32)
    blocks = (sound[at : at + BLOCK] for at in range(0, len(sound), BLOCK))
    return survey(blocks, range(sound.shape[1]), **options)


@pytest.fixture(scope="module", params=["call", "room", "real"])
def people(request):
    if request.param == "real":
        return soundfile.read(request.getfixturevalue("real_minute"), dtype="float32")[0]
    return CALL if request.param == "call" else in_a_room(CALL)


def test_mixes_are_found_however_they_were_made(people):
    plain = people.sum(axis=1)
    assert unused(people) == {}
    assert unused(people, people @ np.float32([1, 0.5, 1, 0.2])) == {4: Unused.MIX}
    assert unused(people, edited(plain, 0.015)[: len(plain)]) == {4: Unused.MIX}
    assert (
        unused(plain, plain, people)
        == unused(people @ PANS, people)
        == dict.fromkeys((0, 1), Unused.MIX)
    )


def test_of_copies_the_first_stays(people):
    copy = np.convolve(people[:, 1], [0.5, -0.3], "same")
    assert unused(people, copy) == {4: Unused.COPY}


@pytest.mark.parametrize("leakage", [6, 12, 24])
def test_a_listener_who_never_speaks_stays_unless_suspected(leakage):
    room = in_a_room(np.column_stack([CALL, 0 * CALL[:, 0]]), (leakage, leakage + 3))
    assert unused(room) == {}
    if leakage > 6:
        assert unused(room, suspects=[0, 4]) == {4: Unused.ROOM}


def test_dither_is_empty_and_a_channel_that_wakes_late_is_not():
    late = np.where(np.arange(len(CALL)) > 30 * RATE, CALL[:, 2] + CALL[:, 3], 0)
    dither = np.random.default_rng(0).integers(-1, 2, len(CALL)) / 2**15
    assert unused(CALL[:, :2], late, dither) == {3: Unused.EMPTY}


@pytest.mark.parametrize("delays", [[4, 2, -2, -4], [5] * 4, [0] * 4])
def test_the_sides_of_a_stereo_microphone_are_one(delays):
    parts = zip(CALL.T, [0.7, 0.9, 1.1, 1.4], delays, strict=True)
    right = sum(gain * np.roll(voice, delay) for voice, gain, delay in parts)
    assert unused(np.column_stack([CALL.sum(axis=1), right]) + voices(2, 40, 9) / 300) == {
        1: Unused.COPY
    }


@pytest.mark.parametrize("gain", [-15, 0, 15])
def test_two_lapels_are_two_people_though_one_says_a_word(gain):
    dry = np.column_stack([CALL.sum(axis=1), 0 * CALL[:, 0]])
    word = slice(RATE // 2, RATE * 3 // 2)
    dry[word] = dry[word, ::-1].copy()
    assert unused(in_a_room(dry, (12, 12)) * [1, 10 ** (gain / 20)]) == {}


def test_ordinary_headsets_are_cleared_in_their_first_seconds(real_minute):
    sound = soundfile.read(real_minute, dtype="float32")[0]
    blocks = (sound[at : at + BLOCK] for at in range(0, len(sound), BLOCK))
    assert survey(blocks, range(4)) == {}
    assert len(list(blocks)) >= 6
