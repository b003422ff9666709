from dataclasses import replace

import numpy as np
import pytest

from srr.frames import Mic
from srr.simulation.room import Mishap, mix
from tests.support.background import keyboard, tune
from tests.support.spoken import HEADSETS, LAPELS, detection_error, hear


def states(frames):
    """Each person's states, in the order that they had them."""
    return [mic[np.diff(mic, prepend=-1) != 0].tolist() for mic in frames.mic.T]


FINE, COPY = [Mic.HEARD], [Mic.HEARD, Mic.DUPLICATED]


def test_sound_microphones_raise_nothing(minute, talk):
    dry = talk[0] / 2
    at_full_scale = minute[0] / np.abs(minute[0]).max(axis=0)
    panned = dry + 0.1 * dry.sum(axis=1, keepdims=True) + mix(0 * dry)
    for samples in (at_full_scale, mix(dry, LAPELS), dry, panned):
        assert states(hear(samples)) == [FINE] * 4


def test_clipping_is_one_state_while_it_lasts_and_speech_still_counts(talk):
    dry, truth = talk
    person = truth[:3000].sum(axis=0).argmax()
    room = replace(HEADSETS, gain=(-6, -6), mishaps=[Mishap("gain", person, 0, 30, gain=32)])
    frames = hear(mix(dry, room))
    expected = [FINE] * 4
    expected[person] = [Mic.HEARD, Mic.CLIPPING, Mic.HEARD]
    assert states(frames) == expected
    assert detection_error(frames.speech[:3000], truth[:3000]) < 0.1


@pytest.mark.parametrize("gain", [1, 0.25, 4, -1])
def test_the_later_of_two_copies_is_marked_and_the_first_keeps_its_speech(minute, gain):
    samples, truth = minute
    copy = np.rint(samples[:, 1] * gain * 2**15) / 2**15
    frames = hear(np.column_stack([samples, copy]))
    assert states(frames) == [FINE] * 4 + [COPY]
    assert (frames.mic[truth[:, 1].argmax() + 200 :, 4] == Mic.DUPLICATED).all()
    assert detection_error(frames.speech[:, :4], truth) <= 0.09


def test_a_copy_of_a_gated_track_stays_marked_through_its_silences(talk):
    assert states(hear(talk[0][:, [0, 1, 0]] / 2)) == [FINE, FINE, COPY]


@pytest.mark.parametrize("gains", [[1, 1], [1, 0.5, 2, 1]])
def test_a_mono_source_marks_every_channel(minute, gains):
    frames = hear(minute[0].sum(axis=1, keepdims=True) * np.float32(gains))
    assert states(frames) == [COPY] * len(gains)
    assert not frames.speech[200:].any()


def test_silence_or_hum_on_two_channels_is_no_copy(minute):
    hum = np.sin(np.arange(len(minute[0])) * 2 * np.pi * 300 / 16_000, dtype=np.float32) / 100
    samples = np.column_stack([minute[0][:, :2], 0 * hum, 0 * hum, hum, hum])
    assert Mic.DUPLICATED not in hear(samples).mic


@pytest.mark.parametrize("kind", [tune, keyboard])
def test_one_noise_in_every_microphone_is_no_copy(minute, kind):
    noise = kind(len(minute[0]), np.random.default_rng(0))[:, None]
    assert Mic.DUPLICATED not in hear(minute[0] + np.float32(0.0015 * noise / noise.std())).mic


def test_a_copy_is_found_mid_meeting_and_cleared_once_rewired(minute):
    samples = minute[0].copy()
    samples[160_000:400_000, 3] = samples[160_000:400_000, 1]
    frames = hear(samples)
    assert states(frames) == [FINE] * 3 + [[*COPY, Mic.HEARD]]
    assert (frames.mic[2000:2500, 3] == Mic.DUPLICATED).all()
    assert (frames.mic[3100:, 3] == Mic.HEARD).all()
