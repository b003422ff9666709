import shutil

import numpy as np
import pytest
import soundfile

from srr.corpus.coverage import with_heard_labels
from srr.errors import InputError
from srr.frames import Frames
from srr.training.recipes import RECIPES, train
from streamer.research.dataset import Dataset
from tests.support.labelled import Acted


def found(folder, **options):
    return {meeting.id: meeting for meeting in Dataset([folder], **options).meetings("sapru")}


def test_labels_and_timelines_of_many_meetings_may_each_share_a_file(tmp_path):
    acted = [Acted(f"week{seed}", seed, minutes=2) for seed in range(2)]
    for meeting in acted:
        meeting.save(tmp_path / ".parts")
    (tmp_path / "timing").mkdir()
    for suffix, whole in ((".csv", "Labels.CSV"), (".rttm", "timing/all.rttm")):
        parts = sorted((tmp_path / ".parts").glob(f"*{suffix}"))
        (tmp_path / whole).write_text("".join(part.read_text() for part in parts))
    meetings = found(tmp_path)
    for meeting in acted:
        assert meetings[meeting.id].labels == meeting.labels
        speech = Frames.join(list(meetings[meeting.id].frames())).speech
        assert (speech[:6000] == next(meeting.labelled().frames()).speech).mean() > 0.99


@pytest.mark.parametrize("tracks", [False, True], ids=["one file", "a folder of tracks"])
def test_audio_is_preferred_and_people_are_found_by_name_or_letter(tmp_path, tracks):
    acted, names = Acted("retro", 0, minutes=1, by_voice=True), ["Ann", "Bo", "Cy", "Di"]
    samples = acted.samples()
    if tracks:
        acted.save(tmp_path, name=lambda letter: names["ABCD".index(letter)].upper())
        (tmp_path / "retro").mkdir()
        for name, track in zip(names, samples.T, strict=True):
            soundfile.write(tmp_path / "retro" / f"{name}.wav", track, 16000)
    else:
        acted.save(tmp_path, name=str.lower)
        soundfile.write(tmp_path / "retro.wav", samples, 16000)
    meeting = found(tmp_path)["retro"]
    assert meeting.has_audio and meeting.labels == acted.labels
    frames = Frames.join(list(meeting.frames()))
    assert (frames.speech == next(acted.labelled().frames()).speech).mean() > 0.9
    assert (frames.f0 > 50).any(axis=0).all()
    assert not found(tmp_path, audio=False)["retro"].has_audio


@pytest.mark.parametrize("channels", [[0], [0, 0], [0, 1]], ids=["mono", "twice mono", "stereo"])
def test_a_recording_from_one_microphone_gives_way_to_its_rttm(tmp_path, channels):
    acted = Acted("retro", 0, minutes=2)
    acted.save(tmp_path)
    soundfile.write(tmp_path / "retro.wav", acted.samples()[:, channels], 16000)
    meeting = found(tmp_path)["retro"]
    assert not meeting.has_audio and meeting.labels == acted.labels
    (tmp_path / "retro.rttm").unlink()
    with pytest.raises(InputError, match=r"retro\.wav.* from a diariser"):
        found(tmp_path)


def test_stray_files_are_passed_over_but_a_damaged_recording_is_not(tmp_path):
    Acted("retro", 0, minutes=2).save(tmp_path)
    (tmp_path / "retro").mkdir()
    for name in ("retro.pfsx", "retro.docx", "retro/slides.pdf"):
        (tmp_path / name).write_text("notes")
    assert not found(tmp_path)["retro"].has_audio
    (tmp_path / "retro.flac").write_text("notes")
    with pytest.raises(InputError, match=r"retro\.flac"):
        found(tmp_path)


def test_labels_end_where_the_audio_does(tmp_path):
    (acted := Acted("retro", 0, minutes=1)).save(tmp_path)
    samples = acted.samples()
    soundfile.write(tmp_path / "retro.wav", samples[: 55 * 16000], 16000)
    assert {label.end for label in with_heard_labels(found(tmp_path)["retro"]).labels} == {
        20,
        40,
        55,
    }
    soundfile.write(tmp_path / "retro.wav", samples[: 35 * 16000], 16000)
    with pytest.raises(InputError, match="clip at 40 s, and its audio ends at 35 s"):
        train(RECIPES["dbn1"], list(found(tmp_path).values()), name="m")


def test_someone_who_was_not_heard_loses_that_label(tmp_path):
    acted = Acted("retro", 0, minutes=1)
    acted.save(tmp_path)
    samples = acted.samples()
    samples[45 * 16000 :, 3] = np.nan
    soundfile.write(tmp_path / "retro.wav", samples, 16000, "FLOAT")
    assert with_heard_labels(found(tmp_path)["retro"]).labels == acted.labels[:-1]


def test_amis_files_work_as_a_users_own(data, tmp_path):
    shutil.copy(data / "ami/SocialRoleAnnotation/scenario/ES2002d.csv", tmp_path)
    shutil.copy(data / "ami/forced_aligned/ES2002d.rttm", tmp_path)
    labels = found(tmp_path)["ES2002d"].labels
    assert {label.participant for label in labels} == {f"ES2002d.{letter}" for letter in "ABCD"}


@pytest.mark.parametrize(
    ("name", "row", "cause"),
    [
        ("retro.csv", "retro,c,70,90,Eve,Neutral", r"retro\.csv: Nobody here is called 'Eve'"),
        ("retro.csv", "retro,c,9000,9020,A,Neutral", "times are in seconds"),
        ("retro.csv", "retr0,c,0,20,A,Neutral", r"Put retr0\.rttm"),
        ("retro copy.csv", "retro,c,0,20,A,Neutral", "labels for retro twice"),
    ],
)
def test_labels_that_fit_no_recording_are_named(tmp_path, name, row, cause):
    Acted("retro", 0, minutes=2).save(tmp_path)
    with (tmp_path / name).open("a") as file:
        file.write(row)
    with pytest.raises(InputError, match=cause):
        found(tmp_path)
