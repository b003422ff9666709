from dataclasses import replace

import numpy as np
import pytest

from srr.clock import SAMPLE_RATE
from srr.simulation.room import VOICE_LEVEL, Microphones, Mishap, Room, mix

NONE = (200, 200)
STILL = Room(gain=(0, 0), noise=NONE, hum=NONE, breath=NONE, knocks_a_minute=0, hiss=-200)


@pytest.fixture
def dry():
    """Of three people, the first hisses for four seconds of five."""
    dry = np.zeros((5 * SAMPLE_RATE, 3), np.float32)
    dry[:-SAMPLE_RATE, 0] = np.random.default_rng(0).normal(0, 0.05, 4 * SAMPLE_RATE)
    return dry


def level(samples, start=0, end=4):
    return 20 * np.log10(samples[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)].std(axis=0))


@pytest.mark.parametrize("leakage", [12, 32])
def test_a_voice_leaks_as_much_as_the_room_says(dry, leakage):
    levels = level(mix(dry, replace(STILL, leakage=(leakage, leakage)))) - VOICE_LEVEL
    assert levels == pytest.approx([0, -leakage, -leakage], abs=0.5)


def test_the_room_rings_for_its_reverberation_time(dry):
    """The walls are set by Sabine's formula, which a shoebox follows only roughly."""
    wet = mix(dry, replace(STILL, reverberation=0.4))
    assert level(wet, 4.05, 4.1) - level(wet, 4.25, 4.3) == pytest.approx([30] * 3, rel=0.25)


@pytest.mark.parametrize("sound", ["noise", "hum"])
def test_steady_sounds_have_their_level_and_follow_the_gain(dry, sound):
    room = replace(STILL, gain=(6, 6), **{sound: (30, 30)})
    assert level(mix(0 * dry, room)) == pytest.approx([VOICE_LEVEL - 24] * 3, abs=0.5)


@pytest.mark.parametrize("sounds", [{"breath": (0, 0)}, {"knocks_a_minute": 30}])
def test_breaths_and_knocks_come_and_go(sounds):
    wet = mix(np.zeros((30 * SAMPLE_RATE, 2), np.float32), replace(STILL, **sounds))
    sounding = wet.reshape(-1, 1600, 2).std(axis=1) > 1e-4
    assert 0.02 < sounding.mean() < 0.6


def test_mishaps_last_as_long_as_they_say(dry):
    def first_channel(*args, **gain):
        return mix(dry, replace(STILL, mishaps=[Mishap(*args, **gain)]))[:, 0]

    assert np.flatnonzero(first_channel("muted", 0, 1, 2)[:64_000] == 0).tolist() == [
        *range(16_000, 32_000)
    ]
    clipped = first_channel("gain", 0, 1, 2, gain=30)
    assert clipped[16_000:32_000].max() == 1 > clipped[32_000:].max()
    off = first_channel("taken off", 0, 2)
    assert level(off, 0, 2) - level(off, 2, 4) > 24


def test_sound_carries_over_from_one_piece_to_the_next(dry):
    microphones = Microphones(3, STILL, seed=3)
    pieces = [microphones.feed(piece) for piece in np.split(dry, [0, 100, 30_000])]
    np.testing.assert_allclose(np.concatenate(pieces), mix(dry, STILL, seed=3), atol=1e-6)


def test_a_seed_gives_one_room(dry):
    assert np.array_equal(mix(dry, seed=1), mix(dry, seed=1))
    assert not np.array_equal(mix(dry, seed=1), mix(dry, seed=2))


def test_phones_on_a_table_hear_a_neighbour_a_little_later_and_nearly_as_loud(dry):
    wet = mix(dry, replace(STILL, layout="phones"))
    own, *others = level(wet)
    assert all(2 < own - other < 9 for other in others)
    arrivals = (np.abs(wet) > 0.01).argmax(axis=0)
    assert arrivals[0] + 30 < arrivals[1:].min() < 200


def test_a_laptop_hears_everyone_on_one_channel(dry):
    for person in range(3):
        wet = mix(np.roll(dry, person, axis=1), replace(STILL, layout="laptop"))
        assert wet.shape == (len(dry), 1)
        assert 0 < level(wet)[0] - VOICE_LEVEL < 12


def test_with_no_reverberation_nothing_rings(dry):
    wet = mix(dry, replace(STILL, reverberation=0))
    assert (level(wet, 4.02, 4.1) < level(wet) - 80).all()
