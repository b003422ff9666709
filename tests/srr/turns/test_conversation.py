import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srr.frames import Frames, Mic
from srr.turns.conversation import Conversation, windows
from srr.turns.prosody import MEASURES
from tests.support.timelines import timeline, timelines


def turns_of(blocks, people):
    conversation, turns = Conversation(people, window=6000), []
    for block in blocks:
        conversation.add(block)
        turns += conversation.advance(conversation.settled)
    conversation.finish()
    return turns + conversation.advance(conversation.settled)


def spans(meeting):
    turns = turns_of(meeting.frames(), len(meeting.speakers))
    return [(turn.person, turn.start, turn.end, turn.floor_start) for turn in turns]


def test_a_pause_of_300_ms_is_bridged_and_a_longer_one_ends_the_turn():
    meeting = timeline(5, A=[(0, 1), (1.3, 2), (2.31, 3)], B=[])
    assert spans(meeting) == [(0, 0, 200, 0), (0, 231, 300, 231)]


def test_the_first_to_start_holds_the_floor_through_overlaps():
    meeting = timeline(10, A=[(0, 6)], B=[(1, 2), (5, 9)])
    assert spans(meeting) == [(1, 100, 200, 200), (0, 0, 600, 0), (1, 500, 900, 600)]


def test_of_two_who_start_together_the_one_who_goes_on_holds_the_floor():
    assert spans(timeline(5, A=[(1, 2)], B=[(1, 4)])) == [(0, 100, 200, 200), (1, 100, 400, 100)]


def test_a_moment_not_heard_ends_a_turn():
    frames = next(timeline(3, A=[(0, 1), (1.1, 2)], B=[]).frames())
    frames.mic[100:110] = Mic.UNHEARD
    assert [(turn.start, turn.end) for turn in turns_of([frames], 2)] == [(0, 100), (110, 200)]


@given(timelines(), st.integers(7, 5000))
def test_turns_are_the_runs_of_speech_at_any_block_size(meeting, block):
    speech = Frames.join(list(meeting.frames())).speech
    expected = {
        (person, *run.span())
        for person, column in enumerate(speech.T)
        for run in re.finditer(b"\1(\0{0,30}\1)*", column.tobytes())
    }
    turns = turns_of(meeting.frames(block), len(meeting.speakers))
    assert sorted((turn.person, turn.start, turn.end) for turn in turns) == sorted(expected)


@given(timelines())
def test_the_floor_is_held_whenever_someone_speaks_and_by_one_at_a_time(meeting):
    turns = {(start, end, floor) for _, start, end, floor in spans(meeting)}  # twins share it
    speaking, holding = np.zeros((2, 4500), int)
    for start, end, floor_start in turns:
        speaking[start:end] = 1
        holding[floor_start:end] += 1
    assert (speaking == holding).all()


def test_prosody_comes_from_the_speech_and_is_normalised_by_earlier_turns():
    frames = next(timeline(9, A=[(0, 1), (2, 3), (4, 5), (6, 8)], B=[]).frames())
    frames.syllables[:] = 0
    for start, hertz in [(0, 100), (200, 110), (400, 120)]:
        frames.f0[start : start + 100, 0] = hertz
    frames.f0[600:603, 0] = 120, 130, 170
    frames.energy[600:602, 0] = -30, -20
    frames.syllables[600:800:20, 0] = 1
    *early, last = turns_of([frames], 2)
    assert dict(zip(MEASURES, last.prosody, strict=True)) == pytest.approx(
        {
            "f0_mean": 140,
            "f0_sd": np.std([120, 130, 170]),
            "f0_min": 120,
            "f0_max": 170,
            "f0_median": 130,
            "f0_range": 50,
            "energy_mean": -25,
            "energy_sd": 5,
            "speech_rate": 5,
        }
    )
    assert last.z[0] == pytest.approx(30 / np.std([100, 110, 120]))
    assert all(np.isnan(turn.z).all() for turn in early)


def test_a_window_holds_the_open_turn_cut_at_its_end():
    meeting = timeline(100, A=[(0, 10), (15, 30)], B=[(70, 95)])
    (window,) = windows(meeting.frames(), [8000], window=6000)
    assert (window.start, window.end) == (2000, 8000)
    assert [(turn.start, turn.end) for turn in window.ended] == [(1500, 3000)]
    assert [(turn.start, turn.end) for turn in window.open] == [(7000, 8000)]
    assert window.frames.speech.sum(axis=0).tolist() == [1000, 1000]
