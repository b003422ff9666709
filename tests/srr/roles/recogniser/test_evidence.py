import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srr.clock import to_frames
from srr.corpus.ami import Corpus
from srr.events import ROLES
from srr.roles.files import load_model
from srr.roles.recogniser import Recogniser
from srr.roles.recogniser.counts import count_acts
from srr.roles.recogniser.features import FEATURES, FeatureGroup, features
from srr.turns.conversation import windows
from tests.support.groups import estimates, whole
from tests.support.timelines import timeline, timelines

TALK = whole(
    timeline(
        100,
        A=[(1, 20), (22, 40), (50, 68), (72, 80), (86, 96)],
        B=[(41, 48), (81, 85)],
        C=[(75, 75.5), (90, 90.5)],
    )
)


@pytest.fixture(scope="module")
def model():
    return load_model("default")


def hearing_only(model, group):
    """The model with every other group's weights at zero, and so much bias that A moderates."""
    _, groups = features(
        count_acts(next(windows([TALK], [100], window=6000)), whole=False), np.zeros(3)
    )
    assert len(groups) == FEATURES
    weights = np.ones((3, 1)) * np.equal(groups, group)
    changes = {"weights": weights, "typical": np.full((3, FEATURES), -0.2), "bias": np.ones(3)}
    return Recogniser(model.info, {**model.arrays(), **changes})


@pytest.mark.parametrize(
    ("group", "phrase"),
    [
        (FeatureGroup.TALK, "Spoke 18 s of the last 30 s (78% of talk)"),
        (FeatureGroup.FLOOR, "Held the floor for 18 s of the last 30 s"),
        (FeatureGroup.EXCHANGES, "Took the floor once in the last 30 s"),
        (FeatureGroup.CHAIR, "Seems to be chairing the meeting"),
        (FeatureGroup.LATELY, "Had 75% of the talk in the last 60 s"),
        (FeatureGroup.TURN_TAKING, "Took the floor 3 times in 2 minutes"),
    ],
)
def test_evidence_is_what_the_model_weighed_with_the_true_numbers(model, group, phrase):
    assert estimates(hearing_only(model, group), TALK)[-1].evidence[0] == [phrase]


def test_evidence_speaks_of_no_more_time_than_there_has_been(model):
    first = estimates(hearing_only(model, FeatureGroup.TALK), TALK)[0]
    assert first.evidence[0] == ["Spoke 19 s of the last 20 s (100% of talk)"]


def test_a_named_chair_is_told_apart_from_an_inferred_one(model):
    assert "Seems to be chairing the meeting" in estimates(model, TALK)[-1].evidence[0]
    assert "Named as the chair" in estimates(model, TALK, chair=0)[-1].evidence[0]
    assert "Someone else is the chair" in estimates(model, TALK, chair=1)[-1].evidence[0]


def test_evidence_on_a_real_meeting_is_short_and_fits_the_role(model, data):
    frames = whole(Corpus(data / "ami").timeline("ES2008b"))[: to_frames(1500)]
    told = {role: [] for role in ROLES}
    for estimate in estimates(model, frames):
        for p, phrases in zip(estimate.p, estimate.evidence, strict=True):
            assert 1 <= len(phrases) == len(set(phrases)) <= 3
            assert all(len(phrase) < 46 and not re.search(r"nan|-|_", phrase) for phrase in phrases)
            told[ROLES[p.argmax()]] += phrases
    chairing = "Seems to be chairing the meeting"
    assert chairing in told["gatekeeper"]
    assert chairing not in told["protagonist"]
    assert "Someone else seems to be chairing" in told["protagonist"]


@pytest.mark.parametrize("chair", [None, 0])
def test_a_protagonists_first_reason_is_what_they_did(model, data, chair):
    frames = whole(Corpus(data / "ami").timeline("ES2008b"))[: to_frames(1500)]
    first = [
        phrases[0]
        for estimate in estimates(model, frames, chair=chair)
        for p, phrases in zip(estimate.p, estimate.evidence, strict=True)
        if ROLES[p.argmax()] == "protagonist"
    ]
    assert len(first) > 20
    assert all(re.match("Spoke|Held|Took|Had|Did|Chipped|Faster|Slower", x) for x in first)


@given(timelines(), st.sampled_from([None, 0]))
def test_a_reason_about_the_chair_never_speaks_against_the_role(model, meeting, chair):
    for estimate in estimates(model, whole(meeting), chair=chair, hop=to_frames(5)):
        for p, phrases in zip(estimate.p, estimate.evidence, strict=True):
            assert "Someone else" not in phrases[0]
            for phrase in (phrase for phrase in phrases if "chair" in phrase):
                assert ("Someone else" in phrase) == (ROLES[p.argmax()] != "gatekeeper")


@pytest.mark.parametrize(
    ("name", "array"),
    [
        ("weights", np.zeros((3, 5))),
        ("chair", np.full(6, 1e6)),
        ("covariance", np.zeros((9, 9))),
        ("whole_window", np.zeros(2)),
    ],
)
def test_arrays_that_make_no_model_are_refused(model, name, array):
    with pytest.raises(ValueError, match=name):
        Recogniser(model.info, {**model.arrays(), name: array})
