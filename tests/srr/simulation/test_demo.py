from itertools import islice

import numpy as np
import pytest

from srr.events import Roles, Turn
from srr.simulation import demo
from srr.simulation.voice import VOICES
from tests.support.timelines import of, run


@pytest.fixture(scope="module")
def first_minutes():
    """What the demo's first minute shows, at its usual speed."""
    return run(islice(demo.headsets(), 80), demo.PEOPLE)


def test_the_demo_is_varied_from_the_start(first_minutes):
    updates = of(Roles, first_minutes)
    assert len({person.role for update in updates for person in update.people}) == 4
    for person in range(demo.PEOPLE):
        assert len({update.people[person].role for update in updates}) >= 2


def test_the_voices_are_heard_as_scripted(first_minutes):
    for person, (who, voice) in enumerate(zip("ABCD", VOICES, strict=True)):
        turns = [turn for turn in of(Turn, first_minutes) if turn.participant == who]
        script = [u for u in demo.SCRIPT if u.person == person and u.end <= 240]
        spoken = sum(u.end - u.start for u in script)
        assert sum(turn.end - turn.start for turn in turns) == pytest.approx(spoken, rel=0.12)
        pitch = np.median([turn.f0_median for turn in turns if turn.f0_median])
        assert pitch == pytest.approx(voice.pitch, rel=0.1)


def test_a_stretch_sounds_the_same_wherever_it_is_cut():
    whole = demo.voices(10, 4)
    assert whole.any()
    assert np.array_equal(whole, np.concatenate([demo.voices(10, 1.5), demo.voices(11.5, 2.5)]))
