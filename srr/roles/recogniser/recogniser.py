"""The recogniser: a window in, probabilities and their evidence out."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srr.events import ROLES, ModelInfo, Role
from srr.frames import Floats
from srr.roles.model import Estimate, SpeakerMetadata
from srr.roles.recogniser import evidence
from srr.roles.recogniser.chair import SIGNS, infer_chair
from srr.roles.recogniser.cues import CUES, Topic, cues
from srr.roles.recogniser.questions import ANSWERS, Questions
from srr.roles.recogniser.tallies import Tallies, tally
from srr.roles.recogniser.voice import Voice
from srr.turns.prosody import MEASURES
from srr.turns.window import Window

PHRASES = 3
_TELLING = 0.2
"""The least that a further phrase must add to the role's log odds."""
_SHAPES = {
    "whole_window": (),
    "chair": (SIGNS,),
    "typical": (len(ANSWERS), CUES),
    "weights": (len(ANSWERS), CUES),
    "bias": (len(ANSWERS),),
    "lean": (len(ROLES),),
    "learnt": (len(MEASURES),),
    "slopes": (CUES, len(MEASURES)),
    "means": (len(ROLES), len(MEASURES)),
    "covariance": (len(MEASURES), len(MEASURES)),
}


class Recogniser:
    """The default `RoleModel`."""

    def __init__(self, info: ModelInfo, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.info = info
        self._arrays = {name: np.asarray(arrays[name], float) for name in _SHAPES}
        for name, array in self._arrays.items():
            if array.shape != _SHAPES[name]:
                raise ValueError(f"{name} is shaped {array.shape}, not {_SHAPES[name]}")
            if np.abs(array).max() > (10 if name == "chair" else 1000):
                raise ValueError(f"{name} is out of range")
        self._questions = Questions(*(self._arrays[name] for name in Questions._fields))
        self._voice = Voice(*(self._arrays[name] for name in Voice._fields))
        covariance = self._voice.covariance
        if not np.allclose(covariance, covariance.T) or np.linalg.eigvalsh(covariance)[0] < 1e-6:
            raise ValueError("covariance is not positive definite")

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        return self._arrays

    def probabilities(self, tallies: Tallies) -> Floats:
        """Shaped (..., people, roles), with the chair inferred."""
        terms, heard, _ = self._weigh(tallies, infer_chair(tallies, self._arrays["chair"]))
        return _normalised(self._questions.scores(terms.sum(axis=-1)) + heard.sum(axis=-1))

    def estimate(self, window: Window, cast: SpeakerMetadata) -> Estimate:
        tallies = tally(window, whole=bool(self._arrays["whole_window"]))
        if cast.chair is None:
            chair = infer_chair(tallies, self._arrays["chair"])
        else:
            chair = np.eye(window.people)[cast.chair]
        terms, heard, topics = self._weigh(tallies, chair)
        timing = self._questions.scores(terms.sum(axis=-1))
        scores = timing + heard.sum(axis=-1)

        # What a topic or a measure adds to the odds of the chosen role: how far they fall if
        # the topic is made typical, or the measure is left out.
        other_topics = np.not_equal.outer(list(Topic), topics)
        without_topic = self._questions.scores(np.einsum("pqc,tc->tpq", terms, other_topics))
        without = [without_topic + heard.sum(axis=-1), scores - np.moveaxis(heard, -1, 0)]
        roles = scores.argmax(axis=-1)
        added = _log_odds(scores, roles) - _log_odds(np.concatenate(without), roles)
        named = cast.chair is not None
        phrases = [
            _explain(added[:, person], tallies, chair, person, ROLES[role], named=named)
            for person, role in enumerate(roles)
        ]
        return Estimate(_normalised(scores), phrases)

    def _weigh(self, tallies: Tallies, chair: Floats) -> tuple[Floats, Floats, list[Topic]]:
        """The terms of the timing cues and of the voice, and the cues' topics."""
        measured, topics = cues(tallies, chair)
        heard = self._voice.evidence(measured, tallies.voice)
        return self._questions.terms(measured), heard, topics


def _normalised(scores: Floats) -> Floats:
    return np.asarray(np.exp(scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)))


def _log_odds(scores: Floats, roles: NDArray[np.intp]) -> Floats:
    """Of each person's role against the other three."""
    others = np.where(np.arange(len(ROLES)) == roles[:, None], -np.inf, scores)
    odds: Floats = scores[..., np.arange(len(roles)), roles] - np.logaddexp.reduce(others, axis=-1)
    return odds


def _explain(
    added: Floats, tallies: Tallies, chair: Floats, person: int, role: Role, *, named: bool
) -> list[str]:
    """Phrases for the topics and measures that added most. `added` has the topics first."""
    phrases: list[str] = []
    for index in np.argsort(-added.round(9), kind="stable").tolist():
        if len(phrases) == PHRASES or (phrases and added[index] < _TELLING):
            break
        if (measure := index - len(Topic)) >= 0:
            told = added[index] >= _TELLING
            phrase = evidence.of_voice(measure, tallies.voice[person, measure]) if told else None
        elif index == Topic.CHAIR:
            phrase = evidence.of_chair(chair, person, role, named=named)
        else:
            phrase = evidence.of_timing(Topic(index), tallies, person, role)
        if phrase and phrase not in phrases:
            phrases.append(phrase)
    return phrases
