"""The even mix of a recording that is read again, and the way that a report is told to play."""

import io
import json
import shutil

import numpy as np
import pytest
import soundfile

from srr.corpus.rttm import read_rttm
from streamer.outputs.sound import clip
from tests.support.outputs import analyse, refused, srr
from tests.support.recordings import RATE, zipped


@pytest.fixture(scope="module")
def samples(real_minute):
    return soundfile.read(real_minute, 30 * RATE, dtype="float32")[0]


def tracks(folder, samples, **options):
    folder.mkdir(parents=True)
    for i, name in enumerate(["Ana", "Ben", "Cy", "Di"]):
        soundfile.write(folder / f"{name}.wav", samples[:, i], RATE, **options)
    return folder


def links(folder):
    return json.loads((folder / "report-audio.js").read_text().partition("=")[2].strip("; \n"))


def test_a_zip_is_played_only_from_a_mix_that_was_asked_for(samples, tmp_path):
    folder = analyse(tmp_path / "m", zipped(tracks(tmp_path / "t", samples), tmp_path / "t.zip"))
    assert links(folder)["way"] == "none" and "--keep-audio" in links(folder)["why"]
    assert not list(folder.glob("*.wav"))
    served = soundfile.read(io.BytesIO(clip(folder, 10, 12)))[0]
    srr("report", folder, "--keep-audio")
    kept = soundfile.read(folder / "mix.wav")[0]
    np.testing.assert_allclose(kept, samples.sum(axis=1), atol=1e-4)
    assert (served == kept[10 * RATE : 12 * RATE]).all()
    assert (soundfile.read(io.BytesIO(clip(folder, 10, 12)))[0] == served).all()
    assert [track["url"] for track in links(folder)["tracks"]] == ["mix.wav"]


def test_adpcm_is_known_not_to_play(samples, tmp_path):
    folder = analyse(tmp_path / "m", tracks(tmp_path / "t", samples, subtype="MS_ADPCM"))
    assert links(folder)["way"] == "none" and "cannot decode" in links(folder)["why"]


def test_a_left_out_voice_is_not_played_through_a_neighbours_file(real_minute, samples, tmp_path):
    folder = analyse(tmp_path / "m", tracks(tmp_path / "t", samples), exclude="Ana")
    assert (links(folder)["way"], links(folder)["tracks"]) == ("none", [])
    served = soundfile.read(io.BytesIO(clip(folder, 0, 30)))[0]
    srr("report", folder, "--keep-audio")
    [reference] = read_rttm(real_minute.with_suffix(".rttm")).values()
    speech = np.concatenate([x.speech for x in reference.frames()])[:3000].repeat(160, axis=0)
    ana, others = speech[:, 0], speech[:, 1:].any(axis=1)
    leaked = samples[:, 1:].sum(axis=1)
    for mix in (served, soundfile.read(folder / "mix.wav")[0]):
        assert (mix[ana & ~others] == 0).mean() > 0.8
        assert mix[others].std() == pytest.approx(leaked[others].std(), rel=0.05)


def test_links_hold_when_the_project_moves_and_when_the_meeting_moves_alone(samples, tmp_path):
    analyse(tmp_path / "project/m", tracks(tmp_path / "project/tracks", samples))
    alone = shutil.copytree(tmp_path / "project/m", tmp_path / "elsewhere/m")
    tracks(tmp_path / "elsewhere/tracks", samples[:RATE])  # another meeting's, under the same names
    srr("report", alone)
    assert links(alone)["tracks"][0]["url"] == "../../project/tracks/Ana.wav"

    moved = (tmp_path / "project").rename(tmp_path / "moved") / "m"
    srr("report", moved)
    assert (links(moved)["way"], links(moved)["tracks"][0]["url"]) == ("links", "../tracks/Ana.wav")
    assert "gone or has changed" in refused("report", alone, "--keep-audio")
