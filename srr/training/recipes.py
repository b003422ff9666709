"""Training recipes, by name, behind one interface."""

import typing
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from joblib import Parallel, delayed
from msgspec.structs import replace

from srr.corpus.coverage import with_heard_labels
from srr.corpus.fingerprints import noted
from srr.corpus.meeting import LabelledMeeting
from srr.errors import SettingsError
from srr.roles.model import StoredModel
from srr.training import recogniser
from srr.training.dbn.recipe import DbnRecipe
from srr.training.targets import HOP, MINUTE, Clip, ClipEstimate, Protocol, in_clips

Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""A progress display: takes results, their count and a description, and yields the results."""


class Recipe(typing.Protocol):
    """A way to train a model: extract each meeting's examples once, then fit to any of them."""

    def extract(self, meeting: LabelledMeeting, protocol: Protocol) -> Any: ...

    def fit(self, examples: Sequence[Any], *, name: str, labels: str) -> Any: ...

    def predict(self, model: Any, examples: Any) -> dict[Clip, ClipEstimate]: ...


class DefaultRecipe:
    """The recipe of the default recogniser."""

    @staticmethod
    def extract(meeting: LabelledMeeting, protocol: Protocol) -> recogniser.TrainingExamples:
        """Cut continuous labels into clips of one hop, or of a minute under the 2011 protocol."""
        clips = in_clips(meeting, MINUTE if protocol == "2011" else HOP)
        return recogniser.extract(clips, "clip" if protocol == "clip" else "live")

    fit = staticmethod(recogniser.fit)

    def predict(
        self, model: Any, examples: recogniser.TrainingExamples
    ) -> dict[Clip, ClipEstimate]:
        estimates = recogniser.predict(model, examples)
        return {clip: ClipEstimate(p, p.argmax(axis=1)) for clip, p in estimates.items()}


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


def no_progress[T](results: Iterable[T], count: int, description: str) -> Iterable[T]:
    return results


def train(
    recipe: Recipe,
    meetings: Sequence[LabelledMeeting],
    *,
    name: str,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> StoredModel:
    """Train a model for live use on all of these meetings."""
    examples = extract_all(recipe, meetings, jobs, progress)
    model = recipe.fit(examples, name=name, labels=describe_labels(meetings))
    notes = {meeting.id: noted(meeting.id, meeting.fingerprint) for meeting in meetings}
    model.info = replace(model.info, meetings=[notes[id] for id in model.info.meetings])
    return typing.cast(StoredModel, model)


def extract_all(
    recipe: Recipe, meetings: Sequence[LabelledMeeting], jobs: int, progress: Progress
) -> list[Any]:
    """Each meeting's examples under the live protocol."""
    calls = [delayed(_extract)(recipe, meeting) for meeting in meetings]
    return in_parallel(calls, jobs, progress, "Reading meetings")


def in_parallel(calls: list[Any], jobs: int, progress: Progress, description: str) -> list[Any]:
    """The results of joblib's delayed calls, in order."""
    return list(progress(Parallel(jobs, return_as="generator")(calls), len(calls), description))


def _extract(recipe: Recipe, meeting: LabelledMeeting) -> Any:
    return recipe.extract(with_heard_labels(meeting), "live")


def describe_labels(meetings: Sequence[LabelledMeeting]) -> str:
    words = {
        "sapru": "Sapru and Bourlard's crowd-voted roles",
        "2011": "the 2011 paper's continuous roles (AMI participantRoles), read over speech",
        "own": "its trainer's own labels",
    }
    used = {"own" if meeting.kind == "own" else meeting.label_set for meeting in meetings}
    described = " and ".join(said for label_set, said in words.items() if label_set in used)
    circular = any(meeting.from_estimates for meeting in meetings)
    return described + ", some of which began as srr's own estimates" * circular
