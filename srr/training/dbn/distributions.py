"""Estimates the 2011 models' distributions from labelled turns."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import digamma, softmax

from srr.events import ROLES
from srr.frames import Floats
from srr.roles.dbn.floor import Ints
from srr.roles.dbn.parameters import COMPONENTS, log_gaussians

SMOOTHING = 10.0
"""How many turns the less specific distribution of roles counts for."""
MIN_TURNS = 20
"""A Gamma distribution from fewer gives way to the less specific one."""
RELEVANCE = 16.0
"""The usual factor of MAP adaptation: a component moves half way with this many turns."""
MIN_VARIANCE = 0.05
ITERATIONS = 40


def role_shares(roles: Ints, broader: Floats) -> Floats:
    """Counts of roles, smoothed towards a less specific distribution."""
    counts = np.bincount(roles, minlength=len(ROLES))
    return (counts + SMOOTHING * broader) / (len(roles) + SMOOTHING)


def gamma(seconds: Floats, broader: tuple[float, float] = (1.0, 1.0)) -> tuple[float, float]:
    """The maximum-likelihood shape and rate: log(shape) − ψ(shape) = log(mean) − mean(log)."""
    if len(seconds) < MIN_TURNS:
        return broader
    spread = max(np.log(seconds.mean()) - np.log(seconds).mean(), 1e-3)  # 0 if all are equal
    shape = brentq(lambda k: np.log(k) - digamma(k) - spread, 1e-3, 1e4)
    return shape, shape / seconds.mean()


def mixture(z: Floats) -> tuple[Floats, Floats, Floats]:
    """Weights, means and variances by EM, in which a NaN has no say.

    Each component starts from a quartile of the turns, and holds one imagined turn of the standard
    normal, so that it stays defined with few turns or none.
    """
    z = z[~np.isnan(z).all(axis=1)]
    rank = np.nansum(z, axis=1).argsort(kind="stable").argsort()
    belongs = np.eye(COMPONENTS)[rank * COMPONENTS // max(len(z), 1)]
    known, values = ~np.isnan(z), np.nan_to_num(z)
    for _ in range(ITERATIONS):
        weights = (belongs.sum(axis=0) + 1) / (len(z) + COMPONENTS)
        count = belongs.T @ known + 1
        means = belongs.T @ values / count
        variances = np.maximum((belongs.T @ values**2 + 1) / count - means**2, MIN_VARIANCE)
        belongs = _belonging(z, weights, means, variances)
    return weights, means, variances


def adapt(z: Floats, weights: Floats, means: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """Weights and means moved towards these turns by MAP adaptation."""
    z = z[~np.isnan(z).all(axis=1)]
    belongs = _belonging(z, weights, means, variances)
    count = belongs.sum(axis=0)
    trust = count / (count + RELEVANCE)
    moved = trust * count / max(len(z), 1) + (1 - trust) * weights
    total, seen = belongs.T @ np.nan_to_num(z), belongs.T @ ~np.isnan(z)
    return moved / moved.sum(), (total + RELEVANCE * means) / (seen + RELEVANCE)


def _belonging(z: Floats, weights: Floats, means: Floats, variances: Floats) -> Floats:
    """Each component's share of each turn."""
    return np.asarray(softmax(np.log(weights) + log_gaussians(z, means, variances), axis=1))
