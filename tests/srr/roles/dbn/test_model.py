import subprocess
import sys
from dataclasses import asdict, replace

import numpy as np
import pytest

from srr import analyse_timeline, read_rttm
from srr.events import Roles
from srr.roles.dbn import Dbn
from srr.roles.dbn.observations import observe
from srr.roles.dbn.parameters import NO_BIASES
from srr.roles.files import load_model
from srr.roles.model import SpeakerMetadata
from srr.turns.conversation import windows
from tests.support.timelines import of, timeline

TALK = timeline(
    100,
    A=[(30, 48), (49, 55), (90, 100)],  # across the window's start, and open at its end
    B=[(10, 20), (53, 58)],  # before the window, then taking over from A
    C=[(44, 44.5)],  # a back-channel
    D=[],
)


@pytest.fixture
def window():
    return next(windows(TALK.frames(), [9500], window=6000))


def test_overlaps_go_to_the_floor_holder_and_edge_turns_keep_what_is_known(window):
    sequence = observe(window.turns, SpeakerMetadata())
    assert sequence.person.tolist() == [0, 0, 1, 0]
    assert sequence.seconds.tolist() == [18, 6, 3, 5]


def test_someone_who_never_held_the_floor_gets_the_learned_prior(window):
    model = load_model("dbn1")
    estimate = model.estimate(window, SpeakerMetadata())
    np.testing.assert_allclose(estimate.p[2], model.parameters.floorless)
    assert estimate.evidence[2] == ["Spoke only while someone else held the floor"]


def test_only_model_3_heeds_formal_roles_and_only_those_it_knows(window):
    def p(name, *formal_roles, chair=None):
        return load_model(name).estimate(window, SpeakerMetadata(chair, formal_roles)).p

    manager = p("dbn3", "PM", None, None, None)
    assert manager[0, 3] > 2 * p("dbn3", "ID", None, None, None)[0, 3]  # the Gatekeeper
    np.testing.assert_equal(p("dbn3", " project Manager", "guest", "", None), manager)
    np.testing.assert_equal(p("dbn3", chair=0), manager)
    np.testing.assert_equal(p("dbn2", "PM", "ID", "UI", "ME"), p("dbn2"))


def test_measures_that_training_never_saw_change_nothing(window):
    model, sequence = load_model("dbn2"), observe(window.turns, SpeakerMetadata())
    z = np.tile(np.append(np.full(8, 3.0), np.nan), (4, 1))
    np.testing.assert_equal(model.decode(replace(sequence, z=z), 4), model.decode(sequence, 4))
    faster = replace(sequence, z=np.nan_to_num(z, nan=2))
    assert not np.allclose(model.decode(faster, 4)[1], model.decode(sequence, 4)[1])


@pytest.mark.parametrize(
    ("scales", "words"),
    [
        ([1, 0, 0], "Took 3 turns, most often after a pause of their own"),
        ([0, 1, 0], "Their turns lasted 9.7 s on average"),
        ([0, 0, 1], "Their turns say little either way"),  # a timeline has no prosody
    ],
)
def test_the_evidence_is_what_the_model_used(window, scales, words):
    shipped = load_model("dbn1")
    model = Dbn(shipped.info, asdict(shipped.parameters) | NO_BIASES | {"scales": scales})
    assert model.estimate(window, SpeakerMetadata()).evidence[0] == [words]


@pytest.mark.parametrize("name", ["dbn1", "dbn2", "dbn3"])
def test_a_real_meeting_is_followed_live(data, name):
    meeting = read_rttm(data / "ami/forced_aligned/ES2003b.rttm")["ES2003b"]
    updates = of(Roles, analyse_timeline(meeting, model=name))
    assert (updates[3].window, updates[3].applies) == ((20, 80), (40, 60))
    people = [person for update in updates for person in update.people]
    assert {"protagonist", "neutral"} <= {person.role for person in people}
    assert all(person.evidence and sum(person.p.values()) == pytest.approx(1) for person in people)


def test_a_file_with_no_biases_is_the_papers_model(window):
    shipped = load_model("dbn1")
    arrays = {name: x for name, x in shipped.arrays().items() if name not in NO_BIASES}
    plain, zeroed = (Dbn(shipped.info, x) for x in (arrays, arrays | NO_BIASES))
    p, same, biased = (m.estimate(window, SpeakerMetadata()).p for m in (plain, zeroed, shipped))
    assert (p == same).all() and abs(p - biased).max() > 0.1


def test_inference_needs_only_numpy():
    code = (
        "import srr, sys\n"
        "list(srr.analyse_timeline([('A', 0, 30), ('B', 31, 45)], model='dbn3'))\n"
        "sys.exit(bool({'scipy', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], timeout=100).returncode == 0
