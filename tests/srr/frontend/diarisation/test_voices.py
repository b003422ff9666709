"""Clustering and its arithmetic, on MFCCs drawn from known Gaussians."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from srr.frontend.diarisation import gaussians
from srr.frontend.diarisation.features import CEPSTRA
from srr.frontend.diarisation.matching import match_window
from srr.frontend.diarisation.recorded import first_sentence, seconds_together
from srr.frontend.diarisation.voices import Voices
from srr.frontend.diarisation.windows import PIECE, Window, runs
from tests.support.spoken import bridged, spans


def windows(people, count, seed=0):
    """Windows in which two people speak for four seconds each, and who says each piece."""
    rng = np.random.default_rng(seed)
    means = rng.normal(0, 0.5, (people, CEPSTRA))
    for start in range(0, count * 1000, 1000):
        who = np.resize(rng.permutation(people), 2).repeat(2)
        pieces = [
            (start + 1000, i // 2, start + 200 * i, start + 200 * i + 200, gaussians.moments(said))
            for i, said in enumerate(means[who, None] + rng.normal(size=(4, 200, CEPSTRA)))
        ]
        yield Window(start, np.zeros((1000, 3)), np.array(pieces, PIECE)), who


@pytest.mark.parametrize("people", [1, 2, 4, 8])
@pytest.mark.parametrize("batch", [3, 60])
def test_everyone_gets_one_voice(people, batch):
    heard, who = zip(*windows(people, 60), strict=True)
    voices = Voices(people=None, most=16, memory=20, distinct=1)
    for first in range(0, 60, batch):
        voices.learn(list(heard[first : first + batch]))
    found = np.concatenate([match_window(window.pieces, voices.moments) for window in heard])
    assert len(voices.moments) == len({*zip(found, np.concatenate(who), strict=True)}) == people
    assert voices.seconds.sum() == pytest.approx(60 * 8)


def test_no_more_voices_are_found_than_there_can_be():
    voices = Voices(people=2, most=2, memory=20, distinct=1)
    voices.learn([window for window, _ in windows(4, 20)])
    assert len(voices.moments) == 2


def test_moments_give_the_likelihood_of_the_frames():
    rng = np.random.default_rng(0)
    first, second, piece = rng.normal(
        [[[0]], [[1]], [[2]]], [[[1]], [[2]], [[1]]], (3, 500, CEPSTRA)
    )
    voices = np.array([gaussians.moments(first), gaussians.moments(second)])
    normals = map(
        multivariate_normal, gaussians.means(voices), gaussians.covariances(voices), strict=True
    )
    exact = np.diff([normal.logpdf(piece).sum() for normal in normals])
    found = np.diff(gaussians.log_likelihoods(gaussians.moments(piece)[None], voices)[0])
    assert found == pytest.approx(gaussians.FRAME_WORTH * exact)


@given(st.lists(st.booleans(), min_size=1), st.lists(st.booleans(), min_size=1), st.integers(0, 3))
def test_runs_and_their_overlap_agree_with_frames(one, other, pause):
    one, other = np.array(one), np.resize(other, len(one))
    assert runs(one, pause) == spans(bridged(one, pause)).tolist()
    assert seconds_together(runs(one), runs(other)) == (one & other).sum() / 100


def test_a_remark_is_not_a_first_sentence():
    assert first_sentence([(0, 30), (500, 560), (580, 620)]) == 500
    assert first_sentence([(10, 30), (500, 560)]) == 10
