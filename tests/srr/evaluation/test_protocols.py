from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from srr import analyse_timeline
from srr.corpus.ami import Corpus
from srr.evaluation.fixed import FixedModel, training_overlap
from srr.evaluation.paper import RandomBaseline
from srr.evaluation.protocols import Evaluation
from srr.events import ROLES, Label, Roles
from srr.roles.files import load_model
from srr.timeline import Timeline
from srr.training.recipes import RECIPES
from srr.training.targets import clip_roles
from tests.support.labelled import Acted
from tests.support.timelines import of, timeline


def test_who_counts_and_the_baselines_on_the_real_labels(data):
    meetings = [m for m in Corpus(data / "ami").labelled() if m.id.startswith("IS1001")]
    labels = [label for m in meetings for label in m.labels if label.role != "attacker"]
    run = Evaluation(meetings, ["scenario"]).run(
        {"m": FixedModel(load_model("dbn1"))}, ["live", "clip"]
    )
    (live, everyone), (clip, speakers) = run
    assert live.count == len(labels) > clip.count == sum(row.talk > 0 for row in everyone)
    neutral = np.mean([label.role == "neutral" for label in labels])
    assert live.scores.always_neutral.value == pytest.approx(neutral, abs=1e-4)
    assert all(row.talk > 0 for row in speakers)


@pytest.mark.parametrize("name", ["default", "dbn2"])
def test_live_scores_the_streaming_analysers_own_updates(name):
    acted = Acted("m", 0, minutes=3)
    events = analyse_timeline(Timeline(acted.letters, acted.speech, acted.duration), model=name)
    streamed = {(e.t, p.participant): p.p for e in of(Roles, events) for p in e.people}
    evaluation = Evaluation([acted.labelled()], ["scenario"])
    ((_, rows),) = evaluation.run({name: FixedModel(load_model(name))}, ["live"])
    assert len(rows) == len(streamed) == 36
    for row in rows:
        assert row.p == pytest.approx(list(streamed[row.end, row.participant].values()), abs=1e-6)


def test_2011_windows_last_a_minute_every_20_s_and_take_the_role_of_most_speech():
    labels = [Label("A", 0, 45, "neutral"), Label("A", 45, 110, "supporter")]
    meeting = replace(
        Acted("m", 0, people=2).labelled(),
        labels=[*labels, Label("B", 0, 110, "attacker")],
        frames=timeline(110, A=[(1, 2), (30, 31), (50, 55)], B=[(1, 110)]).frames,
        label_set="2011",
    )
    neutral, supporter = ROLES.index("neutral"), ROLES.index("supporter")
    assert {clip: roles.tolist() for clip, roles in clip_roles(meeting).items()} == {
        (0, 60): [supporter, -1],
        (20, 80): [supporter, -1],
        (40, 100): [supporter, -1],
    }
    assert clip_roles(replace(meeting, over_speech=False))[0, 60][0] == neutral
    silent = replace(meeting, frames=timeline(110, A=[(1, 2)], B=[]).frames)
    assert clip_roles(silent)[40, 100][0] == neutral


def test_model_1_reaches_the_papers_accuracy_and_finds_supporters(data):
    evaluation = Evaluation(Corpus(data / "ami").labelled("2011"), ["scenario"])
    result, _ = next(evaluation.run({"dbn1": RECIPES["dbn1"]}, ["2011"]))
    assert (result.split, result.weighting) == ("leaking", "person")
    assert result.scores.accuracy.value > 0.59 and result.scores.recall["supporter"].value > 0.5


def test_no_fold_is_fitted_on_what_it_tests():
    class Watched(RandomBaseline):
        def extract(self, meeting, protocol):
            return meeting, super().extract(meeting, protocol)

        def fit(self, examples, *, name, labels):
            return [meeting for meeting, _ in examples]

        def predict(self, model, examples):
            met[examples[0].id] = [meeting.id for meeting in model]
            return examples[1]

    met = {}
    groups = {"s1": "abcd", "s2": "defg", "s3": "hijk", "n1": "kxyz", "o1": "ABCD", "o2": "EFGH"}
    kinds = {"s": "scenario", "n": "natural", "o": "own"}
    meetings = [Acted(id, 0, 1).labelled(kinds[id[0]], list(group)) for id, group in groups.items()]
    results = Evaluation(meetings, list(kinds.values())).run({"m": Watched()}, ["live"])
    assert [result.split for result, _ in results] == ["clean", "transfer", "clean"]
    assert met == {
        "s1": ["s3"],
        "s2": ["s3"],
        "s3": ["s1", "s2"],
        "n1": ["s1", "s2"],
        "o1": ["s1", "s2", "s3", "n1", "o2"],
        "o2": ["s1", "s2", "s3", "n1", "o1"],
    }


def test_a_recipe_learns_roles_that_timing_shows():
    meetings = [Acted(f"m{seed}", seed).labelled() for seed in range(4)]
    ((result, _),) = Evaluation(meetings, ["scenario"]).run({"dbn2": RECIPES["dbn2"]}, ["clip"])
    assert result.folds == 4 and result.scores.accuracy.interval[0] > 1 / 3  # three roles speak


def test_a_fixed_model_knows_its_meetings_speakers_and_series():
    info = structs.replace(load_model("dbn1").info, meetings=["ES2008b", "IS1000b"])
    speakers = {"IS1000b": ["MIO016"], "IN1001": ["MIO016"], "IN1009": ["FIO001"]}
    meetings = [Acted(id, 0, 1).labelled() for id in ("ES2008a", "ES2008b", "IN1001", "IN1009")]
    assert training_overlap(info, meetings, speakers) == (["ES2008b"], ["ES2008a", "IN1001"])
