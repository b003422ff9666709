import numpy as np
import pytest

from srr.corpus.ami import Corpus
from srr.corpus.syllables import count_syllables
from srr.errors import InputError
from srr.events import Label
from srr.frames import Frames
from tests.support.labelled import Acted, write_corpus


@pytest.fixture(scope="module")
def corpus(data):
    return Corpus(data / "ami")


def test_people_come_with_their_channels_and_formal_roles(corpus):
    assert [p.formal_role for p in corpus.meeting("is1000A").people] == ["ME", "PM", "UI", "ID"]
    assert [path.name[-5] for path in corpus.headsets("EN2003a")] == ["0", "1", "3"]
    assert len(corpus.meeting("EN2001a").people) == 5


def test_labels_are_sorted_and_keep_attacker(corpus):
    labels = corpus.labels("ES2002d")
    assert Label("B", 179, 212, "gatekeeper") in labels
    assert [label.start for label in labels] == sorted(label.start for label in labels)
    assert any(x.role == "attacker" for meeting in corpus.labelled() for x in meeting.labels)
    assert {label.participant for label in corpus.labels("EN2003a")} == {"A", "B"}


def test_the_papers_labels_end_with_their_meetings(corpus):
    ends = {m.id: max(label.end for label in m.labels) for m in corpus.labelled("2011")}
    assert ends == {
        "ES2002d": 2701,
        "ES2008b": 2101,
        "ES2008d": 2641,
        "ES2009d": 2128,
        "IS1003d": 2093,
    }


@pytest.mark.parametrize("id", ["ES2002d", "IB4005"], ids=["aligned", "from words alone"])
def test_everyone_speaks_at_a_human_rate(corpus, id):
    frames = Frames.join(list(corpus.frames(id)))
    seconds = frames.speech.sum(axis=0) / 100
    rate = np.where(frames.speech, frames.syllables, 0).sum(axis=0) / seconds
    assert (seconds > 60).all() and (rate > 3).all() and (rate < 6).all()


def test_syllables_follow_spelling():
    counts = {
        1: "the make named names don't there's yeah mm",
        2: "table wanted prices something doesn't going remote okay mm-hmm T_V_ useful",
        3: "idea video completely L_C_D_",
    }
    for count, words in counts.items():
        assert {word: count_syllables(word) for word in words.split()} == dict.fromkeys(
            words.split(), count
        )


def test_what_is_missing_or_damaged_is_named(tmp_path):
    with pytest.raises(InputError, match="does not hold the AMI annotations"):
        Corpus(tmp_path).labelled()
    corpus = Corpus(write_corpus(tmp_path, [Acted("XY1", 0, minutes=1)]))
    assert np.isnan(next(corpus.frames("XY1")).syllables).all()  # it has no words
    with pytest.raises(InputError, match="no meeting called 'XY2'"):
        corpus.timeline("XY2")
    next(tmp_path.rglob("*.rttm")).unlink()
    with pytest.raises(InputError, match="no timing for XY1"):
        corpus.timeline("XY1")
    corpus.index.write_text(corpus.index.read_text()[:-20])
    with pytest.raises(InputError, match=r"meetings\.xml is damaged"):
        Corpus(tmp_path).labelled()
