"""The interface of a role model: a window of turns in, role probabilities out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from srr.events import ROLES, ModelInfo
from srr.frames import Bools, Floats
from srr.turns.window import Window

NEUTRAL = ROLES.index("neutral")


@dataclass(frozen=True, slots=True)
class SpeakerMetadata:
    """What is known of the speakers apart from their speech. A model may ignore it."""

    chair: int | None = None
    """The chair's column in the window, if the user named one."""
    formal_roles: tuple[str | None, ...] = ()
    """One for each person (PM, ID, UI, ME or any other word), or empty."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """A model's output for one window."""

    p: Floats
    """Probabilities shaped (people, 4), in the order of `ROLES`."""
    evidence: list[list[str]]
    """For each person, what most moved the model, in plain words."""


class RoleModel(Protocol):
    """A role classifier. It keeps no state from one estimate to the next."""

    @property
    def info(self) -> ModelInfo: ...

    def estimate(self, window: Window, metadata: SpeakerMetadata) -> Estimate: ...


class StoredModel(RoleModel, Protocol):
    """A model that is only numbers, and so can be kept in a model file."""

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        """Its parameters, as a model file stores them."""


def judge(model: RoleModel, window: Window, metadata: SpeakerMetadata) -> Estimate:
    """The model's estimate, under the rule that whoever was silent throughout is Neutral."""
    estimate, spoke = model.estimate(window, metadata), window.spoke
    evidence = [
        reasons if speaker else ["Has been listening without speaking"]
        for reasons, speaker in zip(estimate.evidence, spoke, strict=True)
    ]
    return Estimate(silent_are_neutral(estimate.p, spoke), evidence)


def silent_are_neutral(p: Floats, spoke: Bools) -> Floats:
    """Set `p`, shaped (..., people, roles), to Neutral for those who did not speak."""
    return np.where(spoke[..., None], p, np.eye(len(ROLES))[NEUTRAL])
