"""Each form of the real minute gives the speech and roles of the clean file."""

import numpy as np
import pytest
import soundfile

from srr.analysis.analyser import Analyser
from srr.events import Notice, Roles, Turn
from tests.support.recordings import opened, save, save_tracks, zipped


def analysed(path, ids="ABCD", **options):
    """Who speaks in each 10 ms, and each update's probabilities."""
    with opened(path, **options) as source:
        analyser = Analyser(source.speakers)
        blocks = (block for block in source.blocks(10) if not isinstance(block, Notice))
        events = [event for block in blocks for event in analyser.feed(block)] + analyser.finish()
    speech = np.zeros((6000, len(ids)), bool)
    for turn in (event for event in events if isinstance(event, Turn)):
        speech[round(turn.start * 100) : round(turn.end * 100), ids.index(turn.participant)] = True
    updates = [event for event in events if isinstance(event, Roles)]
    p = [[list(x.p.values()) for x in update.people if x.participant in ids] for update in updates]
    return speech, np.array(p)


@pytest.fixture(scope="module")
def said(real_minute):
    return soundfile.read(real_minute, dtype="float32")[0]


@pytest.fixture(scope="module")
def clean(real_minute):
    return analysed(real_minute)


def assert_same(result, clean, lossy):
    (speech, p), (clean_speech, clean_p) = result, clean
    error, slack = (0.06, 0.15) if lossy else (0.02, 0.05)
    assert (speech != clean_speech).sum() / clean_speech.sum() <= error
    np.testing.assert_allclose(p, clean_p, atol=slack)
    second, best = np.sort(clean_p)[..., -2:].transpose(2, 0, 1)
    assert (p.argmax(-1) == clean_p.argmax(-1))[best - second > slack].all()


@pytest.mark.parametrize(
    ("name", "rate", "gain", "options", "lossy"),
    [
        ("a.wav", 16000, 1, {}, False),
        ("a.wav", 44100, 1, {"subtype": "PCM_24"}, False),
        ("a.wav", 96000, 1, {"subtype": "PCM_32", "format": "RF64"}, False),
        ("quiet.wav", 48000, 0.01, {"subtype": "FLOAT"}, True),
        ("quiet.wav", 16000, 0.1, {}, True),
        ("a.wav", 8000, 1, {}, True),
        ("a.flac", 22050, 1, {}, False),
        ("a.opus", 48000, 1, {}, True),
        ("a.m4a", 32000, 1, {}, True),
    ],
)
def test_one_file(tmp_path, said, clean, name, rate, gain, options, lossy):
    assert_same(analysed(save(tmp_path / name, said * gain, rate, **options)), clean, lossy)


def test_unused_channels(tmp_path, said, clean):
    path = save(tmp_path / "a.wav", np.insert(said, [1, 4, 4], 0, axis=1))
    assert_same(analysed(path, ids="ACDE"), clean, lossy=False)


def test_a_videos_tracks_with_an_unnamed_mix(tmp_path, said, clean):
    path = save_tracks(tmp_path / "a.mp4", [said.mean(axis=1), *said.T], 32000, video=True)
    assert_same(analysed(path), clean, lossy=True)


def test_a_zip_of_mixed_formats_with_a_mix_down(tmp_path, said, clean):
    save(tmp_path / "a/1-ana.mp3", said[:, [0, 0]], 44100)
    save(tmp_path / "a/2-ben.m4a", said[:, 1], 32000)
    save(tmp_path / "a/3-cy.flac", said[:, 2], 48000)
    save(tmp_path / "a/10-di.opus", said[:, 3], 48000)
    save(tmp_path / "a/monday.mp3", said.sum(axis=1), 32000)
    assert_same(analysed(zipped(tmp_path / "a", tmp_path / "a.zip")), clean, lossy=True)


def test_files_that_start_early_and_are_given_offsets(tmp_path, said, clean):
    for n, voice in enumerate(said.T):
        save(tmp_path / f"{n}.wav", np.concatenate([voice[: n * 8000], voice]))
    assert_same(analysed(tmp_path, offsets="0,-0.5,-1,-1.5"), clean, lossy=False)
