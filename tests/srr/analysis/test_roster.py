import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from srr import Analyser, AnalysisSettings, lettered
from srr.errors import InputError
from srr.events import OTHER_VOICES, Notice, Roles, Turn
from srr.frames import Frames, Mic
from srr.roster import Roster, letter
from tests.support.timelines import of, run, timeline, timelines

TALK = timeline(
    120, A=[(0, 18), (62, 70), (100, 119)], B=[(20, 38), (72, 79)], C=[(45, 60), (82, 98)]
)


def frames(meeting=TALK):
    return Frames.join(list(meeting.frames()))


def cut(whole, size):
    return (whole[first : first + size] for first in range(0, len(whole), size))


def notices(events):
    return [(n.t, n.code, *n.participants) for n in of(Notice, events)]


def coming_and_going():
    analyser = Analyser(lettered(2))
    events = analyser.feed(frames()[:4000].columns([0, 1]))
    assert analyser.join("Cy").id == "C"
    events += analyser.feed(frames()[4000:8000])
    analyser.leave("B")
    return events + analyser.feed(frames()[8000:]) + analyser.finish()


def test_time_before_joining_and_after_leaving_is_neither_talk_nor_silence():
    events = coming_and_going()
    assert notices(events) == [(40, "joined", "C"), (80, "left", "B")]
    updates = {u.t: {p.participant: p for p in u.people} for u in of(Roles, events)}
    assert [list(people) for people in updates.values()] == [["A", "B"]] * 2 + [list("ABC")] * 4
    assert updates[60]["C"].status == "ok"
    gone = updates[120]["B"]
    assert (gone.status, gone.role, gone.talk.silent_for) == ("absent", None, 1)
    assert gone.talk.share_overall == pytest.approx(25 / 101, abs=1e-4)


def test_a_reader_of_the_events_has_the_same_roster():
    roster = Roster(lettered(2))
    for event in coming_and_going():
        roster.follow(event)
    assert [person.name for person in roster.participants] == ["A", "B", "Cy"]
    assert (roster.departed, roster.headcount) == ({"B"}, 2)


def test_a_meeting_with_comings_and_goings_is_recalled():
    whole = coming_and_going()
    record = [event for event in whole if event.t <= 100]
    analyser = Analyser(lettered(2))
    assert analyser.recall(record) == []
    assert record + analyser.feed(frames()[10_000:]) + analyser.finish() == whole


def test_a_meeting_may_start_with_nobody_and_people_may_return():
    analyser = Analyser([])
    events = analyser.feed(Frames.silent(9000, 0))
    analyser.join("Ana")
    events += analyser.feed(frames()[:2000].columns([0]))
    analyser.leave("A")
    events += analyser.feed(frames()[:1000].columns([0]))
    analyser.rejoin("A")
    events += analyser.feed(frames()[:2000].columns([0])) + analyser.finish()
    assert notices(events) == [(90, "joined", "A"), (110, "left", "A"), (120, "joined", "A")]
    assert [(turn.start, turn.end) for turn in of(Turn, events)] == [(90, 108), (120, 138)]
    assert [update.t for update in of(Roles, events)] == [100, 120, 140]


@settings(max_examples=10)
@given(timelines(), st.integers(0, 4400), st.integers(20, 3000))
def test_new_voices_join_at_their_first_frame_whatever_the_block_size(meeting, first, size):
    heard = frames(meeting)
    heard.others[first : first + 100] = True
    late = np.zeros(heard.speech.shape, bool)
    late[: first // 2, -1] = True
    heard = heard.without(late, Mic.ABSENT)

    def events(size):
        analyser = Analyser(lettered(heard.people)[:-1], AnalysisSettings(hop=5))
        return [e for block in cut(heard, size) for e in analyser.feed(block)] + analyser.finish()

    whole = events(len(heard))
    assert events(size) == whole
    joined = {who: t for t, code, who in notices(whole) if code == "joined"}
    assert joined == {letter(heard.people - 1): first // 2 / 100, OTHER_VOICES: first / 100}


def test_other_voices_hold_the_floor_and_count_in_the_shares_but_have_no_role():
    heard = frames().columns([0, 1])
    heard.others[:] = frames().speech[:, 2]
    events = run([heard], 2)
    *people, others = of(Roles, events)[-1].people
    assert (others.participant, others.status, others.role) == (OTHER_VOICES, "off", None)
    assert others.talk.share_overall == pytest.approx(31 / 101, abs=1e-4)
    assert all(person.role for person in people)
    assert [turn.after for turn in of(Turn, events) if turn.start in (62, 100)] == ["other"] * 2


def test_merged_people_are_one_for_the_past_too():
    analyser = Analyser(lettered(3))
    events = analyser.feed(frames()[:9000])
    analyser.merge("C", "B")
    events += analyser.feed(frames()[9000:]) + analyser.finish()
    assert [(code, who) for _, code, who in notices(events)] == [("merged", "C")]
    assert [(t.participant, t.start) for t in of(Turn, events) if t.end == 98] == [("B", 82)]
    a, b = of(Roles, events)[-1].people
    assert (a.talk.seconds, b.talk.seconds, b.talk.share) == (45, 56, pytest.approx(0.46))


def test_leaving_someone_out_is_announced_at_once_and_once():
    analyser = Analyser(lettered(3))
    analyser.feed(frames()[:1000])
    analyser.exclude("A")
    assert notices(analyser.notices()) == [(analyser.now, "excluded", "A")]
    stopped, events = analyser.now, analyser.feed(frames()[1000:]) + analyser.finish()
    assert notices(events) == []
    assert [turn.end for turn in of(Turn, events) if turn.participant == "A"] == [stopped]


def test_sixteen_are_analysed_at_once_and_those_left_out_do_not_count():
    analyser = Analyser(lettered(16))
    with pytest.raises(InputError, match="limit of 16"):
        analyser.join()
    analyser.exclude("A")
    assert analyser.join().id == "Q"
    with pytest.raises(InputError, match="limit of 16"):
        analyser.exclude("A", False)
    assert [letter(n) for n in (25, 26, 53)] == ["Z", "AA", "BB"]
