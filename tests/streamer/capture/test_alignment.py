import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamer.capture.alignment import Aligner, JitterBuffer
from tests.support.clocks import Device, run


def test_drifting_devices_stay_together_and_lose_nothing():
    # Left alone, these would end 120 ms apart.
    result = run([Device(48_000, +200), Device(44_100, -200), Device(16_000, 0)], 300)
    assert np.ptp(result.errors, axis=1).max() < 0.005
    assert np.abs(result.errors).max() < 0.005
    assert not result.unheard.any()
    assert np.median(result.delays) < 0.1


@settings(max_examples=12)
@given(
    st.lists(
        st.builds(
            Device,
            rate=st.sampled_from([8_000, 16_000, 22_050, 48_000]),
            ppm=st.floats(-1000, 1000),
            jitter=st.floats(0, 0.003),
            delivers_every=st.floats(0.04, 0.13),
        ),
        min_size=2,
        max_size=3,
    ),
    st.integers(0, 100),
)
def test_any_devices_stay_within_20_ms(devices, seed):
    result = run(devices, 40, seed)
    assert np.nanmax(np.ptp(result.errors, axis=1)) < 0.02
    assert result.unheard.max() < 0.3


@pytest.mark.parametrize("seconds", [0.03, 0.25, 2, 30])
def test_lost_audio_leaves_a_hole_of_its_length_and_the_others_carry_on(seconds):
    result = run([Device(ppm=200), Device(ppm=-200, lost=[(5, 5 + seconds)])], 45)
    assert result.unheard[0] == 0
    assert seconds - 0.005 < result.unheard[1] < seconds + 0.06  # and the packet that it cut
    assert result.buffers[1].lost == pytest.approx(result.unheard[1])
    assert np.nanmax(np.abs(result.errors)) < 0.005
    assert result.delays.max() < 1


@pytest.mark.parametrize("held", [[(5, 6.2)], [(4.9, 5.0), (5.0, 5.6)], [(5, 5.3), (5.3, 6)]])
@pytest.mark.parametrize("seed", range(3))
def test_a_backlog_is_not_taken_for_a_loss(held, seed):
    result = run([Device(held=held)], 15, seed)
    assert not result.unheard.any()
    assert np.abs(result.errors).max() < 0.005


def test_a_device_that_is_held_up_too_long_comes_back_in_step():
    result = run([Device(), Device(held=[(5, 8)])], 15)
    assert result.unheard[0] == 0
    assert 2 < result.unheard[1] < 3
    assert np.nanmax(np.abs(result.errors)) < 0.01


def test_audio_from_before_a_loss_is_never_placed_after_it():
    # A sound server keeps the first two seconds for a reader that was stopped for five.
    result = run([Device(held=[(5, 10)], lost=[(7, 10)])], 15)
    assert np.nanmax(np.abs(result.errors)) < 0.005
    assert result.unheard[0] == pytest.approx(5, abs=0.1)


def test_a_night_asleep_is_one_gap_and_the_clock_is_true_afterwards():
    night = (5, 5 + 8 * 3600)
    result = run([Device(lost=[night]), Device(48_000, lost=[night])], night[1] + 5, asleep=night)
    assert max(result.gaps) > 8 * 3600 - 3
    assert result.unheard == pytest.approx(8 * 3600, abs=0.1)
    assert np.abs(result.errors[-30:]).max() < 0.005
    assert result.delays[-1] < 0.2


def test_the_clock_runs_on_when_no_device_gives_anything():
    result = run([Device(lost=[(2, 100)])], 20)
    assert result.delays.max() < 1.51
    assert result.unheard[0] > 16


def test_nobody_waits_for_a_device_that_has_left():
    buffers = [JitterBuffer(16_000, [0]), JitterBuffer(16_000, [1])]
    buffers[1].leave()
    for packet in range(1, 21):
        buffers[0].add(packet * 0.05, np.ones((800, 1), np.float32))
    block = np.concatenate(list(Aligner(buffers).take(1.0)))
    assert len(block) > 15_000
    assert np.isfinite(block).all(axis=0).tolist() == [True, False]


def test_correcting_drift_leaves_a_tone_clean():
    buffer, rate = JitterBuffer(48_000, [0]), 48_000 * 1.0002
    aligner, blocks = Aligner([buffer]), []
    for packet in range(600):
        times = (packet * 2400 + np.arange(2400)) / rate
        buffer.add(times[-1], np.sin(2 * np.pi * 200 * times, dtype="f")[:, None])
        blocks += aligner.take(times[-1])
    tone = np.concatenate(blocks)[-160_000:, 0]
    power = np.abs(np.fft.rfft(tone * np.hanning(len(tone)))) ** 2
    assert power[2200:].sum() < 1e-4 * power.sum()  # above 220 Hz
