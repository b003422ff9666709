import sys
from pathlib import Path

import numpy as np
import pytest

import srr
from srr.evaluation.protocols import Evaluation
from srr.events import End, Notice, Roles, Turn
from srr.roles.custom import CustomModel
from srr.training.custom import CustomRecipe
from tests.support.labelled import Acted
from tests.support.timelines import of, timeline

TALK = timeline(100, A=[(1, 30), (50, 90)], B=[(28, 45), (60, 61)], C=[])
GATEKEEPERS = np.tile([0, 0, 0, 1.0], (3, 1))


class Calls:
    def __init__(self, estimate):
        self.estimate = estimate


def test_an_object_with_one_method_gets_windows_that_it_may_keep():
    kept = []
    model = Calls(lambda window: kept.append(window) or GATEKEEPERS)
    updates = of(Roles, srr.analyse_timeline(TALK, model=model, chair="B"))
    assert [person.role for person in updates[3].people] == ["gatekeeper", "gatekeeper", "neutral"]
    window = kept[3]
    assert (window.start, window.end, window.chair) == (20, 80, 1)
    assert window.speech.sum(axis=0).tolist() == [4000, 1800, 0] and window.heard.all()
    turns = [turn[:4] for turn in window.turns]
    assert turns == [(0, 1, 30, 1), (1, 28, 45, 30), (0, 50, 80, 50), (1, 60, 61, None)]


@pytest.mark.parametrize(
    ("estimate", "cause"),
    [
        (lambda _: 1 / 0, "failed at test_custom.py, line"),
        (lambda _: sys.exit(3), "SystemExit: 3"),
        (lambda _: np.load(Path("/no such/folder/weights.npy")), "directory: 'weights.npy'"),
        (lambda _: None, "type NoneType"),
        (lambda _: ["neutral"] * 3, "type list"),
        (lambda _: GATEKEEPERS.T, "shaped (4, 3)"),
        (lambda _: GATEKEEPERS * np.nan, "nan"),
        (lambda _: GATEKEEPERS * 2 - 0.25, "-0.25"),
        (lambda _: GATEKEEPERS * 100, "sum to 1"),
    ],
)
def test_a_model_that_fails_is_named_once_and_the_meeting_goes_on(estimate, cause):
    model = Calls(lambda window: estimate(window) if window.end in (40, 60) else GATEKEEPERS)
    events = list(srr.analyse_timeline(TALK, model=model))
    (notice,) = of(Notice, events)
    assert (notice.t, notice.code, notice.level) == (40, "model_failed", "warning")
    assert "The model Calls" in notice.message and cause in notice.message
    statuses = [update.people[0].status for update in of(Roles, events)]
    assert statuses == ["ok", "off", "off", "ok", "ok"]
    assert len(of(Turn, events)) == 4 and isinstance(events[-1], End)


@pytest.mark.parametrize("model", [object(), Calls, "model.py"])
def test_what_is_no_model_is_refused_at_the_call(model):
    with pytest.raises(srr.SrrError, match="object"):
        srr.analyse_timeline(TALK, model=model)


def test_each_fold_fits_a_new_copy_on_the_other_meetings():
    fitted_on = []

    class Spoiler:
        fits = 0

        def fit(self, windows, roles):
            self.fits += 1
            fitted_on.append((self.fits, len(windows), all(w.speech.any() for w in windows)))
            for window in windows:
                window.speech[:] = False

        def estimate(self, window):
            return np.eye(4)

    meetings = [Acted(f"m{n}", n, minutes=n).labelled() for n in (1, 2, 3)]
    recipe = CustomRecipe(CustomModel(Spoiler()))
    ((result, _),) = Evaluation(meetings, ["scenario"]).run({"mine": recipe}, ["live"])
    assert fitted_on == [(1, 15, True), (1, 12, True), (1, 9, True)] and result.split == "clean"
