from hypothesis import given
from hypothesis import strategies as st

from srr.corpus.ami import Corpus
from srr.corpus.meeting import LabelledMeeting
from srr.training.folds import leaks, leave_one_out, speaker_folds, transfer_folds

CASTS = st.lists(st.sets(st.integers(0, 30), min_size=2, max_size=3), min_size=1, max_size=12)


def meetings_of(groups, prefix="m"):
    return [
        LabelledMeeting(f"{prefix}{n}", "scenario", [], [str(s) for s in group], [], list)
        for n, group in enumerate(groups)
    ]


def speakers(ids, meetings):
    return {speaker for meeting in meetings if meeting.id in ids for speaker in meeting.speakers}


@given(CASTS, st.integers(2, 6))
def test_each_meeting_is_tested_once_by_a_fold_that_never_met_its_speakers(groups, count):
    meetings = meetings_of(groups)
    folds, ids = speaker_folds(meetings, count), sorted(meeting.id for meeting in meetings)
    assert len(folds) <= count and sorted(id for fold in folds for id in fold.test) == ids
    for train, test in folds:
        assert test and sorted(train + test) == ids
        assert not speakers(train, meetings) & speakers(test, meetings)


@given(CASTS, CASTS)
def test_transfer_drops_just_the_meetings_that_share_a_speaker(first, second):
    source, target = meetings_of(first), meetings_of(second, "t")
    folds = transfer_folds(source, target)
    assert sorted(id for fold in folds for id in fold.test) == sorted(m.id for m in target)
    for train, test in folds:
        tested = speakers(test, target)
        assert list(train) == [m.id for m in source if tested.isdisjoint(m.speakers)]


def test_the_papers_five_folds_leak_and_four_do_not(data):
    meetings = Corpus(data / "ami").labelled("2011")
    assert leaks(leave_one_out(meetings), meetings) == ["ES2008b", "ES2008d"]
    clean = speaker_folds(meetings, 5)
    assert len(clean) == 4 and not leaks(clean, meetings)
