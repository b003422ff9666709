"""Noise, echo, phones on a table, and voices that have no microphone."""

from dataclasses import replace

import numpy as np
import pytest

from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.frames import Mic
from srr.frontend.hops import dilate
from srr.simulation.room import mix
from tests.support.background import buzz, fan, keyboard, pink, tune, with_noise
from tests.support.spoken import (
    HEADSETS,
    LAPELS,
    PHONES,
    bridged,
    call_with_echo,
    detection_error,
    hear,
    real_pairs,
)


def shares(speech):
    return bridged(speech).sum(axis=0) / bridged(speech).sum()


@pytest.fixture(scope="module")
def by_talk(talk):
    """The simulated minute, with the one who says most first."""
    order = np.argsort(-talk[1].sum(axis=0))
    return talk[0][:, order], talk[1][:, order]


def test_real_pairs_of_headsets(data):
    found, truth = zip(*((hear(s).speech, truth) for s, truth in real_pairs()), strict=True)
    assert detection_error(np.concatenate(found), np.concatenate(truth)) < 0.1


@pytest.mark.parametrize("kind", [fan, buzz, keyboard, tune])
def test_noise_in_every_microphone(minute, kind):
    frames = hear(with_noise(*minute, kind))
    assert detection_error(frames.speech, minute[1]) < 0.12
    assert frames.heard.all()
    assert not frames.others.any()


@pytest.mark.parametrize("kind", [pink, buzz])
def test_noise_in_one_microphone_leaves_the_shares_of_talk(minute, kind):
    speech = hear(with_noise(*minute, kind, below=10, channels=[3])).speech
    assert shares(speech) == pytest.approx(shares(minute[1]), abs=0.03)


@pytest.mark.parametrize("person", [1, 2])
def test_a_channel_that_is_drowned_in_noise_is_not_heard_until_it_stops(minute, person):
    samples = with_noise(*minute, pink, below=-12, channels=[person])
    samples[40 * SAMPLE_RATE :] = minute[0][40 * SAMPLE_RATE :]
    frames = hear(samples)
    assert (frames.mic[500:4000, person] == Mic.NOISY).all()
    assert frames.heard[4900:].all()
    assert np.delete(frames.heard, person, axis=1).all()


@pytest.mark.parametrize("late", [0.06, 0.18, 0.3])
def test_a_loudspeakers_echo_is_not_the_listeners_speech(by_talk, late):
    dry, truth = by_talk
    assert detection_error(hear(call_with_echo(dry, late)).speech, truth[:, :2]) < 0.12


def test_a_real_callers_echo_as_loud_as_the_listener(minute):
    samples, truth = minute[0][:, [1, 3]] * 4, minute[1][:, [1, 3]]
    call = samples * dilate(truth, before=10, after=20).repeat(SAMPLES_PER_FRAME, axis=0)
    assert shares(hear(call_with_echo(call, 0.06)).speech) == pytest.approx(shares(truth), abs=0.03)


def test_phones_on_a_table(talk):
    speech = hear(mix(talk[0], PHONES)).speech
    assert detection_error(speech, talk[1]) < 0.15
    assert shares(speech) == pytest.approx(shares(talk[1]), abs=0.03)


def test_lapels_whose_noise_does_not_follow_their_gains(talk):
    room = replace(LAPELS, gain=(-15, 15), hiss=-60)
    assert detection_error(hear(mix(talk[0], room)).speech, talk[1]) < 0.08


@pytest.mark.parametrize("room", [HEADSETS, LAPELS])
def test_a_voice_with_no_microphone_is_other_voices(by_talk, room):
    dry, truth = by_talk[0], bridged(by_talk[1])
    frames = hear(np.delete(mix(dry, room), 1, axis=1))
    alone = truth[:, 1] & (truth.sum(axis=1) == 1)
    assert bridged(frames.speech)[alone].any(axis=1).mean() < 0.05
    assert bridged(frames.others)[alone].mean() > 0.7
    assert frames.others[~truth[:, 1]].mean() < 0.02


def test_there_are_no_other_voices_where_everyone_has_a_microphone(minute, talk):
    for samples in (minute[0], talk[0], *(mix(talk[0], r) for r in (HEADSETS, LAPELS, PHONES))):
        assert not hear(samples).others.any()
