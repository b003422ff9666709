"""Tunes the factors that bring the streams of a 2011 model into comparable ranges."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from srr.events import ROLES
from srr.frames import Floats
from srr.roles.dbn.observations import Ints, TurnSequence
from srr.roles.dbn.parameters import NO_CONTEXT, Parameters
from srr.training.targets import UNLABELLED

MAX_HOLDERS = 5
"""Windows with more floor-holders have too many mappings to keep, and are left out of tuning."""
MAX_SCALE = 5.0


def tune(parameters: Parameters, windows: Iterable[tuple[TurnSequence, Ints]]) -> Floats:
    """The scales that give the windows' labelled roles the highest mean log-posterior.

    A stream whose scale is 0 stays out.
    """
    usable = [
        (sequence, roles) for sequence, roles in windows if 0 < len(sequence.holders) <= MAX_HOLDERS
    ]
    usable.sort(key=lambda window: len(window[0].holders))
    groups = [
        tuple(map(np.array, zip(*(_table(parameters, *window) for window in group), strict=True)))
        for _, group in groupby(usable, key=lambda window: len(window[0].holders))
    ]
    count = max(sum(len(sequence.holders) for sequence, _ in usable), 1)

    def loss(scales: Floats) -> tuple[float, Floats]:
        total, gradient = 0.0, np.zeros_like(scales)
        for scores, right in groups:
            p = softmax(scores @ scales, axis=1)
            p_right = np.einsum("wm,whm->wh", p, right) + 1e-12
            pull = np.einsum("wh,whm->wm", 1 / p_right, right) - right.shape[1]
            total -= np.log(p_right).sum()
            gradient -= np.einsum("wm,wms->s", p * pull, scores)
        return total / count, gradient / count

    used = parameters.scales > 0
    bounds = [(0, MAX_SCALE * on) for on in used]
    return np.asarray(minimize(loss, 0.1 * used, jac=True, bounds=bounds, method="L-BFGS-B").x)


def _table(parameters: Parameters, sequence: TurnSequence, roles: Ints) -> tuple[Floats, Floats]:
    """Each mapping's score in each stream, and for each holder the mappings that are right."""
    holders = sequence.holders
    mappings = np.indices([len(ROLES)] * len(holders)).reshape(len(holders), -1)
    role = mappings[sequence.places]
    context = np.vstack([np.full_like(role[0], NO_CONTEXT), role[:-1]])
    scores = parameters.streams(sequence)[:, np.arange(len(role))[:, None], context, role].sum(
        axis=1
    )
    labelled = roles[holders, None]
    return scores.T, ((mappings == labelled) | (labelled == UNLABELLED)).astype(np.float64)
