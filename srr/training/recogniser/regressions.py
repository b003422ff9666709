"""Fits each part of the recogniser to rows of cues."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression, Ridge

from srr.events import ROLES
from srr.frames import Bools, Floats
from srr.roles.recogniser.cues import Topic
from srr.roles.recogniser.questions import ANSWERS, Questions
from srr.roles.recogniser.voice import LIMIT, Voice

PENALTIES = (3.0, 10.0, 30.0, 100.0)
"""Each question takes the one that does best on folds of the training meetings."""
LEAN = 0.5
"""At 0 the roles count as often as they occur, and at 1 they count alike."""
MIN_VOICED = 30
"""Fewer labels with a prosodic measure do not tell what it says of a role."""
_USUAL_PENALTY = 10.0
_UNASKED = (
    (Topic.TURN_TAKING, Topic.INTERJECTING, Topic.QUIET_SPELLS),
    (),
    # Habits of the whole meeting reach this one only through the chair, so that naming the
    # chair overrides them.
    (Topic.QUIET_SPELLS, Topic.HABIT),
)


class Rows(NamedTuple):
    """One for each labelled person who spoke in a window."""

    cues: Floats
    voice: Floats
    role: NDArray[np.int64]
    weight: Floats
    fold: NDArray[np.int64]
    original: Bools

    def where(self, chosen: Bools) -> Rows:
        return Rows._make(array[chosen] for array in self)


def fit_chair(differences: Floats, margins: Floats) -> Floats:
    """Weights that rank pairs of people: the first was Gatekeeper more often, by this margin."""
    return _logistic(differences, np.ones(len(margins), bool), margins, _USUAL_PENALTY, False)[0]


def fit_questions(rows: Rows, topics: Sequence[Topic]) -> Questions:
    fitted = []
    for answers, unasked in zip(ANSWERS, _UNASKED, strict=True):
        asked = rows.where(answers[rows.role] != 0)
        known = asked.cues if len(asked.cues) else rows.cues
        typical = known.mean(axis=0)
        scale = ~np.isin(topics, unasked) / np.sqrt(known.var(axis=0) + 0.01)
        x, yes = (asked.cues - typical) * scale, answers[asked.role] > 0
        penalty = _best_penalty(x[asked.original], yes[asked.original], asked.fold[asked.original])
        weights, bias = _logistic(x, yes, asked.weight, penalty)
        fitted.append((typical, weights * scale, bias))
    counts = np.bincount(rows.role, rows.weight, len(ROLES))
    lean = -LEAN * np.log(np.maximum(counts / counts.sum(), 0.05))
    typical, weights, biases = map(np.array, zip(*fitted, strict=True))
    return Questions(typical, weights, biases, lean)


def fit_voice(rows: Rows) -> Voice:
    """Each measure is regressed on the cues and the role, over the rows that have it."""
    z = rows.voice.clip(-LIMIT, LIMIT)
    known, count = ~np.isnan(z), rows.cues.shape[1]
    learnt = known.sum(axis=0) >= MIN_VOICED
    x = np.column_stack([rows.cues, 3 * np.eye(len(ROLES))[rows.role]])  # roles are shrunk less
    slopes, means = np.zeros((count, len(learnt))), np.zeros((len(ROLES), len(learnt)))
    residuals = np.zeros_like(z)
    for measure in np.flatnonzero(learnt):
        has = known[:, measure]
        ridge = Ridge(alpha=30).fit(x[has], z[has, measure])
        slopes[:, measure] = ridge.coef_[:count]
        means[:, measure] = 3 * ridge.coef_[count:] + ridge.intercept_
        residuals[has, measure] = (z[has, measure] - ridge.predict(x[has])) / np.sqrt(has.sum())
    covariance = residuals.T @ residuals + 0.05 * np.eye(len(learnt))
    return Voice(learnt.astype(float), slopes, means, covariance)


def _best_penalty(x: Floats, yes: Bools, fold: NDArray[np.int64]) -> float:
    def loss(penalty: float) -> float:
        total = 0.0
        for test in np.unique(fold)[:, None] == fold:
            weights, bias = _logistic(x[~test], yes[~test], np.ones((~test).sum()), penalty)
            total += np.logaddexp(0, np.where(yes[test], -1, 1) * (x[test] @ weights + bias)).sum()
        return total

    return min(PENALTIES, key=loss) if len(np.unique(fold)) > 1 else _USUAL_PENALTY


def _logistic(
    x: Floats, yes: Bools, weight: Floats, penalty: float, bias: bool = True
) -> tuple[Floats, float]:
    """Half a typical example of each answer is added, since one may never occur."""
    model = LogisticRegression(alpha=penalty, fit_intercept=bias, solver="newton-cholesky")
    padded = np.vstack([x, np.zeros((2, x.shape[1]))])
    model.fit(padded, np.append(yes, [False, True]), np.append(weight, [0.5, 0.5]))
    return model.coef_[0], float(model.intercept_[0])
