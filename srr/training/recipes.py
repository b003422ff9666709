"""The ways to train a model, by name, behind one interface."""

import typing
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from joblib import Parallel, delayed
from msgspec.structs import replace

from srr.corpus.fingerprints import noted
from srr.corpus.heard import as_heard
from srr.corpus.meeting import LabelledMeeting
from srr.errors import SettingsError
from srr.roles.model import RoleModel
from srr.training import recogniser
from srr.training.dbn.recipe import DbnRecipe
from srr.training.targets import HOP, MINUTE, Answer, Clip, Protocol, in_clips

Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""Passes on the results of so many steps, with this description, and may show them go by."""


class Recipe(typing.Protocol):
    """Training in two steps, so that cross-validation reads each meeting once."""

    def study(self, meeting: LabelledMeeting, protocol: Protocol) -> Any: ...

    def fit(self, studies: Sequence[Any], *, name: str, labels: str) -> Any: ...

    def predict(self, model: Any, study: Any) -> dict[Clip, Answer]: ...


class DefaultRecipe:
    @staticmethod
    def study(meeting: LabelledMeeting, protocol: Protocol) -> recogniser.Study:
        """From continuous labels it learns the last hop's role, or the 2011 protocol's minute's."""
        clips = in_clips(meeting, MINUTE if protocol == "2011" else HOP)
        return recogniser.study(clips, "clip" if protocol == "clip" else "live")

    fit = staticmethod(recogniser.fit)

    def predict(self, model: Any, study: recogniser.Study) -> dict[Clip, Answer]:
        estimates = recogniser.predict(model, study)
        return {clip: Answer(p, p.argmax(axis=1)) for clip, p in estimates.items()}


RECIPES: dict[str, Recipe] = {
    "default": DefaultRecipe(),
    "dbn1": DbnRecipe(),
    "dbn2": DbnRecipe(left_context=True),
    "dbn3": DbnRecipe(left_context=True, formal_roles=True),
}


def recipe_called(name: str) -> Recipe:
    if name.lower() not in RECIPES:
        raise SettingsError(
            f"There is no recipe called {name!r}. Choose from {', '.join(RECIPES)}."
        )
    return RECIPES[name.lower()]


def quietly[T](results: Iterable[T], count: int, description: str) -> Iterable[T]:
    return results


def train(
    recipe: Recipe,
    meetings: Sequence[LabelledMeeting],
    *,
    name: str,
    jobs: int = 1,
    progress: Progress = quietly,
) -> RoleModel:
    """A model for live use, from all of these meetings."""
    calls = (delayed(_study)(recipe, meeting) for meeting in meetings)
    studies = Parallel(jobs, return_as="generator")(calls)
    studies = list(progress(studies, len(meetings), "Reading meetings"))
    model = recipe.fit(studies, name=name, labels=describe_labels(meetings))
    notes = {meeting.id: noted(meeting.id, meeting.fingerprint) for meeting in meetings}
    model.info = replace(model.info, meetings=[notes[id] for id in model.info.meetings])
    return typing.cast(RoleModel, model)


def _study(recipe: Recipe, meeting: LabelledMeeting) -> Any:
    return recipe.study(as_heard(meeting), "live")


def describe_labels(meetings: Sequence[LabelledMeeting]) -> str:
    words = {
        "sapru": "Sapru and Bourlard's crowd-voted roles",
        "2011": "the 2011 paper's continuous roles (AMI participantRoles)",
        "own": "its trainer's own labels",
    }
    used = {"own" if meeting.kind == "own" else meeting.label_set for meeting in meetings}
    return " and ".join(said for label_set, said in words.items() if label_set in used)
