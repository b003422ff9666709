"""A researcher's own model: any object with `estimate(window)`, adapted to `RoleModel`."""

import re
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from srr.clock import to_seconds
from srr.errors import ModelError
from srr.events import ROLES, ModelInfo
from srr.frames import Bools, Floats
from srr.roles.model import Estimate, RoleModel, SpeakerMetadata, silent_are_neutral
from srr.turns.prosody import MEASURES
from srr.turns.window import Window

_FOLDERS = re.compile(r"""(?<![\w.])(?:[A-Za-z]:)?[/\\][^'"\n]*[/\\]""")


class SpeakerTurn(NamedTuple):
    """One person's speech with no pause over 300 ms. Times are seconds into the meeting."""

    person: int
    """Their column in the window."""
    start: float
    end: float
    floor_from: float | None
    """When they got the floor; None if someone else held it throughout."""
    prosody: dict[str, float]
    """The nine measures in Hz, dB and syllables a second; NaN where unknown."""
    z: dict[str, float]
    """The same, as z-scores against the speaker's earlier turns."""


@dataclass(frozen=True, slots=True)
class MeetingWindow:
    """What a custom model is given: a copy of one window, which it may keep."""

    start: float
    end: float
    speech: Bools
    """Who speaks in each 10 ms frame, shaped (frames, people)."""
    heard: Bools
    """Shaped alike. False where someone is absent, left out or not heard."""
    turns: list[SpeakerTurn]
    """In order of start. The first may start before the window; an open one is cut at its end."""
    chair: int | None
    """The chair's column, if the user named one."""
    formal_roles: tuple[str | None, ...]

    @classmethod
    def of(cls, window: Window, metadata: SpeakerMetadata) -> MeetingWindow:
        turns = [
            SpeakerTurn(
                turn.person,
                to_seconds(turn.start),
                to_seconds(turn.end),
                to_seconds(turn.floor_start) if turn.floor_frames else None,
                dict(zip(MEASURES, turn.prosody.tolist(), strict=True)),
                dict(zip(MEASURES, turn.z.tolist(), strict=True)),
            )
            for turn in sorted(window.turns, key=lambda turn: (turn.start, turn.person))
        ]
        frames, formal_roles = window.frames, metadata.formal_roles or (None,) * window.people
        times = to_seconds(window.start), to_seconds(window.end)
        return cls(*times, frames.speech.copy(), frames.heard, turns, metadata.chair, formal_roles)


class CustomModel:
    """A `RoleModel` that calls a researcher's object. Its faults are raised as `ModelError`."""

    def __init__(self, model: Any, name: str | None = None) -> None:
        name = name or type(model).__name__
        if isinstance(model, type) or not callable(getattr(model, "estimate", None)):
            raise ModelError(
                f"{name} is not a model. Give an object, not a class, with a method "
                "`estimate(window)`."
            )
        self._model = model
        self.info = ModelInfo(
            name=name,
            kind="custom",
            labels="labels that srr does not know",
            cues=["whatever its author chose"],
            trained_on="Unknown: this model is not one of srr's.",
            meetings=[],
            describes="now",
        )

    def has(self, method: str) -> bool:
        return callable(getattr(self._model, method, None))

    def call(self, method: str, *arguments: Any) -> Any:
        return run_custom(self.info.name, lambda: getattr(self._model, method)(*arguments))

    def estimate(self, window: Window, metadata: SpeakerMetadata) -> Estimate:
        p = self.probabilities(MeetingWindow.of(window, metadata))
        return Estimate(p, [[f"Estimated by {self.info.name}"] for _ in p])

    def probabilities(self, window: MeetingWindow) -> Floats:
        """The model's output, checked, shaped (people, roles). The silent are Neutral."""
        spoke = np.asarray(window.speech.any(axis=0))
        output, shape = self.call("estimate", window), (len(spoke), len(ROLES))
        try:
            p = np.asarray(output, np.float64)
        except Exception:  # conversion runs the output's own code, which may raise anything
            p = None
        if p is None or not p.ndim:
            raise self._nonsense(f"a value of type {type(output).__name__}", shape)
        if p.shape != shape:
            raise self._nonsense(f"an array shaped {p.shape}", shape)
        p = silent_are_neutral(p, spoke)
        valid = (p >= 0).all(axis=1) & np.isclose(p.sum(axis=1), 1, atol=0.02)
        if not valid.all():
            raise self._nonsense(f"the row {p[~valid][0].round(3).tolist()}", shape)
        return p / p.sum(axis=1, keepdims=True)

    def _nonsense(self, what: str, shape: tuple[int, int]) -> ModelError:
        return ModelError(
            f"The model {self.info.name} returned {what}. Return probabilities shaped {shape}: "
            f"for each person, those of {', '.join(ROLES)}, which sum to 1."
        )


def as_role_model(model: Any) -> RoleModel:
    """One of srr's own models as it is, and any other object through `CustomModel`."""
    return model if isinstance(getattr(model, "info", None), ModelInfo) else CustomModel(model)


def run_custom[T](name: str, code: Callable[[], T]) -> T:
    """Run a model's code. What it raises becomes a `ModelError` that says where it happened.

    The message can end up in a report that is passed on, so it names no folders.
    """
    try:
        return code()
    except (Exception, SystemExit) as error:
        stack = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in stack if Path(frame.filename).name == name] or stack
        place = f" at {Path(own[-1].filename).name}, line {own[-1].lineno}"
        place *= not isinstance(error, SyntaxError)  # its own text says where
        cause = _FOLDERS.sub("", f"{type(error).__name__}: {error}").partition("\n")[0][:200]
        raise ModelError(f"The model {name} failed{place}: {cause}. Correct its code.") from error
