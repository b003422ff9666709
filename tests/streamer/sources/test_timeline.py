import shutil

import numpy as np
import pytest

from srr.errors import InputError, SettingsError
from tests.support.recordings import opened


def rttm(path, *segments):
    lines = (f"SPEAKER {m} 1 {a} {b - a} <NA> <NA> {who} <NA> <NA>\n" for m, who, a, b in segments)
    path.write_text("".join(lines))
    return path


def test_speakers_keep_their_labels_and_the_last_speech_ends_it(tmp_path):
    path = rttm(tmp_path / "a.RTTM", ("m", "spk10", 61, 70.5), ("m", "spk2", 1, 3))
    with opened(path) as source:
        speech = np.concatenate([frames.speech for frames in source.timeline.frames()])
    assert [person.id for person in source.speakers] == ["spk2", "spk10"]
    assert (source.title, source.duration, source.audible) == ("m", 70.5, False)
    assert (len(speech), *speech.sum(axis=0)) == (7050, 200, 950)


def test_one_of_several_meetings_has_to_be_chosen(tmp_path):
    path = rttm(tmp_path / "a.rttm", *[(m, m + x, 0, 1) for m in ("mon", "tue") for x in "ab"])
    with pytest.raises(InputError, match=r"2 meetings: it has mon, tue.*a\.rttm#mon.*--each"):
        opened(path)
    with pytest.raises(InputError, match="no meeting called 'wed'"):
        opened(f"{path}#wed")
    with opened(f"{path}#TUE") as source:
        assert [person.id for person in source.speakers] == ["tuea", "tueb"]


def test_timelines_that_cannot_be_used_are_refused(tmp_path):
    alone = rttm(tmp_path / "alone.rttm", ("m", "a", 0, 1))
    crowd = rttm(tmp_path / "crowd.rttm", *[("m", f"s{n}", n, n + 1) for n in range(17)])
    with pytest.raises(InputError, match=r"alone\.rttm has only one voice"):
        opened(alone)
    with pytest.raises(InputError, match="--each"):
        opened(alone, crowd)
    with pytest.raises(InputError, match=r"\*\.rttm.*--each"):
        opened(tmp_path)
    with pytest.raises(SettingsError, match="Remove the channels and offsets"):
        opened(crowd, offsets="1,2")


def test_an_ami_timeline_gets_what_the_corpus_around_it_knows(data, tmp_path):
    path = data / "ami/forced_aligned/ES2002d.rttm"
    with opened(path) as source:
        assert [person.formal_role for person in source.speakers] == ["ID", "PM", "ME", "UI"]
        assert {x.participant for x in source.reference} == {p.id for p in source.speakers}
    with opened(shutil.copy(path, tmp_path / "copy.rttm")) as source:
        assert (source.corpus_id, source.reference) == ("ES2002d", ())


def test_an_excerpt_of_an_ami_meeting_gets_no_labels_since_its_times_differ(data, tmp_path):
    (tmp_path / "srr-cache").mkdir()
    (tmp_path / "srr-cache/ami").symlink_to(data / "ami")
    path = rttm(tmp_path / "ES2002d_60-120.rttm", *[("ES2002d", x, 0, 1) for x in "AB"])
    with opened(path) as source:
        assert [person.formal_role for person in source.speakers] == ["ID", "PM"]
        assert (source.corpus_id, source.reference) == ("ES2002d", ())
