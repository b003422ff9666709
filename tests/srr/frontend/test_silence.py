"""Digital silence: a dead transmitter is not heard, while a gate or a call's mute is silence."""

import numpy as np
import pytest

from srr import Analyser, lettered
from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.events import Notice
from srr.frames import Mic
from srr.frontend.hops import dilate
from tests.support.spoken import detection_error, hear


def gated(samples, truth):
    return samples * dilate(truth, before=10, after=20).repeat(SAMPLES_PER_FRAME, axis=0)


def hiss(*stretches):
    """Each stretch is seconds and the channels' gains."""
    gains = np.concatenate([np.tile(g, (round(s * SAMPLE_RATE), 1)) for s, g in stretches])
    return np.float32(gains * np.random.default_rng(0).normal(0, 1e-4, gains.shape))


def dead_seconds(samples):
    return pytest.approx((hear(samples).mic == Mic.DEAD).sum(axis=0) / 100, abs=0.25)


def notices(samples):
    analyser = Analyser(lettered(samples.shape[1]))
    return [e for e in [*analyser.feed(samples), *analyser.finish()] if isinstance(e, Notice)]


@pytest.mark.parametrize(("person", "second"), [(3, 20), (0, 8), (2, 45)])
def test_a_transmitter_that_dies_is_not_heard_from_then_on(minute, person, second):
    samples = minute[0].copy()
    samples[second * SAMPLE_RATE :, person] = 0
    heard = hear(samples).heard
    assert heard[: second * 100].all()
    assert not heard[second * 100 + 130 :, person].any()
    assert np.delete(heard, person, axis=1).all()


def test_a_calls_muted_tracks_are_always_heard(minute):
    frames = hear(gated(*minute))
    assert frames.heard.all()
    assert detection_error(frames.speech, minute[1]) < 0.08


@pytest.mark.parametrize("person", range(4))
def test_a_gated_headset_among_open_ones_is_heard_from_its_first_sound(minute, person):
    samples = minute[0].copy()
    samples[:, person] = gated(*minute)[:, person]
    assert hear(samples).heard[minute[1][:, person].argmax() :].all()


def test_a_short_dropout_is_silence():
    assert dead_seconds(hiss((5, [1, 1]), (0.5, [1, 0]), (5, [1, 1]))) == [0, 0]


def test_a_channel_that_never_had_a_signal_is_dead_until_it_has():
    assert dead_seconds(hiss((10, [1, 0, 1]), (5, [1, 1, 1]))) == [0, 7, 0]


def test_a_channel_that_came_back_can_die_after_a_long_open_stretch():
    samples = hiss((3, [1, 1]), (0.8, [1, 0]), (35, [1, 1]), (6.2, [1, 0]))
    assert dead_seconds(samples) == [0, 5.2]


def test_an_unplugged_device_is_not_called_dead():
    assert [notice.code for notice in notices(hiss((5, [1, 1]), (5, [1, np.nan])))] == ["unheard"]


def test_the_notices_give_the_cause_and_then_the_state():
    dead, unheard, heard = notices(hiss((5, [1, 1]), (5, [1, 0]), (2, [1, 1])))
    assert [(n.code, n.participants) for n in (dead, unheard, heard)] == [
        (code, ["B"]) for code in ("dead", "unheard", "heard")
    ]
    assert "mute" in dead.message


def test_silence_everywhere_points_at_permission_once():
    dead, _ = notices(hiss((10, [0, 0, 0])))
    assert dead.participants == ["A", "B", "C"]
    assert "permission" in dead.message
