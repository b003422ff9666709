import tracemalloc
from itertools import islice

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from srr import Analyser, AnalysisSettings, lettered
from srr.errors import InputError, SettingsError
from srr.events import End, Notice, Roles, Turn
from srr.roster import find
from tests.support.timelines import of, run, timeline, timelines

MODELS = ["default", "dbn1", "dbn2", "dbn3"]


@pytest.fixture(scope="module")
def minute(real_minute):
    return soundfile.read(real_minute, dtype="float32")[0]


@pytest.fixture(scope="module")
def minutes_events(minute):
    return run([minute], 4)


def cut(samples, size):
    return (samples[first : first + size] for first in range(0, len(samples), size))


def test_the_real_minute_has_three_updates_and_three_talkers(minutes_events):
    updates = of(Roles, minutes_events)
    assert [(u.t, u.window, u.applies) for u in updates] == [
        (20, (0, 20), (0, 20)),
        (40, (0, 40), (20, 40)),
        (60, (0, 60), (40, 60)),
    ]
    seconds = [person.talk.seconds for person in updates[-1].people]
    assert seconds == pytest.approx([17.3, 20.3, 1.1, 21.4], abs=2)
    assert updates[-1].people[2].role in ("neutral", "supporter")
    assert minutes_events[-1] == End(t=60)


@pytest.mark.parametrize("size", [161, 1600, 48_001])
def test_events_do_not_depend_on_the_block_size(minute, minutes_events, size):
    assert run(cut(minute, size), 4) == minutes_events


@pytest.mark.parametrize("t", [20, 40])
def test_later_audio_never_changes_an_earlier_update(minute, minutes_events, t):
    changed, half_a_second_on = minute.copy(), int((t + 0.5) * 16_000)
    changed[half_a_second_on:] = 3 * minute[: len(minute) - half_a_second_on, ::-1]
    events = run([changed], 4)
    assert [e for e in events if e.t <= t] == [e for e in minutes_events if e.t <= t]
    assert events != minutes_events


def test_an_update_is_out_half_a_second_after_its_window(minute):
    events = Analyser(lettered(4)).feed(minute[: int(20.5 * 16_000)])
    assert [update.t for update in of(Roles, events)] == [20]


@settings(max_examples=15)
@given(timelines(), st.integers(20, 5000), st.sampled_from(MODELS))
def test_an_estimate_depends_on_neither_hop_nor_block_size(meeting, block, model):
    people = len(meeting.speakers)
    usual = run(meeting.frames(), people, model=model)
    often = run(meeting.frames(block), people, model=model, hop=5)
    assert of(Turn, often) == of(Turn, usual)
    assert [u.people for u in of(Roles, often)[3::4]] == [u.people for u in of(Roles, usual)]
    assert [event.t for event in often] == sorted(event.t for event in often)


@pytest.mark.parametrize(("duration", "times"), [(19.99, []), (40, [20, 40]), (59, [20, 40])])
def test_one_update_falls_on_the_very_end_and_a_part_hop_gets_none(duration, times):
    events = run(timeline(duration, A=[(1, 99)], B=[]).frames(), 2)
    assert [update.t for update in of(Roles, events)] == times
    assert [(turn.start, turn.end) for turn in of(Turn, events)] == [(1, duration)]


@pytest.mark.parametrize("model", MODELS)
def test_someone_silent_through_the_window_is_neutral(model):
    meeting = timeline(100, A=[(0, 30)], B=[(30, 70)], C=[(70, 100)])
    last = of(Roles, run(meeting.frames(), 3, model=model))[-1]
    assert (last.people[0].status, last.people[0].role) == ("ok", "neutral")
    assert [sum(person.p.values()) for person in last.people] == pytest.approx([1] * 3)
    assert last.applies == ((80, 100) if model == "default" else (60, 80))


def test_talk_statistics():
    meeting = timeline(60, A=[(0, 10), (11, 25)], B=[(5, 5.5), (24, 34)], C=[(50, 60)])
    events = run(meeting.frames(), 3, roles=False)
    a, b, c = (person.talk for person in of(Roles, events)[-1].people)
    assert (a.seconds, a.silent_for, a.longest_monologue, a.overlaps) == (24, 35, 25, 0)
    assert (b.seconds, b.silent_for, b.longest_monologue, b.overlaps) == (10.5, 26, 9, 2)
    assert (a.monologue, b.monologue, c.monologue) == (0, 0, 10)
    assert [turn.monologue for turn in of(Turn, events)] == [0, 10, 25, 9, 10]
    assert a.share == pytest.approx(24 / 44.5, abs=1e-4)
    assert [(t.participant, t.after) for t in of(Turn, events) if t.after] == [
        ("B", "A"),
        ("C", "B"),
    ]


def test_talk_that_never_changes_is_as_usual_and_louder_talk_is_not(minute):
    louder = minute * np.float32([1, 1.6, 1, 1])
    *_, same, changed = of(Roles, run([minute] * 4 + [louder], 4, hop=60))
    for person in (0, 1, 3):
        talk = same.people[person].talk
        assert (talk.pitch, talk.loudness, talk.pace) == pytest.approx((0, 0, 0), abs=0.15)
    assert changed.people[1].talk.loudness > 0.7


def test_misuse_is_named():
    analyser = Analyser(lettered(2))
    analyser.skip(16_000)
    assert analyser.elapsed == 1
    with pytest.raises(InputError, match="Nobody has the id 'Q'"):
        analyser.exclude("Q")
    analyser.finish()
    with pytest.raises(InputError, match="has been finished"):
        analyser.feed(np.zeros((160, 2), np.float32))


def test_with_roles_off_there_are_none():
    (update,) = of(Roles, run(timeline(20, A=[(0, 9)], B=[]).frames(), 2, roles=False))
    assert {(person.status, person.role, person.p) for person in update.people} == {
        ("off", None, None)
    }


def test_a_gap_is_not_heard_and_the_clock_runs_on(minute):
    analyser = Analyser(lettered(4))
    events = analyser.feed(minute[: 24 * 16_000])
    events += analyser.skip(56 * 16_000)
    events += analyser.feed(minute[40 * 16_000 :]) + analyser.finish()
    statuses = [{person.status for person in update.people} for update in of(Roles, events)]
    assert statuses == [{"ok"}, {"unheard"}, {"unheard"}, {"unheard"}, {"ok"}]
    assert of(Roles, events)[2].people[0].role is None
    notices = of(Notice, events)
    assert [(n.code, n.participants) for n in notices] == [
        ("unheard", list("ABCD")),
        ("heard", list("ABCD")),
    ]
    assert [notice.t for notice in notices] == pytest.approx([24, 80], abs=0.05)
    assert not [turn for turn in of(Turn, events) if turn.end > 24.05 and turn.start < 79.95]


def test_someone_left_out_leaves_no_trace(minute, minutes_events):
    analyser = Analyser(lettered(4))
    analyser.exclude("B")
    events = analyser.feed(minute)
    assert analyser.levels().people[1].level is None
    events += analyser.finish()
    b = of(Roles, events)[-1].people[1]
    assert (b.status, b.role, b.talk.seconds) == ("excluded", None, 0)
    others = [(t.participant, t.start) for t in of(Turn, minutes_events) if t.participant != "B"]
    assert [(turn.participant, turn.start) for turn in of(Turn, events)] == others


def test_a_sound_check_calibrates_but_counts_no_talk(minute, minutes_events):
    analyser = Analyser(lettered(4))
    for block in cut(minute[: 20 * 16_000], 1600):
        analyser.calibrate(block)
    assert analyser.levels().t == 0
    events = analyser.feed(minute[20 * 16_000 :]) + analyser.finish()
    expected = [round(turn.end - 20, 2) for turn in of(Turn, minutes_events) if turn.end > 20]
    assert [turn.end for turn in of(Turn, events)] == expected
    assert events[-1] == End(t=40)


def test_a_recalled_meeting_goes_on_as_if_it_had_never_stopped():
    meeting = timeline(180, A=[(0, 50), (125, 150)], B=[(52, 110)], C=[(20, 21), (150, 179)])
    whole = run(meeting.frames(), 3)
    record = [event for event in whole if event.t <= 120]
    analyser = Analyser(lettered(3))
    analyser.recall(record)
    assert (analyser.elapsed, analyser.now) == (120, 120)
    rest = [event for block in islice(meeting.frames(), 2, None) for event in analyser.feed(block)]
    assert record + rest + analyser.finish() == whole


def test_the_chair_is_found_by_id_or_name():
    people = lettered(3, ["Ana", "Zoë", "Ana"])
    Analyser(people, AnalysisSettings(chair="ZOË"))
    with pytest.raises(SettingsError, match="Use an id: A or C"):
        Analyser(people, AnalysisSettings(chair="ana"))
    with pytest.raises(SettingsError, match=r"Choose from Ana \(A\), Zoë \(B\)"):
        Analyser([*people[:2], replace(people[2], name="Li")], AnalysisSettings(chair="Sam"))


def test_a_name_comes_before_someone_elses_id():
    assert find(lettered(4, ["B", "A", "D", "C"]), "C") == 3


def test_integer_samples_are_refused_rather_than_heard_as_clipping():
    with pytest.raises(InputError, match="floats"):
        Analyser(lettered(2)).feed(np.ones((160, 2), np.int16))


def test_memory_is_flat():
    block = next(timeline(60, A=[(0, 9), (30, 50)], B=[(8, 29), (40, 41)]).frames())
    analyser, held = Analyser(lettered(2), AnalysisSettings(hop=60)), []
    tracemalloc.start()
    for _ in range(120):
        analyser.feed(block)
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert np.max(held[-20:]) < np.max(held[20:40]) + 50_000
