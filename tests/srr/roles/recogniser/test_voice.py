import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import multivariate_normal

from srr.roles.recogniser.voice import Voice

NINE = st.tuples(*[st.booleans()] * 9).map(np.array)


@given(NINE, NINE, st.integers(0, 1000))
def test_what_is_missing_is_marginalised_out(learnt, measured, seed):
    rng = np.random.default_rng(seed)
    root, cues, z = rng.normal(size=(9, 20)), rng.normal(size=5), rng.uniform(-2, 2, 9)
    voice = Voice(learnt * 1.0, rng.normal(size=(5, 9)), rng.normal(size=(4, 9)), root @ root.T)
    parts = voice.evidence(cues, np.where(measured, z, np.nan))

    known = learnt & measured
    assert not parts[:, ~known].any()
    if known.any():
        covariance = voice.covariance[np.ix_(known, known)]
        marginal = [
            multivariate_normal.logpdf(z[known], (cues @ voice.slopes + mean)[known], covariance)
            for mean in voice.means
        ]
        np.testing.assert_allclose(softmax(parts.sum(axis=1)), softmax(marginal), atol=1e-9)
