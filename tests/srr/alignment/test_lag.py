"""Starts and drifts, from shared sound and from turn-taking."""

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from srr.alignment.lag import Clock, measure_lag
from srr.alignment.levels import levels
from srr.alignment.placing import Envelope, in_step, link, place
from tests.support.recordings import RATE
from tests.support.talkers import conversation, in_a_room, recorded


def envelope(sound):
    return levels(sound[:, None])[:, 0]


def clocks(*sounds):
    tracks = [Envelope(envelope(sound)) for sound in sounds]
    places = place(tracks, link(tracks), exact=())
    found = in_step([x.clock for x in places], [x.seconds for x in tracks], range(len(tracks)))
    return found, [x.reason for x in places]


@pytest.fixture(scope="module")
def call():
    return conversation(3, 200)


@pytest.fixture(scope="module")
def room(call):
    return in_a_room(call, leakage=(6, 12))


@settings(max_examples=8)
@given(start=st.floats(0, 60), ppm=st.floats(-400, 400))
def test_any_start_and_drift_are_found_within_20_ms(room, start, ppm):
    track = recorded(room[:, 1], start, ppm)
    lag = measure_lag(envelope(room[:, 0]), envelope(track))
    assert not lag.jumps
    assert lag.clock.start == pytest.approx(start, abs=0.02)
    assert lag.clock.at(len(track) / RATE) == pytest.approx(200, abs=0.02)


def test_real_headsets_are_lined_up_and_those_in_step_are_left_alone(real_minute):
    a, b, c, d = soundfile.read(real_minute, dtype="float32")[0].T
    assert clocks(a, b, c, d)[0] == [Clock()] * 4
    found, _ = clocks(recorded(a, 7.3), b, recorded(c, 0.1), d)
    assert [clock.start for clock in found] == pytest.approx([7.3, 0, 0.1, 0], abs=0.02)
    assert found[1] == found[3] == Clock()


def test_a_short_lag_in_one_room_is_no_echo(room):
    found, reasons = clocks(room[:, 0], recorded(room[:, 1], 0.3))
    assert found[1].start == pytest.approx(0.3, abs=0.02) and reasons == ["sound"] * 2


def test_voices_that_never_meet_share_no_sound(call):
    assert measure_lag(envelope(call[:, 0]), envelope(call[:, 1])) is None


@pytest.mark.parametrize("delay", [0.06, 0.3])
@pytest.mark.parametrize("both_ways", [False, True])
def test_an_echo_shifts_nothing(call, delay, both_ways):
    late = np.roll(call, round(delay * RATE), axis=0) / 3
    assert clocks(call[:, 0] + late[:, 1], call[:, 1] + both_ways * late[:, 0])[0] == [Clock()] * 2


def test_a_recorder_that_was_paused_is_noticed(room):
    paused = np.delete(room[:, 1], slice(100 * RATE, 104 * RATE))
    assert measure_lag(envelope(room[:, 0]), envelope(paused)).jumps


@pytest.mark.parametrize(
    ("start", "end", "error"), [(0, 120, 0), (45, 200, 0.02), (31.7, 170, 0.4)]
)
def test_a_caller_is_placed_by_turn_taking(call, start, end, error):
    guest = recorded(call[: end * RATE, 2], start)
    found, reasons = clocks(call[:, 0], call[:, 1], guest)
    assert found[:2] == [Clock()] * 2 and reasons[2] == "turn-taking"
    assert found[2].start == pytest.approx(start, abs=error)


def test_a_voice_from_another_meeting_has_no_start(call):
    assert clocks(call[:, 0], call[:, 1], conversation(3, 150, seed=5)[:, 0])[1][2] == ""


CLOCKS = st.builds(Clock, st.floats(-1e3, 1e3), st.floats(-1e-3, 1e-3))


@given(CLOCKS, CLOCKS, st.floats(0, 1e4))
def test_clocks_compose_and_invert(a, b, second):
    assert a.on(b).at(second) == pytest.approx(b.at(a.at(second)), abs=1e-6)
    assert a.inverse().at(a.at(second)) == pytest.approx(second, abs=1e-6)
