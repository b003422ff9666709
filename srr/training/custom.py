"""The recipe of a researcher's own model, which has a method `fit(windows, roles)`."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from srr.corpus.meeting import LabelledMeeting
from srr.roles.custom import CustomModel, MeetingWindow
from srr.training.targets import Clip, ClipEstimate, Protocol, clip_roles, window_for, windows_on

TrainingExamples = dict[Clip, tuple[MeetingWindow, NDArray[np.int64]]]
"""Each clip's window, and each person's label as an index into `ROLES`, or -1."""


@dataclass(frozen=True, slots=True, eq=False)
class CustomRecipe:
    """Fits a new copy of the model in each fold, so that nothing learnt in one reaches another."""

    model: CustomModel

    @staticmethod
    def extract(meeting: LabelledMeeting, protocol: Protocol) -> TrainingExamples:
        roles = clip_roles(meeting)
        spans = {clip: window_for(clip, protocol) for clip in roles}
        windows = {
            span: MeetingWindow.of(window, meeting.metadata)
            for span, window in windows_on(meeting, spans.values())
        }
        return {clip: (windows[span], roles[clip]) for clip, span in spans.items()}

    def fit(self, examples: Sequence[TrainingExamples], *, name: str, labels: str) -> CustomModel:
        """The model gets copies, since other folds use the same examples."""
        pairs = deepcopy([pair for meeting in examples for pair in meeting.values()])
        model = deepcopy(self.model)
        model.call("fit", [window for window, _ in pairs], [roles for _, roles in pairs])
        return model

    def predict(self, model: CustomModel, examples: TrainingExamples) -> dict[Clip, ClipEstimate]:
        found = {clip: model.probabilities(deepcopy(w)) for clip, (w, _) in examples.items()}
        return {clip: ClipEstimate(p, p.argmax(axis=1)) for clip, p in found.items()}
