import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import multivariate_normal

from srr.roles.recogniser.prosody import ProsodyModel

NINE = st.tuples(*[st.booleans()] * 9).map(np.array)


@given(NINE, NINE, st.integers(0, 1000))
def test_what_is_missing_is_marginalised_out(learnt, measured, seed):
    rng = np.random.default_rng(seed)
    root, features, z = rng.normal(size=(9, 20)), rng.normal(size=5), rng.uniform(-2, 2, 9)
    prosody = ProsodyModel(
        learnt * 1.0, rng.normal(size=(5, 9)), rng.normal(size=(4, 9)), root @ root.T
    )
    parts = prosody.evidence(features, np.where(measured, z, np.nan))

    known = learnt & measured
    assert not parts[:, ~known].any()
    if known.any():
        covariance = prosody.covariance[np.ix_(known, known)]
        marginal = [
            multivariate_normal.logpdf(
                z[known], (features @ prosody.slopes + mean)[known], covariance
            )
            for mean in prosody.means
        ]
        np.testing.assert_allclose(softmax(parts.sum(axis=1)), softmax(marginal), atol=1e-9)
