"""The network's mixer on a simulated clock."""

from dataclasses import replace

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from srr.alignment.lag import correlate
from srr.clock import SAMPLE_RATE
from streamer.blocks import Arrival, Departure, Gap
from streamer.sources.network.mixer import Connected, Mixer, Packet
from tests.support.meetings import talk
from tests.support.microphones import ROUGH, Phone
from tests.support.speech_error import file_error, speech_error, turns_in

TICK = SAMPLE_RATE // 10


def noise(seconds, channels=1):
    """Sound with no onsets, so that only the clocks place it."""
    return np.random.default_rng(1).normal(0, 0.1, (seconds * SAMPLE_RATE, channels)).astype("f4")


def mixed(sound, phones, wired=0):
    """The mixer's samples, and the seconds that it held back at each tick."""
    arriving = []
    for channel, phone in enumerate(phones, wired):
        arriving += [(phone.joins, Arrival(channel)), (phone.joins, Connected(channel, phone.rate))]
        packets = phone.packets(sound[:, channel], channel)
        arriving += [(at, Packet(channel, index, samples)) for at, index, samples in packets]
    arriving.sort(key=lambda each: each[0])
    mixer, blocks, held = Mixer(wired, 0), [], []
    for stop in range(TICK, len(sound) + 1, TICK):
        now = stop / SAMPLE_RATE
        mixer.advance(now, sound[stop - TICK : stop, :wired])
        while arriving and arriving[0][0] <= now:
            mixer.receive(*arriving.pop(0))
        blocks += [block for block in mixer.take(now) if isinstance(block, np.ndarray)]
        held.append(mixer.held)
    pad = [((0, 0), (0, sound.shape[1] - block.shape[1])) for block in blocks]
    blocks = [np.pad(b, p, constant_values=np.nan) for b, p in zip(blocks, pad, strict=True)]
    return np.concatenate(blocks), np.array(held)


def lateness(heard, sound, second):
    """The seconds by which the half second of sound from here was placed too late."""
    at = round(second * SAMPLE_RATE)
    around = np.nan_to_num(heard[at - SAMPLE_RATE // 2 : at + SAMPLE_RATE])
    said = sound[at : at + SAMPLE_RATE // 2]
    match = correlate(np.sign(around), np.sign(said))  # signs, so that no loud part outweighs
    return match.argmax() / SAMPLE_RATE - 0.5


def unheard(heard, start, end):
    return np.isnan(heard[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]).sum(0) / 16_000


@settings(max_examples=12)
@given(
    st.sampled_from([8_000, 16_000, 44_100, 48_000]),
    st.floats(-1e-3, 1e-3),
    st.floats(0, 0.15),
    st.floats(0, 1.5),
)
def test_jitter_drift_and_a_short_stall_lose_nothing(rate, drift, jitter, stall):
    sound = noise(40)
    heard, _ = mixed(sound, [Phone(rate, drift=drift, jitter=jitter, stall=(8, 8 + stall))])
    assert unheard(heard, 1, 39) == 0
    assert abs(lateness(heard[:, 0], sound[:, 0], 37)) < 0.02


def test_a_long_stall_is_not_heard_and_holds_nobody_up():
    sound = noise(30, 2)
    heard, held = mixed(sound, [Phone(), Phone(stall=(5, 20))])
    assert unheard(heard, 1, 29).tolist() == pytest.approx([0, 15], abs=0.3)
    assert held.max() < 1.9 and held[75:195].max() < 0.2
    assert abs(lateness(heard[:, 1], sound[:, 1], 22)) < 0.01


def test_latency_is_found_by_sound_beside_a_wired_channel():
    phones = [Phone(latency=0.25), Phone(48_000, latency=0.06, jitter=0.1), Phone(joins=3)]
    heard, _ = mixed(talk(), phones, wired=1)
    assert np.array_equal(heard[:, 0], talk()[: len(heard), 0])
    for channel in (1, 2, 3):  # within IN_STEP, and the time that sound takes to cross the room
        assert abs(lateness(heard[:, channel], talk()[:, channel], 28)) < 0.025


def test_rough_phones_of_unlike_latency_cost_under_three_points(real_minute):
    sound = soundfile.read(real_minute, dtype="float32")[0]
    latencies = zip(ROUGH, (0, 0.12, 0.04, 0), strict=True)
    phones = [replace(phone, latency=latency) for phone, latency in latencies]
    heard, _ = mixed(np.pad(sound, ((0, SAMPLE_RATE), (0, 0))), phones)
    assert speech_error(real_minute, turns_in(heard)) - file_error(real_minute, sound) < 0.03


def test_microphones_that_share_no_sound_are_not_moved():
    sound = np.column_stack([talk()[:, 0], talk()[::-1, 1]])
    heard, _ = mixed(sound, [Phone(), Phone()])
    assert abs(lateness(heard[:, 1], sound[:, 1], 28)) < 0.005


def test_a_skipped_index_is_not_heard_and_changes_come_at_their_time():
    mixer = Mixer(0, 0)
    mixer.advance(0, np.zeros((0, 0), "f4"))
    mixer.receive(1, Arrival(0))
    mixer.receive(1, Connected(0, SAMPLE_RATE))
    for second in (0, 2):
        mixer.receive(second + 2, Packet(0, second * SAMPLE_RATE, noise(1)[:, 0]))
    mixer.receive(4, Departure(0))
    mixer.advance(5, np.zeros((5 * SAMPLE_RATE, 0), "f4"))
    before, arrival, during, departure, _, gap = mixer.skip(Gap(10**8))
    assert (before.shape, arrival, departure) == ((SAMPLE_RATE, 0), Arrival(0), Departure(0))
    assert [unheard(during, s + 0.1, s + 0.9)[0] for s in range(3)] == [0, 0.8, 0]
    assert gap == Gap(10**8)
