"""What must hold of the shipped model for groups and settings that its labels do not cover."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srr.clock import to_frames
from srr.corpus.ami import Corpus
from srr.events import ROLES
from srr.frames import Frames, Mic
from srr.roles.files import load_model
from srr.roles.model import NEUTRAL
from srr.simulation.script import Scene, write
from srr.timeline import Span, Timeline
from tests.support.groups import (
    estimates,
    even_discussion,
    probabilities,
    reordered,
    whole,
    with_silent,
)
from tests.support.timelines import timelines

PROTAGONIST, SUPPORTER, _, GATEKEEPER = range(len(ROLES))
CHAIR = 1  # of ES2002d


@pytest.fixture(scope="module")
def model():
    return load_model("default")


@pytest.fixture(scope="module")
def real(data):
    return whole(Corpus(data / "ami").timeline("ES2002d"))[: to_frames(1200)]


@pytest.fixture(scope="module")
def usual(model, real):
    return probabilities(model, real)


def agreement(p, q):
    return (p.argmax(axis=-1) == q.argmax(axis=-1)).mean()


@given(timelines(seconds=100), st.randoms())
def test_reordering_channels_only_reorders_the_result(model, meeting, chance):
    frames = whole(meeting)
    order = chance.sample(range(frames.people), frames.people)
    for before, after in zip(
        estimates(model, frames), estimates(model, reordered(frames, order)), strict=True
    ):
        np.testing.assert_allclose(after.p, before.p[order], atol=1e-9)
        assert after.evidence == [before.evidence[person] for person in order]


@given(timelines(), st.sampled_from([10, 60, 600]), st.data())
def test_any_window_gives_probabilities_and_evidence(model, meeting, window, data):
    frames = whole(meeting)
    start, end = sorted(data.draw(st.tuples(*[st.integers(0, len(frames))] * 2)))
    deaf = np.array(data.draw(st.tuples(*[st.booleans()] * frames.people)))
    frames[start:end] = frames[start:end].without(deaf, Mic.UNHEARD)
    for estimate in estimates(model, frames, window=window, hop=to_frames(4.5)):
        assert estimate.p.sum(axis=1) == pytest.approx(1)
        assert all(1 <= len(phrases) <= 3 for phrases in estimate.evidence)


@pytest.mark.parametrize("mic", [Mic.HEARD, Mic.UNHEARD, Mic.ABSENT])
def test_silent_listeners_and_unused_channels_change_nothing(model, real, usual, mic):
    p = probabilities(model, with_silent(real, 12, mic))
    np.testing.assert_allclose(p[:, :4], usual, atol=1e-9)
    assert (p[:, 4:, NEUTRAL] == 1).all()


def test_listeners_who_cough_change_under_two_percent(model, real, usual):
    frames = with_silent(real, 4)
    for listener, first in enumerate([1_000, 9_000, 17_000, 25_000], 4):
        for start in range(first, len(frames), 30_000):
            frames.speech[start : start + 30, listener] = True
    assert agreement(probabilities(model, frames)[:, :4], usual) > 0.98


@pytest.mark.parametrize("turn", [2, 6, 20])
@pytest.mark.parametrize("people", [2, 6, 12])
def test_an_even_discussion_is_not_all_neutral(model, people, turn):
    roles = probabilities(model, even_discussion(people, turn=turn)).argmax(axis=-1)
    assert (roles != NEUTRAL).any(axis=1).all()
    assert (roles != NEUTRAL).any(axis=0).all()


def test_the_chair_is_inferred(usual):
    assert (usual.argmax(axis=-1) == GATEKEEPER).sum(axis=0).argmax() == CHAIR


def without(frames, person, mic, since=0):
    at, who = to_frames(since), np.arange(frames.people) == person
    return Frames.join([frames[:at], frames[at:].without(who, mic)])


def gatekeeper_share(p):
    """Of the time of whoever is Gatekeeper most often, but for the chair."""
    return np.delete(p.argmax(axis=-1) == GATEKEEPER, CHAIR, axis=1).mean(axis=0).max()


@pytest.mark.parametrize(
    ("mic", "since"), [(Mic.EXCLUDED, 0), (Mic.EXCLUDED, 90), (Mic.UNHEARD, 90)]
)
def test_nobody_inherits_the_role_of_a_chair_who_is_missing(model, real, mic, since):
    missing = probabilities(model, without(real, CHAIR, mic, since))
    named = probabilities(model, without(real, CHAIR, mic, since), chair=CHAIR)
    left = probabilities(model, without(real, CHAIR, Mic.ABSENT, since))
    assert gatekeeper_share(missing) <= gatekeeper_share(named) + 0.04 < gatekeeper_share(left)


def test_the_chair_is_still_found_when_a_listener_is_left_out(model, real, usual):
    listener = real.speech.sum(axis=0).argmin()
    p = probabilities(model, without(real, listener, Mic.EXCLUDED))
    was_gatekeeper = usual[:, CHAIR].argmax(axis=-1) == GATEKEEPER
    assert (p[was_gatekeeper, CHAIR].argmax(axis=-1) == GATEKEEPER).mean() > 0.8


@pytest.mark.parametrize("name", ["default", "dbn3"])
@pytest.mark.parametrize("people", [1, 20])
def test_one_person_or_a_crowd_gets_probabilities(name, people):
    ids = [f"p{n}" for n in range(people)]
    spans = [Span(ids[n % people], 2 * n, 2 * n + 1.5) for n in range(30)]
    p = probabilities(load_model(name), whole(Timeline(ids, spans, 60)))
    assert p.shape == (3, people, 4) and p.sum(axis=-1) == pytest.approx(1)


def test_a_named_chair_overrides_the_inferred_one(model, real, usual):
    roles, named = usual.argmax(axis=-1), probabilities(model, real, chair=2).argmax(axis=-1)
    assert (named[roles[:, 2] == PROTAGONIST, 2] == GATEKEEPER).mean() > 0.9
    assert (named[roles[:, CHAIR] == GATEKEEPER, CHAIR] == GATEKEEPER).mean() < 0.3
    assert (named[roles[:, 2] == NEUTRAL, 2] == NEUTRAL).mean() > 0.9


def test_the_gatekeeper_role_passes_to_whoever_takes_over(model, real):
    first = real[: to_frames(400)]
    roles = probabilities(model, Frames.join([first, reordered(real, [1, 0, 2, 3])])).argmax(-1)
    assert (roles[:20] == GATEKEEPER).sum(axis=0).argmax() == CHAIR
    assert (roles[35:] == GATEKEEPER).sum(axis=0).argmax() == 0


def test_a_presenter_is_the_protagonist_and_whoever_opened_the_gatekeeper(model):
    scenes = [
        Scene(120, ["gatekeeper", "supporter", "supporter", "neutral"]),
        Scene(120, ["supporter", "protagonist", "neutral", "neutral"]),
    ]
    spans = [Span("ABCD"[said.person], said.start, said.end) for said in write(scenes)]
    roles = probabilities(model, whole(Timeline("ABCD", spans, 240))).argmax(axis=-1)
    assert (roles[:6, 0] == GATEKEEPER).mean() > 0.8
    assert (roles[7:, 1] == PROTAGONIST).mean() > 0.7


@pytest.mark.parametrize(("window", "least"), [(10, 0.7), (30, 0.93), (600, 0.99)])
def test_other_windows_give_much_the_same_roles(model, real, usual, window, least):
    assert agreement(probabilities(model, real, window=window), usual) > least


def test_the_hop_changes_no_estimate(model, real, usual):
    often = probabilities(model, real[: to_frames(300)], hop=to_frames(4))
    np.testing.assert_allclose(often[4::5], usual[:15], atol=1e-9)


def test_speech_rate_may_be_missing_or_on_another_scale(model, real, usual):
    without = probabilities(model, replace(real, syllables=np.full_like(real.syllables, np.nan)))
    assert 0.95 < agreement(without, usual) <= 1
    assert abs(without - usual).max() > 0.01
    halved = probabilities(model, replace(real, syllables=real.syllables / 2))
    np.testing.assert_allclose(halved, usual, atol=1e-6)


def test_the_shipped_model_ignores_pitch_and_loudness(model, real, usual):
    noise = np.random.default_rng(0).normal(size=(2, *real.f0.shape)).astype(np.float32)
    voiced = replace(real, f0=150 + 30 * noise[0], energy=-30 + 5 * noise[1])
    np.testing.assert_allclose(probabilities(model, voiced), usual, atol=1e-9)
    assert model.info.cues == ["turn timing", "speech rate"]


def test_a_long_pause_does_not_lose_the_chair(model, real, usual):
    at, pause = to_frames(400), Frames.silent(to_frames(3600), 4, Mic.UNHEARD)
    p = probabilities(model, Frames.join([real[:at], pause, real[at:]]))
    assert agreement(p[-38:], usual[-38:]) > 0.93


def test_time_that_was_not_heard_is_not_taken_for_silence(model, real, usual):
    lost = (np.arange(len(real)) % 1000 < 400)[:, None] & (np.arange(4) == 0)
    silent = replace(real, speech=real.speech & ~lost)
    unheard = replace(silent, mic=np.where(lost, Mic.UNHEARD, real.mic).astype(np.int8))
    as_usual, as_silent, as_unheard = (
        p[:, 0, NEUTRAL].mean()
        for p in (usual, probabilities(model, silent), probabilities(model, unheard))
    )
    assert abs(as_unheard - as_usual) < 0.6 * (as_silent - as_usual)
