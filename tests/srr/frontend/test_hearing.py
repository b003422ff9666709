"""What holds of the stream whatever is in it: blocks, delay, channel order, gaps and memory."""

import tracemalloc
from dataclasses import replace
from itertools import cycle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.frames import Frames, Mic
from srr.frontend import spectra
from srr.frontend.vad import network
from srr.hearing import Hearing
from srr.simulation.room import Mishap, mix
from tests.support.spoken import LAPELS, detection_error, hear

MOST_DELAY = 190 * SAMPLE_RATE // 1000


@pytest.fixture(scope="module")
def eventful(talk):
    """Sixteen seconds with clipping, a mute, a copy, a lost channel and a gap."""
    room = replace(LAPELS, mishaps=[Mishap("gain", 0, 2, 6, gain=35), Mishap("muted", 1, 4, 5)])
    samples = mix(talk[0][: 16 * SAMPLE_RATE + 77], room)
    samples = np.column_stack([samples, samples[:, 0] / 2])
    samples[50_001:60_003, 3] = samples[120_050:190_000] = np.nan
    frames = hear(samples)
    assert len(np.unique(frames.mic)) >= 4
    return samples, frames


def assert_same(frames, others):
    np.testing.assert_array_equal(frames.others, others.others, strict=True)
    for mine, theirs in zip(frames.arrays(), others.arrays(), strict=True):
        np.testing.assert_array_equal(mine, theirs, strict=True)


@settings(max_examples=12)
@given(st.lists(st.integers(0, 700) | st.integers(0, 70_000)), st.integers(500, 9000))
def test_blocks_of_any_sizes_give_the_same_frames_and_soon(eventful, sizes, last):
    samples, expected = eventful
    hearing, parts, fed, given = Hearing(5), [], 0, 0
    for size in cycle([*sizes, last]):
        parts.append(hearing.feed(samples[fed : fed + size]))
        fed, given = min(fed + size, len(samples)), given + len(parts[-1])
        assert 0 <= fed - given * SAMPLES_PER_FRAME <= MOST_DELAY
        if fed == len(samples):
            break
    assert_same(Frames.join([*parts, hearing.finish()]), expected)


@pytest.mark.parametrize("block", [1600, 10**6])
def test_the_real_minute_is_the_same_in_any_blocks(minute, block):
    assert_same(hear(minute[0], block), hear(minute[0]))


@pytest.mark.parametrize("stage", ["first", "second"])
@pytest.mark.parametrize("part", ["entry", "layers", "head"])
def test_the_shipped_network_adds_up_exactly_in_any_order(stage, part):
    """Each product's sum is a whole number of 512ths, and stays within float32's 24 bits."""
    weights = network.shipped()[f"{stage}.{part}"] * 512
    assert weights.dtype == np.float32
    assert not (weights % 1).any()
    assert network.CEILING * np.abs(weights).sum(axis=-2).max() < 2**24


def test_a_microphone_that_joins_is_absent_until_then_and_the_others_carry_on(minute):
    samples, truth = minute
    hearing, joins = Hearing(3), 25 * SAMPLE_RATE + 77
    before = hearing.feed(samples[:joins, [0, 1, 3]])
    after = Frames.join([hearing.feed(samples[joins:, [0, 1, 3, 2]]), hearing.finish()])
    frames = Frames.join([before.widened(4, Mic.ABSENT), after])
    assert (frames.mic[:2490, 3] == Mic.ABSENT).all()
    assert frames.heard[2501:].all()
    assert detection_error(frames.speech, truth[:, [0, 1, 3, 2]]) < 0.09


def test_a_meeting_can_start_with_no_microphone(minute):
    samples, truth = minute[0][:, [3, 1, 0]], minute[1][:, [3, 1, 0]]
    hearing = Hearing(0)
    assert [len(meter) for meter in hearing.meters()] == [0, 0]
    blocks = np.split(samples, [8050, 8100, 16_000])
    parts = [hearing.feed(block[:, :width]) for width, block in enumerate(blocks)]
    frames = Frames.join([part.widened(3, Mic.ABSENT) for part in [*parts, hearing.finish()]])
    assert len(frames) == len(truth)
    assert (frames.mic[:50] == Mic.ABSENT).all()
    assert detection_error(frames.speech[100:], truth[100:]) < 0.09


@settings(max_examples=10)
@given(st.integers(MOST_DELAY, 15 * SAMPLE_RATE))
def test_later_audio_changes_no_earlier_frame(eventful, cut):
    samples, expected = eventful
    changed = np.concatenate([samples[:cut], samples[:SAMPLE_RATE, ::-1] * 3])
    final = (cut - MOST_DELAY) // SAMPLES_PER_FRAME
    assert_same(hear(changed)[:final], expected[:final])


@settings(max_examples=6)
@given(st.permutations(range(4)))
def test_reordering_channels_only_reorders_the_frames(minute, order):
    reordered = hear(minute[0]).columns(order)
    assert_same(hear(minute[0][:, order]), reordered)


@given(
    st.integers(0, 5000),
    st.integers(1, 16),
    st.lists(st.floats(width=32), min_size=1, max_size=5),
    st.sampled_from([1, 7, 900]),
)
@pytest.mark.filterwarnings("error")
def test_any_floats_give_one_sound_frame_for_each_10_ms(length, people, values, run):
    hearing = Hearing(people)
    samples = np.resize(np.float32(values).repeat(run), (length, people))
    frames = Frames.join([hearing.feed(samples), hearing.finish()])
    assert frames.speech.shape == (length // SAMPLES_PER_FRAME, people)
    assert np.array_equal(np.isfinite(frames.energy), frames.speech)


def test_prosody_is_given_for_the_wearers_speech_alone(eventful):
    _, frames = eventful
    assert not frames.speech[~frames.heard].any()
    assert np.isnan(frames.f0[~frames.speech]).all()
    assert np.array_equal(np.isnan(frames.energy), ~frames.speech)
    assert np.array_equal(np.isnan(frames.syllables), ~frames.heard)
    assert not frames.syllables[frames.heard & ~frames.speech].any()


def test_just_the_frames_that_hold_nan_are_unheard_and_the_others_carry_on(minute):
    samples = minute[0].copy()
    samples[160_159:320_001, 0] = np.nan
    frames = hear(samples)
    assert np.argwhere(frames.mic == Mic.UNHEARD).tolist() == [[n, 0] for n in range(1000, 2001)]
    assert detection_error(frames.speech, hear(minute[0]).speech) < 0.02


def learnt(hearing):
    return hearing._detector._first._calibrator._means.tolist()


def test_a_long_gap_takes_no_work_and_keeps_the_calibration(talk, monkeypatch):
    samples = mix(talk[0], LAPELS)
    before, after = np.split(samples, 2)
    hearing = Hearing(4)
    hearing.feed(np.concatenate([before, np.full((SAMPLE_RATE, 4), np.nan, np.float32)]))
    known = learnt(hearing)
    measured, measure = [], spectra._transform
    with monkeypatch.context() as patch:
        patch.setattr(spectra, "_transform", lambda *a: measured.append(a[1]) or measure(*a))
        gap = hearing.feed(np.full((600 * SAMPLE_RATE, 4), np.nan, np.float32))
    assert sum(measured) < 800
    assert len(gap) == 60_000
    assert (gap.mic[20:] == Mic.UNHEARD).all()
    assert np.isnan(hearing.meters()[0]).all()

    assert learnt(hearing) == known != learnt(Hearing(4))
    resumed = Frames.join([hearing.feed(after), hearing.finish()]).speech[-3000:]
    assert detection_error(resumed, hear(samples).speech[3000:]) < 0.02


def test_memory_is_flat(minute):
    hearing, held = Hearing(4), []
    tracemalloc.start()
    for _ in range(6):
        hearing.feed(minute[0])
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[-1] - held[1] < 20_000
