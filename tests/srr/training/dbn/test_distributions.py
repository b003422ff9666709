import numpy as np
import pytest
from scipy import stats

from srr.training.dbn.distributions import RELEVANCE, adapt, gamma, mixture, role_shares


def test_gamma_is_scipys_maximum_likelihood_fit():
    seconds = np.random.default_rng(0).gamma(1.7, 2.0, 500)
    shape, _, scale = stats.gamma.fit(seconds, floc=0)
    assert gamma(seconds) == pytest.approx((shape, 1 / scale))


def test_sparse_or_identical_turns_still_give_a_gamma():
    assert gamma(np.array([1.0, 9.0]), (2.0, 3.0)) == (2.0, 3.0)
    shape, rate = gamma(np.full(30, 2.0))
    assert shape / rate == pytest.approx(2)


def test_role_shares_lean_on_the_broader_ones_while_counts_are_few():
    broader = np.array([0.1, 0.2, 0.3, 0.4])
    np.testing.assert_allclose(role_shares(np.zeros(0, int), broader), broader)
    np.testing.assert_allclose(role_shares(np.zeros(10, int), broader), [0.55, 0.1, 0.15, 0.2])


def test_a_mixture_is_recovered_with_a_third_of_the_values_missing():
    rng = np.random.default_rng(0)
    weights, centres = [0.2, 0.3, 0.3, 0.2], np.array([-3.0, -1, 1, 3])
    z = rng.normal(rng.choice(centres, (4000, 1), p=weights), 0.5, (4000, 9))
    z[rng.random(z.shape) < 1 / 3] = np.nan
    z[:, 0] = np.nan
    found, means, variances = mixture(z)
    np.testing.assert_allclose(found, weights, atol=0.02)
    np.testing.assert_allclose(means[:, 1:], np.tile(centres[:, None], 8), atol=0.1)
    np.testing.assert_allclose(variances[:, 1:], 0.25, atol=0.07)
    assert (means[:, 0] == 0).all() and (variances[:, 0] == 1).all()


def test_adaptation_moves_what_it_sees_and_leaves_the_rest():
    means = np.tile([[-30.0], [-10], [10], [30]], 9)
    prior = np.full(4, 0.25), means, np.ones((4, 9))
    np.testing.assert_equal(adapt(np.zeros((0, 9)), *prior), prior[:2])
    z = np.full((int(RELEVANCE), 9), 12.0)
    z[:, 0] = np.nan
    weights, moved = adapt(z, *prior)
    np.testing.assert_allclose(weights, np.array([2, 2, 5, 2]) / 11)
    np.testing.assert_allclose(moved - means, np.outer([0, 0, 1, 0], [0] + [1] * 8), atol=1e-9)
