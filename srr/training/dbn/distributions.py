"""Estimates the 2011 models' distributions from labelled turns."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import digamma, softmax

from srr.events import ROLES
from srr.frames import Floats
from srr.roles.dbn.observations import Ints
from srr.roles.dbn.parameters import COMPONENTS, log_gaussians

SMOOTHING = 10.0
"""The weight, in turns, of the distribution that role counts back off to."""
MIN_TURNS = 20
"""The fewest turns to fit a distribution to. With fewer, it backs off."""
RELEVANCE = 16.0
"""The usual factor of MAP adaptation: a component moves half way with this many turns."""
MIN_VARIANCE = 0.05
ITERATIONS = 40


def role_shares(roles: Ints, backoff: Floats) -> Floats:
    """Counts of roles, smoothed towards a less specific distribution."""
    counts = np.bincount(roles, minlength=len(ROLES))
    return (counts + SMOOTHING * backoff) / (len(roles) + SMOOTHING)


def gamma(seconds: Floats, backoff: tuple[float, float] = (1.0, 1.0)) -> tuple[float, float]:
    """The maximum-likelihood shape and rate: log(shape) − ψ(shape) = log(mean) − mean(log)."""
    if len(seconds) < MIN_TURNS:
        return backoff
    spread = max(np.log(seconds.mean()) - np.log(seconds).mean(), 1e-3)  # 0 if all are equal
    shape = brentq(lambda k: np.log(k) - digamma(k) - spread, 1e-3, 1e4)
    return shape, shape / seconds.mean()


def mixture(z: Floats) -> tuple[Floats, Floats, Floats]:
    """Fit a diagonal Gaussian mixture to `z`, shaped (turns, measures), by EM, ignoring NaN.

    Returns weights, means and variances. Each component starts from a quartile of the turns, and
    has a standard normal prior worth one turn.
    """
    z = z[~np.isnan(z).all(axis=1)]
    rank = np.nansum(z, axis=1).argsort(kind="stable").argsort()
    shares = np.eye(COMPONENTS)[rank * COMPONENTS // max(len(z), 1)]
    known, values = ~np.isnan(z), np.nan_to_num(z)
    for _ in range(ITERATIONS):
        weights = (shares.sum(axis=0) + 1) / (len(z) + COMPONENTS)
        count = shares.T @ known + 1
        means = shares.T @ values / count
        variances = np.maximum((shares.T @ values**2 + 1) / count - means**2, MIN_VARIANCE)
        shares = _responsibilities(z, weights, means, variances)
    return weights, means, variances


def adapt(z: Floats, weights: Floats, means: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """Weights and means moved towards these turns by MAP adaptation."""
    z = z[~np.isnan(z).all(axis=1)]
    shares = _responsibilities(z, weights, means, variances)
    count = shares.sum(axis=0)
    trust = count / (count + RELEVANCE)
    moved = trust * count / max(len(z), 1) + (1 - trust) * weights
    total, seen = shares.T @ np.nan_to_num(z), shares.T @ ~np.isnan(z)
    return moved / moved.sum(), (total + RELEVANCE * means) / (seen + RELEVANCE)


def _responsibilities(z: Floats, weights: Floats, means: Floats, variances: Floats) -> Floats:
    """The responsibilities, shaped (turns, components)."""
    return np.asarray(softmax(np.log(weights) + log_gaussians(z, means, variances), axis=1))
