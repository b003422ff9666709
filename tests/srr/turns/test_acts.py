import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srr.frames import Frames, Mic
from srr.turns.acts import Act, find_acts
from srr.turns.history import MEMORY, History
from tests.support.groups import even_discussion, whole
from tests.support.timelines import timeline, timelines


def totals(frames):
    acts = find_acts(0, frames.speech, frames.heard)
    return acts.total(np.ones(len(acts.amounts)))


def summed(frames, cuts=()):
    history = History(frames.people)
    for start, end in zip([0, *cuts], [*cuts, len(frames)], strict=True):
        history.note(start, frames[start:end])
    recent = frames[-30_000:]
    acts = find_acts(len(frames) - len(recent), recent.speech, recent.heard)
    return history.sums(acts, len(frames))


def test_the_acts_of_a_short_exchange():
    found = totals(
        whole(timeline(30, A=[(0, 5), (6, 10), (20, 24)], B=[(2, 2.5), (9, 15)], C=[(16, 16.5)]))
    )
    expected = {
        Act.HEARD: [30, 30, 30],
        Act.SPEAKS: [13, 6.5, 0.5],
        Act.HOLDS: [13, 5, 0.5],
        Act.STARTS: [3, 2, 1],
        Act.REMARKS: [0, 1, 1],
        Act.MURMURS: [0, 1, 0],
        Act.TAKES: [2, 1, 0],
        Act.GIVES: [1, 1, 0],
        Act.RESUMES: [1, 0, 0],
        Act.BREAKS_LULL: [1, 0, 0],
        Act.DRAWS_REMARK: [1, 1, 0],
    }
    assert {act: found[act].round(6).tolist() for act in expected} == expected


def test_speech_amid_a_monologue_interjects_and_speech_after_silence_fills():
    found = totals(whole(timeline(130, A=[(0, 40)], B=[(30, 33)], C=[(120, 124)])))
    assert found[Act.INTERJECTS] == pytest.approx([0, 3, 0])
    assert found[Act.FILLS] == pytest.approx([0, 0, 4])


def test_time_that_nobody_heard_is_no_lull():
    frames = whole(timeline(30, A=[(0, 5)], B=[(20, 25)]))
    assert totals(frames)[Act.BREAKS_LULL].tolist() == [0, 1]
    frames.mic[500:2000] = Mic.UNHEARD
    assert totals(frames)[Act.BREAKS_LULL].tolist() == [0, 0]
    assert totals(frames)[Act.ELAPSED] == pytest.approx([15, 15])


@given(timelines(seconds=200), st.lists(st.integers(0, 20_000), max_size=8).map(sorted))
def test_history_does_not_depend_on_how_the_frames_arrive(meeting, cuts):
    frames = whole(meeting)
    np.testing.assert_array_equal(summed(frames, cuts), summed(frames))


@pytest.mark.parametrize("seconds", [30, 69.99, 70, 70.01, 130, 900])
def test_history_counts_every_frame_once_and_fades_it(seconds):
    frames = even_discussion(3, seconds=seconds)
    kept = np.exp((np.arange(len(frames)) - len(frames)) / 100 / MEMORY)
    assert summed(frames)[0, Act.SPEAKS] == pytest.approx(kept @ frames.speech / 100, rel=1e-3)


def test_the_opening_waits_for_the_talk_to_begin():
    talk = whole(timeline(400, A=[(0, 60)], B=[(61, 400)]))
    opening = summed(talk)[1, Act.SPEAKS]
    assert opening[0] > opening[1]
    late = Frames.join([Frames.silent(60_000, 2), talk])
    assert summed(late)[1, Act.SPEAKS] == pytest.approx(opening)
