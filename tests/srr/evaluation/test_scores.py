import numpy as np
import pytest
from sklearn import metrics

from srr.evaluation.scores import Prediction, score
from srr.events import ROLES


def row(meeting, reference, role, talk=1.0, sure=1.0):
    p = tuple(sure if index == role else (1 - sure) / 3 for index in range(4))
    return Prediction(meeting, 0, 20, "A", talk, reference, role, p)


@pytest.mark.parametrize("by_talk", [False, True])
def test_figures_are_scikit_learns(by_talk):
    rng = np.random.default_rng(0)
    reference, role, meeting = rng.integers(4, size=(3, 300))
    talk = rng.integers(3, size=300).astype(float)
    rows = [row(*values) for values in zip(map(str, meeting), reference, role, talk, strict=True)]
    scores = score(rows, by_talk=by_talk, by_meeting=False)

    def theirs(metric, **options):
        return metric(reference, role, sample_weight=talk if by_talk else None, **options)

    assert scores.accuracy.value == pytest.approx(theirs(metrics.accuracy_score), abs=1e-4)
    assert scores.uar.value == pytest.approx(theirs(metrics.balanced_accuracy_score), abs=1e-4)
    recall = [scores.recall[name].value for name in ROLES]
    assert recall == pytest.approx(theirs(metrics.recall_score, average=None), abs=1e-4)
    confusion = [list(counts.values()) for counts in scores.confusion.values()]
    assert confusion == theirs(metrics.confusion_matrix).tolist()


def test_averaging_over_meetings_gives_a_short_one_an_equal_say():
    rows = [row("long", 2, 2)] * 9 + [row("short", 0, 2)]
    pooled, averaged = (score(rows, by_talk=False, by_meeting=way) for way in (False, True))
    assert (pooled.accuracy.value, averaged.accuracy.value) == (0.9, 0.5)
    assert (pooled.always_neutral.value, averaged.always_neutral.value) == (0.9, 0.5)
    assert pooled.recall["gatekeeper"] is None and pooled.uar.value == 0.5


def test_calibration_error_does_not_let_bins_cancel():
    rows = [row("m", 0, 0, sure=0.55)] * 2 + [row("m", 0, 0, sure=0.95), row("m", 1, 0, sure=0.95)]
    error = score(rows, by_talk=False, by_meeting=False).calibration_error
    assert (error.value, error.interval) == (0.45, None)


def test_intervals_resample_meetings_not_rows():
    unlike = [row(f"m{n}", 0, n % 2) for n in range(20)] * 50
    alike = [row(f"m{n}", 0, role) for n in range(20) for role in (0, 1)]
    wide, narrow = (score(r, by_talk=False, by_meeting=False).accuracy for r in (unlike, alike))
    assert wide.interval == pytest.approx((0.3, 0.7), abs=0.051) and narrow.interval == (0.5, 0.5)
