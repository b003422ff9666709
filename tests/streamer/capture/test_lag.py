import pytest

from streamer.capture.lag import Lag


def seconds_missing(*stretches):
    """Each stretch is a number of ticks, the seconds between them and the audio in each."""
    lag, now, missing = Lag(), 0.0, 0
    for ticks, step, audio in stretches:
        for _ in range(ticks):
            now += step
            missing += lag.missing(now, round(audio * 16_000), backlog=0)
    return missing / 16_000


STEADY = (50, 0.1, 0.1)


def test_a_pipe_that_is_fast_or_bursty_loses_nothing():
    assert seconds_missing((100, 0.001, 0.1), (50, 0.1, 0)) == 0
    assert seconds_missing(STEADY, *[(19, 0.1, 0), (1, 0.1, 2)] * 5) == 0


def test_a_writer_that_catches_up_after_srr_was_stopped_loses_nothing():
    assert seconds_missing(STEADY, (1, 30, 0.1), (300, 0.001, 0.1), STEADY) == 0


def test_time_asleep_is_missing():
    assert seconds_missing(STEADY, (1, 600, 0), STEADY) == pytest.approx(600)


def test_the_clock_runs_on_through_a_stall():
    assert seconds_missing(STEADY, (100, 0.1, 0)) == pytest.approx(10)
    assert seconds_missing(STEADY, (100, 0.1, 0), STEADY) == pytest.approx(10)
