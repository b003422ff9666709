"""Training from headsets, on simulated meetings in which only the voice tells the roles apart."""

import json
import shutil
from itertools import product

from srr.roles.files import load_model
from tests.support.labelled import Acted, research, write_corpus


def test_prosody_is_learned_through_the_front_end(tmp_path):
    meetings = [Acted(f"XY{seed}", seed, minutes=5, by_voice=True) for seed in range(4)]
    seen = write_corpus(tmp_path / "ami/seen", meetings[:3], audio=True)
    unseen = write_corpus(tmp_path / "ami/unseen", meetings[3:], audio=True)
    models = []
    for recipe, audio in product(["dbn2", "default"], ["--audio", "--no-audio"]):
        models += ["--model", out := tmp_path / f"{recipe}{audio}.npz"]
        research(
            "train",
            "--data",
            seen,
            "--model",
            recipe,
            "--labels",
            "sapru",
            "--out",
            out,
            audio,
        )
        cues = set(load_model(out).info.cues) - {"turn timing"}
        assert cues == ({"pitch", "loudness", "speech rate"} if audio == "--audio" else set())
    assert load_model(models[1]).parameters.measured.sum() == 9

    printed = research("evaluate", "--data", unseen, *models, "--protocol", "clip", "--json")
    accuracy = [result["scores"]["accuracy"]["value"] for result in json.loads(printed)["results"]]
    assert min(accuracy[::2]) > 0.55 and max(accuracy[1::2]) < 0.4  # chance is 0.25
    shutil.rmtree(tmp_path / "ami")
