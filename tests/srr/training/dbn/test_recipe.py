from dataclasses import replace

import numpy as np
import pytest

from srr.corpus.ami import Corpus
from srr.errors import ModelError
from srr.evaluation.fixed import FixedModel
from srr.events import ROLES, Label
from srr.roles.files import load_model
from srr.training.dbn.examples import extract
from srr.training.dbn.recipe import DbnRecipe
from srr.training.dbn.tuning import tune
from srr.training.recipes import RECIPES, train
from tests.support.labelled import Acted
from tests.support.timelines import timeline


@pytest.fixture(scope="module")
def papers_examples(data):
    return [extract(meeting, "live") for meeting in Corpus(data / "ami").labelled("2011")]


@pytest.mark.parametrize("name", ["dbn1", "dbn2", "dbn3"])
def test_the_shipped_model_is_what_its_recipe_makes(papers_examples, name):
    shipped = load_model(name)
    rebuilt = RECIPES[name].fit(papers_examples, name=name, labels=shipped.info.labels)
    assert rebuilt.info == shipped.info
    for key, array in rebuilt.arrays().items():
        np.testing.assert_allclose(array, shipped.arrays()[key], atol=1e-3, err_msg=key)


def test_each_model_adds_what_the_paper_adds():
    def varies(name, array):
        return bool(np.ptp(load_model(name).arrays()[array], axis=0).any())

    for array in ("shape", "rate", "weights", "means"):  # by the previous turn's role
        assert [varies(name, array) for name in ("dbn1", "dbn2", "dbn3")] == [False, True, True]
    assert [varies(f"dbn{n}", "transitions") for n in (1, 2, 3)] == [False, False, True]


def test_a_turn_takes_the_role_in_which_it_was_spoken():
    labels = [("A", 0, 40, "neutral"), ("A", 40, 50, "protagonist"), ("A", 50, 100, "neutral")]
    labels += [("A", 100, 200, "supporter"), ("B", 0, 200, "attacker")]
    meeting = replace(
        Acted("m", 0, people=2).labelled(),
        labels=[Label(*label) for label in labels],
        frames=timeline(200, A=[(41, 49), (110, 190)], B=[(60, 70)]).frames,
        label_set="2011",
    )
    examples = extract(meeting, "live")
    assert examples.roles.tolist() == [ROLES.index("protagonist"), -1, ROLES.index("supporter")]
    assert examples.sequence.seconds.tolist() == [8, 10, 80]
    assert extract(replace(meeting, over_speech=False), "live").roles[0] == ROLES.index("neutral")


def test_the_reading_of_the_labels_gives_the_papers_share_of_gatekeepers(papers_examples):
    roles = np.concatenate([w.roles for each in papers_examples for w in each.centred])
    assert np.bincount(roles) / len(roles) == pytest.approx([0.34, 0.43, 0.18, 0.05], abs=0.01)


def test_only_the_reproduction_normalises_over_the_whole_meeting(data):
    meeting = Corpus(data / "ami").labelled("2011")[0]
    live, whole = (extract(meeting, protocol).sequence for protocol in ("live", "2011"))
    assert np.isnan(live.z[0, -1]) and not np.isnan(whole.z[0, -1])
    for person in range(4):
        z = whole.z[whole.person == person, -1]
        assert (z.mean(), z.std()) == pytest.approx((0, 1), abs=0.2)  # outliers are clipped


@pytest.mark.parametrize(
    ("name", "protocol"), [("default", "live"), ("dbn3", "live"), ("dbn3", "clip")]
)
def test_cross_validation_predicts_just_what_the_analyser_would(data, name, protocol):
    meeting = next(m for m in Corpus(data / "ami").labelled() if m.id == "ES2003b")
    recipe, model = RECIPES[name], load_model(name)
    quick = recipe.predict(model, recipe.extract(meeting, protocol))
    direct = FixedModel(model).extract(meeting, protocol)
    assert quick.keys() == direct.keys()
    for clip, answer in direct.items():
        np.testing.assert_allclose(quick[clip].p, answer.p, atol=1e-5)


def test_tuning_silences_a_misleading_stream():
    meetings = [Acted(f"m{seed}", seed).labelled() for seed in range(3)]
    parameters = train(DbnRecipe(biases=False), meetings, name="m").parameters
    windows = [(s.sequence, s.roles) for m in meetings for s in extract(m, "live").centred]
    wrong = replace(
        parameters, shape=parameters.shape[:, [1, 0, 3, 2]], rate=parameters.rate[:, [1, 0, 3, 2]]
    )
    assert parameters.scales[1] > 0.1 and tune(wrong, [windows], biases=False).scales[1] == 0


@pytest.mark.parametrize("people", [2, 12])
def test_any_group_size_trains(people):
    model = train(RECIPES["dbn3"], [Acted("m", 0, people=people).labelled()], name="m")
    assert model.info.cues == ["turn timing"] and model.parameters.scales[:2].any()


def test_too_few_labels_are_refused():
    meeting = Acted("m", 0).labelled()
    with pytest.raises(ModelError, match="Label more"):
        train(RECIPES["dbn1"], [replace(meeting, labels=meeting.labels[:4])], name="m")
