"""Fits the recogniser's three parts: the chair ranker, the classifier and the prosody model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression, Ridge

from srr.events import ROLES
from srr.frames import Bools, Floats
from srr.roles.recogniser.classifier import BRANCHES, HierarchicalLogisticRegression
from srr.roles.recogniser.features import FeatureGroup
from srr.roles.recogniser.prosody import LIMIT, ProsodyModel

PENALTIES = (3.0, 10.0, 30.0, 100.0)
"""L2 penalties. Each node takes the one that does best on folds of the training meetings."""
LEAN = 0.5
"""The strength of the logit adjustment: 0 keeps the roles' priors, and 1 makes them equal."""
MIN_LABELS = 30
"""The fewest labels with a prosodic measure from which that measure is learnt."""
_USUAL_PENALTY = 10.0
_UNUSED_GROUPS = (
    (FeatureGroup.TURN_TAKING, FeatureGroup.INTERJECTING, FeatureGroup.QUIET_SPELLS),
    (),
    # Habits of the whole meeting reach this one only through the chair, so that naming the
    # chair overrides them.
    (FeatureGroup.QUIET_SPELLS, FeatureGroup.HABIT),
)


class FeatureRows(NamedTuple):
    """The design matrix and its targets: a row for each labelled person who spoke in a window."""

    features: Floats
    prosody: Floats
    role: NDArray[np.int64]
    weight: Floats
    fold: NDArray[np.int64]
    original: Bools

    def where(self, chosen: Bools) -> FeatureRows:
        return FeatureRows._make(array[chosen] for array in self)


def fit_chair(differences: Floats, margins: Floats) -> Floats:
    """Fit a pairwise ranker. The first of each pair was Gatekeeper more often, by its margin."""
    return _logistic(differences, np.ones(len(margins), bool), margins, _USUAL_PENALTY, False)[0]


def fit_classifier(
    rows: FeatureRows, groups: Sequence[FeatureGroup]
) -> HierarchicalLogisticRegression:
    """Fit each node's regression to the rows whose role lies under that node."""
    fitted = []
    for branches, unused in zip(BRANCHES, _UNUSED_GROUPS, strict=True):
        node = rows.where(branches[rows.role] != 0)
        known = node.features if len(node.features) else rows.features
        typical = known.mean(axis=0)
        scale = ~np.isin(groups, unused) / np.sqrt(known.var(axis=0) + 0.01)
        x, yes = (node.features - typical) * scale, branches[node.role] > 0
        penalty = _best_penalty(x[node.original], yes[node.original], node.fold[node.original])
        weights, bias = _logistic(x, yes, node.weight, penalty)
        fitted.append((typical, weights * scale, bias))
    counts = np.bincount(rows.role, rows.weight, len(ROLES))
    lean = -LEAN * np.log(np.maximum(counts / counts.sum(), 0.05))
    typical, weights, biases = map(np.array, zip(*fitted, strict=True))
    return HierarchicalLogisticRegression(typical, weights, biases, lean)


def fit_prosody(rows: FeatureRows) -> ProsodyModel:
    """Each measure is regressed on the features and the role, over the rows that have it."""
    z = rows.prosody.clip(-LIMIT, LIMIT)
    known, count = ~np.isnan(z), rows.features.shape[1]
    learnt = known.sum(axis=0) >= MIN_LABELS
    x = np.column_stack([rows.features, 3 * np.eye(len(ROLES))[rows.role]])  # roles are shrunk less
    slopes, means = np.zeros((count, len(learnt))), np.zeros((len(ROLES), len(learnt)))
    residuals = np.zeros_like(z)
    for measure in np.flatnonzero(learnt):
        has = known[:, measure]
        ridge = Ridge(alpha=30).fit(x[has], z[has, measure])
        slopes[:, measure] = ridge.coef_[:count]
        means[:, measure] = 3 * ridge.coef_[count:] + ridge.intercept_
        residuals[has, measure] = (z[has, measure] - ridge.predict(x[has])) / np.sqrt(has.sum())
    covariance = residuals.T @ residuals + 0.05 * np.eye(len(learnt))
    return ProsodyModel(learnt.astype(float), slopes, means, covariance)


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
    """Fit weights and a bias. Half an example of each class is added, since one may be absent."""
    model = LogisticRegression(alpha=penalty, fit_intercept=bias, solver="newton-cholesky")
    padded = np.vstack([x, np.zeros((2, x.shape[1]))])
    model.fit(padded, np.append(yes, [False, True]), np.append(weight, [0.5, 0.5]))
    return model.coef_[0], float(model.intercept_[0])
