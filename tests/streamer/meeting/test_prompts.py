import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from srr import Analyser, AnalysisSettings, lettered
from srr.events import Prompt
from srr.frontend.timeline import TimelineFrontEnd
from streamer.meeting.prompts import Prompter
from streamer.settings import PageSettings
from tests.support.timelines import of, timeline, timelines


def events_of(talk, step=1.0, hop=20, leave_out=None, **limits):
    """The events of a timeline fed in steps of so many seconds. `leave_out` is (id, time)."""
    people, settings = lettered(len(talk.speakers)), AnalysisSettings(roles=False, hop=hop)
    analyser = Analyser(people, settings, front_end=TimelineFrontEnd(talk))
    prompter, events = Prompter(PageSettings(**limits)), []
    clock = np.zeros((round(talk.duration * 16_000), 0), np.float32)
    for first in range(0, len(clock), size := round(step * 16_000)):
        if leave_out and analyser.elapsed == leave_out[1]:
            analyser.exclude(leave_out[0])
        found = analyser.feed(clock[first : first + size])
        events += prompter.follow(found, analyser.now, analyser.open_turns)
    return events


def prompts_of(talk, **options):
    found = of(Prompt, events_of(talk, **options))
    return [(each.t, each.kind, each.participant, each.active) for each in found]


def test_a_monologue_ends_when_another_has_had_the_floor_for_a_second():
    talk = timeline(62, A=[(0, 21), (22, 25)], B=[(21.2, 21.8), (24, 62)])
    assert prompts_of(talk, monologue_after=20) == [
        (20, "monologue", "A", True),
        (26, "monologue", "A", False),
        (60, "monologue", "B", True),
    ]


def test_a_monologue_ends_with_a_long_pause():
    talk = timeline(39, A=[(0, 22.5)], B=[])
    assert prompts_of(talk, monologue_after=10)[1:] == [(28, "monologue", "A", False)]


def test_a_silence_ends_as_soon_as_that_person_speaks_or_is_left_out():
    talk = timeline(59, A=[(0, 44)], B=[(44.5, 59)], C=[])
    found = prompts_of(talk, quiet_after=30, leave_out=("C", 50))
    assert found[:3] == [
        (40, "quiet", "B", True),
        (40, "quiet", "C", True),
        (45, "quiet", "B", False),
    ]
    assert [prompt[1:] for prompt in found[3:]] == [("quiet", "C", False)]


def test_a_limit_of_zero_is_never():
    assert prompts_of(timeline(61, A=[(0, 61)], B=[]), quiet_after=0, monologue_after=0) == []


@given(timelines(), st.sampled_from([0.13, 1, 7]))
def test_events_stay_in_order_and_do_not_depend_on_the_block_size(talk, step):
    limits = {"hop": 5, "quiet_after": 6, "monologue_after": 2}
    events = events_of(talk, step, **limits)
    assert events == events_of(talk, talk.duration, **limits)
    assert [event.t for event in events] == sorted(event.t for event in events)
