import errno
import fcntl
from pathlib import Path
from tempfile import mkdtemp

import pytest
import soundfile

from srr.errors import InputError
from srr.events import Notice
from srr.roles.files import save_model
from srr.training.recipes import RECIPES, train
from streamer.meeting.batch import analyse
from streamer.record.reading import read_record
from streamer.research.dataset import Dataset
from streamer.settings import Settings, load_settings
from streamer.sources.opening import open_source
from tests.support.labelled import Acted
from tests.support.meetings import Scripted, stretch


@pytest.fixture
def tracks(tmp_path):
    paths = [str(tmp_path / f"{name}.wav") for name in "abcd"]
    for path, column in zip(paths, stretch(0, 10).T, strict=True):
        soundfile.write(path, column, 16_000, "FLOAT")
    return paths


def notices(path, code, **options):
    settings = load_settings(**options)
    folder = analyse(open_source([str(path)], settings), settings, Path(mkdtemp(dir=path.parent)))
    events = read_record(folder).events()
    return [event.message for event in events if isinstance(event, Notice) and event.code == code]


@pytest.mark.parametrize("suffix", [".rttm", ".wav"])
def test_a_model_knows_its_own_meetings_by_what_they_hold(tmp_path, suffix):
    for seed, folder in enumerate([tmp_path / "team", tmp_path / "others"]):
        (acted := Acted("meeting", seed, minutes=2)).save(folder)
        if suffix == ".wav":
            soundfile.write(folder / "meeting.wav", acted.samples(), 16_000)
    model = str(tmp_path / "team.npz")
    meetings = Dataset([tmp_path / "team"]).meetings("sapru")
    save_model(train(RECIPES["dbn1"], meetings, name="team"), model)
    renamed = (tmp_path / f"team/meeting{suffix}").rename(tmp_path / f"copy{suffix}")
    (message,) = notices(renamed, "trained_on", model=model)
    assert "trained on meeting, so" in message
    assert notices(tmp_path / f"others/meeting{suffix}", "trained_on", model=model) == []


def test_a_mistyped_formal_role_is_told_of(tmp_path):
    Acted("m", 0).save(tmp_path)
    given = {"model": "dbn3", "formal_roles": "PN,ID,,ME"}
    (message,) = notices(tmp_path / "m.rttm", "formal_roles", **given)
    assert "'PN'" in message


def test_the_report_plays_nobody_who_is_left_out(tracks, tmp_path):
    soundfile.write(tmp_path / "all.wav", stretch(0, 10), 16_000)
    settings = Settings(exclude=["A"])
    for number, files in enumerate([tracks, [f"{tmp_path}/all.wav"]]):
        folder = analyse(open_source(files, settings), settings, tmp_path / str(number))
        assert not read_record(folder).header.audio  # a neighbour's file holds their voice too


@pytest.mark.parametrize("repeatable", [True, False])
def test_a_stopped_analysis_is_kept_only_if_it_cannot_be_run_again(tmp_path, repeatable):
    source = Scripted([stretch(0, 25), KeyboardInterrupt()], mode="replay")
    source.repeatable = repeatable
    with pytest.raises(KeyboardInterrupt):
        analyse(source, Settings(keep_audio=True), tmp_path / "m")
    assert (tmp_path / "m/audio.wav").exists() != repeatable
    assert (tmp_path / "m/events.jsonl").exists() != repeatable


def test_a_file_system_with_no_locks_will_do(tmp_path, monkeypatch):
    def no_locks(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", no_locks)
    folder = analyse(Scripted([stretch(0, 1)], mode="replay"), Settings(), tmp_path / "m")
    assert (folder / "report.html").exists()


def test_a_control_character_in_a_speakers_label_is_refused(tmp_path):
    line = "SPEAKER m 1 0 1 <NA> <NA> {} <NA> <NA>\n"
    (tmp_path / "m.rttm").write_text(line.format("a") + line.format("b\x01"))
    with pytest.raises(InputError, match="control character"):
        open_source([str(tmp_path / "m.rttm")], Settings())
