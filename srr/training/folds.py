"""Cross-validation folds that keep each speaker on one side."""

from collections.abc import Sequence
from typing import NamedTuple

from srr.corpus.ami import series
from srr.corpus.meeting import LabelledMeeting

Meetings = Sequence[LabelledMeeting]


class Fold(NamedTuple):
    """The ids of the meetings to train on, and of those to test on."""

    train: tuple[str, ...]
    test: tuple[str, ...]


def speaker_groups(meetings: Meetings) -> list[list[str]]:
    """The smallest groups of meetings such that nobody speaks in two of them, largest first."""
    groups: list[tuple[set[str], list[str]]] = []
    for meeting in meetings:
        speakers, ids = set(meeting.speakers), [meeting.id]
        for group in [group for group in groups if group[0] & speakers]:
            groups.remove(group)
            speakers, ids = speakers | group[0], ids + group[1]
        groups.append((speakers, ids))
    return sorted((sorted(ids) for _, ids in groups), key=lambda ids: (-len(ids), ids))


def speaker_folds(meetings: Meetings, count: int) -> list[Fold]:
    """At most `count` folds of like size, with no speaker on both sides of one."""
    groups = speaker_groups(meetings)
    tests: list[list[str]] = [[] for _ in groups[:count]]
    for group in groups:
        min(tests, key=len).extend(group)
    return [_against_the_rest(meetings, test) for test in tests]


def leave_one_out(meetings: Meetings) -> list[Fold]:
    """The 2011 paper's folds, which leak wherever two meetings share a speaker."""
    return [_against_the_rest(meetings, [meeting.id]) for meeting in meetings]


def transfer_folds(source: Meetings, target: Meetings) -> list[Fold]:
    """Test on `target`, after training on the `source` meetings that share no speaker with it."""
    speakers = {meeting.id: meeting.speakers for meeting in target}
    tests: dict[tuple[str, ...], list[str]] = {}
    for group in speaker_groups(target):
        present = {speaker for id in group for speaker in speakers[id]}
        train = tuple(meeting.id for meeting in source if present.isdisjoint(meeting.speakers))
        tests.setdefault(train, []).extend(group)
    return [Fold(train, tuple(sorted(test))) for train, test in tests.items()]


def with_corpus(fold: Fold, meetings: Meetings) -> Fold:
    """Add AMI's meetings to a fold of a user's own, except those of a series that it tests."""
    tested = set(filter(None, map(series, fold.test)))
    corpus = [m.id for m in meetings if m.kind != "own" and series(m.id) not in tested]
    return Fold((*corpus, *fold.train), fold.test)


def leaks(folds: Sequence[Fold], meetings: Meetings) -> list[str]:
    """The tested meetings with a speaker whom their fold also trains on."""
    speakers = {meeting.id: set(meeting.speakers) for meeting in meetings}
    return [
        test
        for fold in folds
        for test in fold.test
        if any(speakers[test] & speakers[train] for train in fold.train)
    ]


def _against_the_rest(meetings: Meetings, test: list[str]) -> Fold:
    return Fold(tuple(m.id for m in meetings if m.id not in test), tuple(sorted(test)))
