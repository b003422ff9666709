"""Tables 1 and 2 of Valente and Vinciarelli (2011), and the systems that fill them in."""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from srr.corpus.meeting import LabelledMeeting
from srr.evaluation.protocols import Result
from srr.events import ROLES, Role
from srr.training.dbn.recipe import DbnRecipe
from srr.training.recipes import RECIPES, Recipe
from srr.training.targets import Clip, ClipEstimate, Protocol, clip_roles


class RandomBaseline:
    """A recipe that gives everyone a role at random."""

    def extract(self, meeting: LabelledMeeting, protocol: Protocol) -> dict[Clip, ClipEstimate]:
        rng, people = np.random.default_rng(zlib.crc32(meeting.id.encode())), len(meeting.speakers)
        p = np.full((people, len(ROLES)), 1 / len(ROLES))
        return {
            clip: ClipEstimate(p, rng.integers(len(ROLES), size=people))
            for clip in clip_roles(meeting)
        }

    def fit(self, examples: Sequence[Any], *, name: str, labels: str) -> None:
        return None

    def predict(self, model: None, examples: dict[Clip, ClipEstimate]) -> dict[Clip, ClipEstimate]:
        return examples


MODELS = {name: recipe for name, recipe in RECIPES.items() if isinstance(recipe, DbnRecipe)}
PARTS: dict[str, Recipe] = {
    "random": RandomBaseline(),
    "unigram": DbnRecipe(streams=("turns",), bigram=False, biases=False),
    "bigram": DbnRecipe(streams=("turns",), biases=False),
    "duration": DbnRecipe(streams=("duration",), biases=False),
    "prosody": DbnRecipe(streams=("prosody",), biases=False),
    "dbn1-no-biases": DbnRecipe(biases=False),
}
"""The other rows of Table 1. They have no biases, which alone would lift each to about Model 1."""
WHOLE_MINUTE = "dbn1-whole-minute"
"""The comparison row: Model 1 with no biases, trained and scored on labels read over all time."""
_TABLE_1 = {
    "random": ("Random", 0.26),
    "unigram": ("Turns (unigram)", 0.35),
    "bigram": ("Turns (bigram)", 0.49),
    "duration": ("Duration", 0.43),
    "prosody": ("Prosody", 0.41),
    "dbn1-no-biases": ("Model 1, no biases", 0.59),
    "dbn1": ("Model 1", 0.59),
    WHOLE_MINUTE: ("Model 1, whole-minute labels", 0.59),
}
_TABLE_2 = {  # the total, then each of `ROLES`
    "dbn1": ("Model 1", (0.59, 0.61, 0.62, 0.68, 0.0)),
    "dbn2": ("Model 2", (0.65, 0.70, 0.63, 0.79, 0.0)),
    "dbn3": ("Model 3", (0.68, 0.72, 0.65, 0.80, 0.15)),
}


class Cell(Struct, frozen=True, kw_only=True):
    """A figure of the paper's, beside ours."""

    table: int
    system: str
    role: Role | None
    """Null for the total accuracy."""
    paper: float
    ours: dict[str, dict[str, float | None]]
    """By split, then by weighting."""
    needs_audio: bool
    """The paper's figure uses pitch and energy, and ours was made without them."""


def tables(results: Sequence[Result]) -> list[Cell]:
    """Every cell, from the 2011 protocol's results for `PARTS` and `MODELS`."""
    cells = []
    for table, model, system, role, published in _published():
        mine = [r for r in results if r.model == model and r.protocol == "2011"]
        ours: dict[str, dict[str, float | None]] = {}
        for result in mine:
            figure = result.scores.recall[role] if role else result.scores.accuracy
            ours.setdefault(result.split, {})[result.weighting] = figure.value if figure else None
        deaf = any(result.with_audio < len(result.meetings) for result in mine)
        needs_audio = deaf and model.startswith(("prosody", "dbn"))
        cells.append(
            Cell(
                table=table,
                system=system,
                role=role,
                paper=published,
                ours=ours,
                needs_audio=needs_audio,
            )
        )
    return cells


def _published() -> Iterator[tuple[int, str, str, Role | None, float]]:
    for model, (system, accuracy) in _TABLE_1.items():
        yield 1, model, system, None, accuracy
    for model, (system, figures) in _TABLE_2.items():
        for role, figure in zip((None, *ROLES), figures, strict=True):
            yield 2, model, system, role, figure
