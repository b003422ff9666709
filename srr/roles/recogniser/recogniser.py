"""The default recogniser as a `RoleModel`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srr.events import ROLES, ModelInfo, Role
from srr.frames import Floats
from srr.roles.model import Estimate, SpeakerMetadata
from srr.roles.recogniser import evidence
from srr.roles.recogniser.chair import CHAIR_FEATURES, infer_chair
from srr.roles.recogniser.classifier import BRANCHES, HierarchicalLogisticRegression
from srr.roles.recogniser.counts import ActCounts, count_acts
from srr.roles.recogniser.features import FEATURES, FeatureGroup, features
from srr.roles.recogniser.prosody import ProsodyModel
from srr.turns.prosody import MEASURES
from srr.turns.window import Window

PHRASES = 3
_MIN_LOG_ODDS = 0.2
"""The least that a further phrase must add to the role's log odds."""
_SHAPES = {
    "whole_window": (),
    "chair": (CHAIR_FEATURES,),
    "typical": (len(BRANCHES), FEATURES),
    "weights": (len(BRANCHES), FEATURES),
    "bias": (len(BRANCHES),),
    "lean": (len(ROLES),),
    "learnt": (len(MEASURES),),
    "slopes": (FEATURES, len(MEASURES)),
    "means": (len(ROLES), len(MEASURES)),
    "covariance": (len(MEASURES), len(MEASURES)),
}


class Recogniser:
    """A hierarchical logistic regression on timing features, times a prosody likelihood."""

    def __init__(self, info: ModelInfo, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.info = info
        self._arrays = {name: np.asarray(arrays[name], float) for name in _SHAPES}
        for name, array in self._arrays.items():
            if array.shape != _SHAPES[name]:
                raise ValueError(f"{name} is shaped {array.shape}, not {_SHAPES[name]}")
            if np.abs(array).max() > (10 if name == "chair" else 1000):
                raise ValueError(f"{name} is out of range")
        self._classifier = HierarchicalLogisticRegression(
            *(self._arrays[name] for name in HierarchicalLogisticRegression._fields)
        )
        self._prosody = ProsodyModel(*(self._arrays[name] for name in ProsodyModel._fields))
        covariance = self._prosody.covariance
        if not np.allclose(covariance, covariance.T) or np.linalg.eigvalsh(covariance)[0] < 1e-6:
            raise ValueError("covariance is not positive definite")

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        return self._arrays

    def probabilities(self, counts: ActCounts) -> Floats:
        """Role probabilities shaped (..., people, roles), with the chair inferred."""
        terms, prosody, _ = self._weigh(counts, infer_chair(counts, self._arrays["chair"]))
        return _normalised(self._classifier.scores(terms.sum(axis=-1)) + prosody.sum(axis=-1))

    def estimate(self, window: Window, metadata: SpeakerMetadata) -> Estimate:
        counts = count_acts(window, whole=bool(self._arrays["whole_window"]))
        if metadata.chair is None:
            chair = infer_chair(counts, self._arrays["chair"])
        else:
            chair = np.eye(window.people)[metadata.chair]
        terms, prosody, groups = self._weigh(counts, chair)
        timing = self._classifier.scores(terms.sum(axis=-1))
        scores = timing + prosody.sum(axis=-1)

        # What a group or a measure adds to the odds of the chosen role: how far they fall if
        # the group is made typical, or the measure is left out.
        other_groups = np.arange(len(FeatureGroup))[:, None] != np.array(groups)
        without_group = self._classifier.scores((terms @ other_groups.T).transpose(2, 0, 1))
        without = [without_group + prosody.sum(axis=-1), scores - np.moveaxis(prosody, -1, 0)]
        roles = scores.argmax(axis=-1)
        added = _log_odds(scores, roles) - _log_odds(np.concatenate(without), roles)
        named = metadata.chair is not None
        phrases = [
            _explain(added[:, person], counts, chair, person, ROLES[role], named=named)
            for person, role in enumerate(roles)
        ]
        return Estimate(_normalised(scores), phrases)

    def _weigh(self, counts: ActCounts, chair: Floats) -> tuple[Floats, Floats, list[FeatureGroup]]:
        """The classifier's terms, the prosody log-likelihoods, and the features' groups."""
        measured, groups = features(counts, chair)
        prosody = self._prosody.evidence(measured, counts.prosody)
        return self._classifier.terms(measured), prosody, groups


def _normalised(scores: Floats) -> Floats:
    return np.asarray(np.exp(scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)))


def _log_odds(scores: Floats, roles: NDArray[np.intp]) -> Floats:
    """The log-odds of each person's role against the other three."""
    others = np.where(np.arange(len(ROLES)) == roles[:, None], -np.inf, scores)
    odds: Floats = scores[..., np.arange(len(roles)), roles] - np.logaddexp.reduce(others, axis=-1)
    return odds


def _explain(
    added: Floats, counts: ActCounts, chair: Floats, person: int, role: Role, *, named: bool
) -> list[str]:
    """Phrases for what added most to the odds, with the person's own behaviour first.

    `added` holds the feature groups, then the prosodic measures.
    """
    phrases: list[str] = []
    about_others: list[str] = []
    for index in np.argsort(-added.round(9), kind="stable").tolist():
        if phrases and (len(phrases + about_others) == PHRASES or added[index] < _MIN_LOG_ODDS):
            break
        if (measure := index - len(FeatureGroup)) >= 0:
            matters = added[index] >= _MIN_LOG_ODDS
            phrase = (
                evidence.of_prosody(measure, counts.prosody[person, measure]) if matters else None
            )
        elif index == FeatureGroup.CHAIR:
            phrase = evidence.of_chair(chair, person, role, named=named)
            if phrase and role != "gatekeeper":
                about_others.append(phrase)
                continue
        else:
            phrase = evidence.of_timing(FeatureGroup(index), counts, person, role)
        if phrase and phrase not in phrases:
            phrases.append(phrase)
    return phrases + about_others
