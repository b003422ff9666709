"""A record read back: after a kill, after a merge, and as totals."""

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from srr.clock import SAMPLE_RATE
from srr.events import Notice, Roles, Turn
from streamer.blocks import Arrival, Departure, Gap
from streamer.meeting.commands import Merge
from streamer.meeting.hosting import obey
from streamer.meeting.opening import new_meeting
from streamer.meeting.resuming import resumed_meeting
from streamer.meeting.runner import Runner
from streamer.record.reading import read_record
from streamer.record.totals import Totals
from streamer.settings import Settings
from tests.support.meetings import Scripted, stretch
from tests.support.timelines import of, timeline, timelines


class Timed(Scripted):
    """A live source whose turns are those of a timeline."""

    channels = 0

    def __init__(self, meeting):
        super().__init__(people=len(meeting.speakers))
        self.timeline = meeting


def hold(folder, meeting, *steps, finish=True, **options):
    """Steps are seconds to let pass, blocks and commands. Unfinished, it is as if killed."""
    with new_meeting(Timed(meeting), Settings(**options), folder) as held:
        for step in steps:
            if isinstance(step, int | float):
                held.take(Gap(round(step * SAMPLE_RATE)))
            elif isinstance(step, Merge):
                obey(held, step)
            else:
                held.take(step)
        if finish:
            held.finish()
    return read_record(folder)


def totals(record):
    sums = Totals(person.id for person in record.header.participants)
    for event in record.events():
        sums.follow(event)
    return sums


@settings(max_examples=15)
@given(timelines(), st.integers(6, 45))
def test_whatever_an_update_counted_survives_a_kill(tmp_path_factory, meeting, killed):
    folder = tmp_path_factory.mktemp("killed")
    events = list(hold(folder, meeting, killed, finish=False, hop=5, roles=False).events())
    update = of(Roles, events)[-1]
    for person in update.people:
        turns = [turn for turn in of(Turn, events) if turn.participant == person.participant]
        spoken = sum(max(min(turn.end, update.t) - turn.start, 0) for turn in turns)
        assert spoken == pytest.approx(person.talk.seconds)


def test_a_resumed_meeting_keeps_the_turn_that_was_cut_and_does_not_hear_the_rest(tmp_path):
    meeting = timeline(60, A=[(10, 45)], B=[(0, 10)])
    assert totals(hold(tmp_path, meeting, 44, finish=False)).shares() == {"A": 0.75, "B": 0.25}
    source = Scripted([np.full((SAMPLE_RATE, 2), np.nan, np.float32)], people=2)
    with resumed_meeting(source, Settings(), tmp_path) as resumed:
        Runner(resumed, source, resumed=True).run()
    events = list(read_record(tmp_path).written())
    assert [(t.participant, t.start, t.end) for t in of(Turn, events)] == [
        ("B", 0, 10),
        ("A", 10, 40),
    ]
    assert [n.t for n in of(Notice, events) if n.code == "unheard"] == [40]


def test_merged_people_read_as_one_from_the_start(tmp_path):
    meeting = timeline(60, A=[(0, 10)], B=[(10, 20), (30, 36)], C=[(18, 25), (31, 32), (50, 55)])
    record = hold(tmp_path, meeting, 45, Merge("B", "C"), 15)
    events = list(record.events())
    assert [person.id for person in record.participants] == ["A", "C"]
    assert [(t.participant, t.start, t.end) for t in of(Turn, events)] == [
        ("A", 0, 10),
        ("C", 10, 25),
        ("C", 30, 36),
        ("C", 50, 55),
    ]
    assert {len(update.people) for update in of(Roles, events)} == {2}
    assert totals(record).shares() == pytest.approx({"A": 10 / 36, "C": 26 / 36})


def test_time_away_is_in_no_role(tmp_path):
    meeting = timeline(80, A=[(0, 30)], B=[(30, 80)])
    sums = totals(hold(tmp_path, meeting, 35, Departure(0), 10, Arrival(0), 35))
    assert sum(sums.seconds("A").values()) == 70 - 15  # the update at 40 s found them away
    assert sum(sums.seconds("B").values()) == 80


def test_kept_audio_takes_in_a_channel_that_opens_late(tmp_path):
    with new_meeting(Scripted(people=3), Settings(keep_audio=True), tmp_path) as meeting:
        for block in (stretch(0, 4)[:, :3], Arrival(3, "Di"), stretch(4, 8)):
            meeting.take(block)
        meeting.finish()
    kept = np.column_stack([soundfile.read(tmp_path / f)[0] for f in ("audio.wav", "audio-4.wav")])
    expected = stretch(0, 8).copy()
    expected[: 4 * SAMPLE_RATE, 3] = 0
    assert np.abs(kept - expected).max() < 1e-4
    assert read_record(tmp_path).participants[3].name == "Di"
