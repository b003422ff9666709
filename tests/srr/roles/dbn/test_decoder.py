"""The decoder against an oracle that shares none of its code: the paper's equation 5, in scipy."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from srr.roles.dbn import Dbn, decoder
from srr.roles.dbn.observations import TurnSequence
from srr.roles.files import load_model


def random_model(rng, scale=1.0):
    arrays = {
        "transitions": rng.dirichlet(np.ones(4), (5, 5)),
        "shape": rng.uniform(0.5, 3, (5, 4)),
        "rate": rng.uniform(0.3, 2, (5, 4)),
        "weights": rng.dirichlet(np.ones(4), (5, 4)),
        "means": rng.normal(0, 0.5, (5, 4, 4, 9)),
        "variances": rng.uniform(0.5, 2, (4, 4, 9)),
        "measured": rng.random(9) < 0.7,
        "scales": rng.uniform(0.1, 1, 3) * scale,
        "floorless": rng.dirichlet(np.ones(4)),
        "speaker_bias": rng.normal(size=4) * scale,
        "turn_bias": rng.normal(0, 0.3, 4) * scale,
    }
    return Dbn(load_model("dbn3").info, arrays)


def random_turns(rng, people, turns):
    person = rng.integers(people, size=turns)
    z = np.where(
        rng.random((turns, 9)) < rng.random((turns, 1)), np.nan, rng.normal(size=(turns, 9))
    )
    return TurnSequence(
        person, rng.gamma(1, 2, turns) + 0.01, z, rng.integers(5, size=people)[person]
    )


def oracle(model, sequence, people):
    """Every mapping of every person, with its log-likelihood."""
    m, terms = model.parameters, {}
    for n, before, role in product(range(len(sequence.person)), range(5), range(4)):
        known = m.measured.astype(bool) & ~np.isnan(sequence.z[n])
        spread = np.sqrt(m.variances[role])[:, known]
        densities = stats.norm.pdf(sequence.z[n, known], m.means[before, role][:, known], spread)
        terms[n, before, role] = m.scales @ [
            np.log(m.transitions[sequence.formal[n], before, role]),
            stats.gamma.logpdf(
                sequence.seconds[n], m.shape[before, role], scale=1 / m.rate[before, role]
            ),
            np.log(m.weights[before, role] @ densities.prod(axis=1)),
        ]
    scores = {}
    for mapping in product(range(4), repeat=people):
        roles = [mapping[person] for person in sequence.person]
        scores[mapping] = sum(terms[n, ([4, *roles])[n], role] for n, role in enumerate(roles))
        scores[mapping] += m.turn_bias[roles].sum()
        scores[mapping] += sum(m.speaker_bias[mapping[p]] for p in set(sequence.person))
        scores[mapping] += sum(
            np.log(m.floorless[mapping[p]]) for p in range(people) if p not in sequence.person
        )
    return scores


def assert_agrees_with_the_oracle(seed, people, turns):
    rng = np.random.default_rng(seed)
    model, sequence = random_model(rng), random_turns(rng, people, turns)
    scores = oracle(model, sequence, people)
    expected, top = np.zeros((people, 4)), max(scores.values())
    for mapping, score in scores.items():
        expected[range(people), mapping] += np.exp(score - top)
    best, p = model.decode(sequence, people)
    assert tuple(best) == max(scores, key=scores.get)
    np.testing.assert_allclose(p, expected / expected.sum(axis=1, keepdims=True), atol=1e-9)
    return sequence


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(2, 5), st.integers(0, 12))
def test_mapping_and_posteriors_are_the_oracles(seed, people, turns):
    assert_agrees_with_the_oracle(seed, people, turns)


def test_the_search_is_still_exhaustive_for_seven():
    assert len(assert_agrees_with_the_oracle(1, 7, 25).holders) == 7


@pytest.mark.parametrize("scale", [0.1, 0.4, 1.0], ids=["unsure", "usual", "sure"])
def test_the_bounded_search_is_close_to_the_exhaustive_one(monkeypatch, scale):
    rng = np.random.default_rng(2)
    cases = [(random_model(rng, scale), random_turns(rng, 9, 45)) for _ in range(4)]
    bounded = [model.decode(sequence, 9) for model, sequence in cases]
    monkeypatch.setattr(decoder, "EXHAUSTIVE", 9)
    for (model, sequence), (best, p) in zip(cases, bounded, strict=True):
        exact_best, exact = model.decode(sequence, 9)
        assert 0 < np.abs(p - exact).max() < 0.03
        assert (best == exact_best).all() or scale == 0.1  # no mapping stands out


def test_sixteen_people_are_searched_in_bounds_whatever_their_channels():
    rng = np.random.default_rng(3)
    model, sequence, order = random_model(rng), random_turns(rng, 16, 120), rng.permutation(16)
    factors = decoder.Factors.gather(sequence, model.parameters.streams(sequence).sum(axis=0))
    assert decoder.mappings(factors)[0].shape == (4**decoder.EXHAUSTIVE, 16)
    moved = TurnSequence(order[sequence.person], sequence.seconds, sequence.z, sequence.formal)
    np.testing.assert_allclose(model.decode(moved, 16)[1][order], model.decode(sequence, 16)[1])
