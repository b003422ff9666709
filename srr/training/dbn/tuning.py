"""Discriminative tuning of a 2011 model: its streams' scales, and its biases towards each role."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from srr.events import ROLES
from srr.frames import Floats
from srr.roles.dbn.observations import Ints, TurnSequence
from srr.roles.dbn.parameters import NO_CONTEXT, STREAMS, Parameters
from srr.training.targets import UNLABELLED

MAX_HOLDERS = 5
"""Windows with more floor-holders have too many mappings to keep, and are left out of tuning."""
MAX_SCALE = 5.0
PENALTY = 1e-4
"""The L2 penalty on the scales and biases, for each label."""
_TURNS = 5.0
"""Turns are counted in units of this many, to give the optimiser features of like size."""
_BALANCED = [ROLES.index("protagonist"), ROLES.index("supporter")]

Windows = Sequence[tuple[TurnSequence, Ints]]
"""One meeting's windows, each with everyone's role."""


def tune(parameters: Parameters, meetings: Sequence[Windows], *, biases: bool) -> Parameters:
    """Set the scales and biases that give the windows' labels the highest mean log-posterior.

    A stream whose scale is 0 stays out. Without `biases`, only scales are tuned, as in the paper.
    """
    by_holders: dict[int, list[tuple[Floats, Floats]]] = {}
    for windows in meetings:
        usable = [
            (s, roles[s.holders]) for s, roles in windows if 0 < len(s.holders) <= MAX_HOLDERS
        ]
        weights = _class_weights(usable) if biases else np.ones(len(ROLES))
        for sequence, roles in usable:
            targets = np.eye(len(ROLES))[roles] * weights * (roles != UNLABELLED)[:, None]
            example = _features(parameters, sequence), targets.ravel()
            by_holders.setdefault(len(roles), []).append(example)
    groups = [
        (*map(np.array, zip(*examples, strict=True)), _one_hot(n).reshape(-1, n * len(ROLES)))
        for n, examples in by_holders.items()
    ]
    count = max(sum(targets.sum() for _, targets, _ in groups), 1)

    def loss(w: Floats) -> tuple[float, Floats]:
        total, gradient = PENALTY * count * w @ w, 2 * PENALTY * count * w
        for features, targets, one_hot in groups:
            p = softmax(features @ w, axis=1)  # of each mapping
            marginals = p @ one_hot + 1e-12  # of each holder's roles
            pull = (targets / marginals) @ one_hot.T - targets.sum(axis=1, keepdims=True)
            total -= (targets * np.log(marginals)).sum()
            gradient -= (p * pull).ravel() @ features.reshape(-1, len(w))
        return float(total / count), gradient / count

    used = parameters.scales > 0
    bounds = [(0, MAX_SCALE * on) for on in used] + [(-10 * biases, 10 * biases)] * 2 * len(ROLES)
    start = np.append(0.1 * used, np.zeros(2 * len(ROLES)))
    w = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-11).x
    scales, speaker, turn = np.split(w, [len(STREAMS), len(STREAMS) + len(ROLES)])
    return replace(parameters, scales=scales, speaker_bias=speaker, turn_bias=turn / _TURNS)


def _class_weights(windows: Windows) -> Floats:
    """Weights that make a meeting's Protagonists and Supporters count alike.

    Where the line between the two lies differs far more between meetings' labels than between
    their timing, so a prior learnt on some meetings misleads on the next.
    """
    labels = np.array([role for _, roles in windows for role in roles.tolist()], np.int64)
    counts = np.bincount(labels[labels != UNLABELLED], minlength=len(ROLES))[_BALANCED].clip(10)
    weights = np.ones(len(ROLES))
    weights[_BALANCED] = counts.mean() / counts
    return weights


@cache
def _one_hot(holders: int) -> Floats:
    """Every mapping from so many holders to roles, shaped (mappings, holders, roles)."""
    return np.eye(len(ROLES))[np.indices([len(ROLES)] * holders).reshape(holders, -1).T]


def _features(parameters: Parameters, sequence: TurnSequence) -> Floats:
    """For each mapping: each stream's score, then the speakers and the turns in each role."""
    mappings = _one_hot(len(sequence.holders))
    role = mappings.argmax(axis=-1).T[sequence.places]
    context = np.vstack([np.full_like(role[0], NO_CONTEXT), role[:-1]])
    scores = parameters.streams(sequence)[:, np.arange(len(role))[:, None], context, role]
    turns = np.bincount(sequence.places) @ mappings
    features = np.hstack([scores.sum(axis=1).T, mappings.sum(axis=1), turns / _TURNS])
    return np.asarray(features - features.mean(axis=0))
