import csv
import json
import os
import shutil
from pathlib import Path

import pytest
import soundfile

from srr.roles.files import load_model
from tests.support.labelled import Acted, research, write_corpus
from tests.support.meetings import stretch


@pytest.fixture
def own(tmp_path):
    for seed in range(3):
        Acted(f"week{seed}", seed).save(tmp_path / "own")
    return tmp_path / "own"


def test_training_reads_the_cache_and_never_overwrites_unasked(tmp_path):
    words = ("train", "--model", "DBN2", "--labels", "sapru")
    assert "srr ami fetch" in research(*words, cwd=tmp_path, fails=True)
    write_corpus(Path(os.environ["SRR_CACHE"], "ami"), [Acted("XY1", 0)])
    model = tmp_path / "my-dbn2.npz"
    model.write_text("precious")
    assert "--force" in research(*words, cwd=tmp_path, fails=True)
    assert model.read_text() == "precious"
    assert "Cues:       turn timing\n" in research(*words, "--force", cwd=tmp_path)
    assert load_model(model).info.meetings == ["XY1"]


@pytest.mark.parametrize("recipe", ["default", "dbn1"])
def test_own_meetings_train_a_model_that_knows_them_again(tmp_path, own, recipe):
    model = tmp_path / "models/team.npz"
    research("train", "--data", own, "--model", recipe, "--out", model, "--jobs", 2)
    assert load_model(model).info.labels == "its trainer's own labels"
    Acted("week9", 9).save(own)
    text = research("evaluate", "--data", own, "--model", model, "--protocol", "live")
    assert "Not a fair test: it was trained on week0, week1, week2." in text
    assert "cannot tell whether it was trained on these speakers" in text
    fresh = research("evaluate", "--data", own / "week9.csv", "--model", model, "--json")
    live, clip = json.loads(fresh)["results"]
    assert (live["split"], live["trained_on"], live["count"]) == ("fixed", [], 72)
    assert clip["count"] < 72 and live["scores"]["accuracy"]["value"] > 0.35  # chance is 0.25


def test_dbn3_says_that_own_meetings_have_no_formal_roles(tmp_path, own):
    words = ("--data", own, "--model", "dbn3")
    assert "has learnt none" in research("train", *words, cwd=tmp_path)
    assert "no formal roles" in research("evaluate", *words, "--fixed", "--protocol", "live")


def test_labels_past_the_end_of_the_audio_are_not_scored(tmp_path):
    Acted("retro", 0, minutes=1).save(tmp_path)
    soundfile.write(tmp_path / "retro.wav", stretch(0, 30), 16000)
    assert "audio ends at 30 s" in research("evaluate", "--data", tmp_path, "--fixed", fails=True)


def test_files_hold_what_the_figures_came_from(tmp_path):
    for seed, team in enumerate(["=1+1", "Zoë "]):
        Acted(f"week{seed}", seed).save(tmp_path, name=lambda letter, team=team: team + letter)
    out = tmp_path / "scores"
    words = ("evaluate", "--data", tmp_path, "--model", "dbn1", "--protocol", "LIVE")
    printed = research(*words, "--out", out, "--json")
    assert printed == (out / "results.json").read_text(encoding="utf-8")
    with (out / "predictions.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    (result,) = json.loads(printed)["results"]
    right = sum(row["role"] == row["reference"] for row in rows)
    assert result["scores"]["accuracy"]["value"] == round(right / len(rows), 4)
    assert {row["participant"][:-1] for row in rows} == {"'=1+1", "Zoë_"}
    assert "already holds results.json" in research(*words, "--out", out, fails=True)
    assert research(*words, "--json") == printed  # predictions.csv is not taken for labels


def test_folds_say_when_they_cannot_keep_speakers_apart(tmp_path, own):
    text = research("evaluate", "--data", own, "--model", "dbn1", "--without", "Week1")
    assert "2 speaker-disjoint folds" in text and "'A' were taken to be different people" in text
    assert "Not scored under 2011" in text
    for seed in range(2):
        Acted(f"week{seed}", seed).save(tmp_path / "team", name=lambda letter: f"Ann {letter}")
    error = research("evaluate", "--data", tmp_path / "team", "--model", "dbn1", fails=True)
    assert "no speaker in common" in error


def test_the_papers_tables_are_printed_in_full(data, tmp_path):
    words = ("--data", data / "ami", "--protocol", "2011", "--without", "ES2002d,ES2009d")
    text = research("evaluate", *words, "--out", tmp_path)
    report = json.loads((tmp_path / "results.json").read_text())
    assert len(report["paper"]) == 8 + 15
    assert text.startswith("Table 1") and r"label \ estimate" not in text
    lines = text.splitlines()
    assert lines[1].split() == ["3", "leaking", "2", "clean"] * 2
    assert [line.count("*") for line in lines[3:11]] == [0] * 4 + [4] * 4
    assert "LEAKING" in text and "speakers of ES2008b, ES2008d" in text
    neutral = {
        r["model"]: r["scores"]["always_neutral"]["value"]
        for r in report["results"]
        if r["weighting"] == "person"
    }
    assert neutral["dbn1"] < 0.3 and neutral["dbn1-whole-minute"] > 0.7


def test_confusion_matrices_are_printed_on_request(own):
    words = ("evaluate", "--data", own, "--fixed", "--protocol", "live", "--confusion")
    assert r"label \ estimate  protagonist" in research(*words)


def test_a_shipped_model_is_scored_on_a_folder_of_other_meetings(data, tmp_path):
    manual = "ami_public_manual_1.6.2/corpusResources"
    shutil.copytree(data / "ami" / manual, tmp_path / manual)
    for id in ("ES2008b", "ES2003b"):
        for name in (f"SocialRoleAnnotation/scenario/{id}.csv", f"forced_aligned/{id}.rttm"):
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(data / "ami" / name, tmp_path / name)
    printed = research("evaluate", "--data", tmp_path, "--model", "dbn3", "--fixed", "--json")
    for result in json.loads(printed)["results"]:
        assert (result["meetings"], result["trained_on"]) == (["ES2003b", "ES2008b"], ["ES2008b"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["train", "--model", "dbn9"], "Choose from default, dbn1"),
        (["train", "--labels", "mine"], "Choose sapru or 2011"),
        (["train", "--labels", "participantRoles"], "not pooled"),
        (["train", "--out", "."], "is a folder"),
        (["train", "--kind", "natural"], "no natural meetings"),
        (["train", "--without", "week0,week7"], "no meeting 'week7'"),
        (["evaluate", "--protocol", "all"], "Choose from live, clip, 2011"),
        (["evaluate", "--model", "week0.csv"], "is not an srr model"),
        (["evaluate", "--data", "nowhere"], "nowhere does not exist"),
    ],
)
def test_a_wrong_option_is_named(own, words, cause):
    assert cause in research(*words, "--data", own, cwd=own, fails=True)
    assert not list(own.glob("*.npz"))
