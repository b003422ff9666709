"""The decoder: finds the most likely mapping from speakers to roles, and the posteriors."""

from dataclasses import dataclass

import numpy as np

from srr.events import ROLES
from srr.frames import Floats
from srr.roles.dbn.observations import Ints, TurnSequence
from srr.roles.dbn.parameters import NO_CONTEXT

EXHAUSTIVE = 7
"""Up to this many floor-holders, every mapping is scored."""
_ROLES = np.arange(len(ROLES))


@dataclass(frozen=True, slots=True)
class Factors:
    """A window's log-likelihood as a factor graph, with terms for speakers and for pairs."""

    alone: Floats
    """Shaped (holders, roles): the first turn, and turns that follow the speaker's own."""
    pairs: Floats
    """Shaped (holders, others, other's role, holder's role): turns passed either way."""

    @classmethod
    def gather(cls, sequence: TurnSequence, scores: Floats) -> Factors:
        """Sum the turns' log-likelihoods, shaped (turns, contexts, roles), into factors."""
        holders, who = sequence.holders, sequence.places
        everyone = np.arange(len(holders))
        pairs = np.zeros((len(holders), len(holders), len(ROLES), len(ROLES)))
        np.add.at(pairs, (who[1:], who[:-1]), scores[1:, :NO_CONTEXT])
        alone = pairs[everyone, everyone][:, _ROLES, _ROLES]
        alone[:1] += scores[:1, NO_CONTEXT]
        pairs[everyone, everyone] = 0
        return cls(alone, pairs + pairs.transpose(1, 0, 3, 2))

    def beside(self, roles: Ints) -> Floats:
        """Each role's score, shaped (holders, roles), while everyone else keeps `roles`."""
        scores: Floats = self.alone + self.pairs[:, np.arange(len(roles)), roles].sum(axis=1)
        return scores

    def given(self, holder: int, roles: Ints) -> Floats:
        """One holder's scores, shaped (mappings, roles), given mappings of the holders before."""
        scores: Floats = np.tile(self.alone[holder], (len(roles), 1))
        for other in np.flatnonzero(self.pairs[holder, : roles.shape[1]].any(axis=(1, 2))):
            scores += self.pairs[holder, other].take(roles[:, other], axis=0)
        return scores


def mappings(factors: Factors) -> tuple[Ints, Floats, Floats]:
    """Mappings shaped (mappings, holders), their log-likelihoods, and their log-weights in a sum.

    Holders join one at a time. Past `EXHAUSTIVE` the list is thinned by priority sampling: likely
    mappings stay, and a sample of the rest carries the weight of them all, so that posteriors are
    not made too sure, as they are by a plain beam.
    """
    width = len(ROLES) ** (EXHAUSTIVE - 1)
    roles, scores, weights = np.zeros((1, 0), np.int64), np.zeros(1), np.zeros(1)
    for holder in range(len(factors.alone)):
        if len(roles) > width:
            priority = weights - np.log1p(-np.random.default_rng(holder).random(len(roles)))
            dropped = len(roles) - width - 1
            order = np.argpartition(priority, dropped)
            kept = order[dropped + 1 :]
            roles, scores = roles[kept], scores[kept]
            weights = np.maximum(weights[kept], priority[order[dropped]])
        gains = factors.given(holder, roles)
        scores, weights = (scores[:, None] + gains).ravel(), (weights[:, None] + gains).ravel()
        roles = np.column_stack([roles.repeat(len(ROLES), axis=0), np.tile(_ROLES, len(roles))])
    return roles, scores, weights


def decode(factors: Factors) -> tuple[Ints, Floats]:
    """Find the most likely mapping, and the posteriors shaped (holders, roles)."""
    roles, scores, weights = mappings(factors)
    odds = np.exp(weights - weights.max())
    posterior = np.array([np.bincount(column, odds, len(ROLES)) for column in roles.T])
    return roles[scores.argmax()], posterior.reshape(-1, len(ROLES)) / odds.sum()
