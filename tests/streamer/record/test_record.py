import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srr.errors import InputError
from srr.events import Notice
from streamer.meeting.commands import Rename
from streamer.meeting.hosting import obey
from streamer.meeting.opening import new_meeting
from streamer.record import journal as journal_module
from streamer.record.journal import Journal
from streamer.record.reading import read_record
from streamer.server.history import Cursor
from streamer.settings import Settings
from tests.support.meetings import Scripted, stretch


@pytest.fixture(scope="module")
def content(tmp_path_factory):
    folder = tmp_path_factory.mktemp("record")
    with new_meeting(Scripted(), Settings(hop=5), folder) as meeting:
        meeting.take(stretch(0, 11))
        obey(meeting, Rename("B", "Zoë"))
        meeting.finish()
    return (folder / "events.jsonl").read_bytes()


def read(folder, content):
    (folder / "events.jsonl").write_bytes(content)
    record = read_record(folder)
    return record.participants, list(record.written())


def test_a_record_cut_anywhere_gives_its_whole_lines(content, tmp_path):
    _, whole = read(tmp_path, content)
    for length in range(content.index(b"\n") + 1, len(content), 37):
        _, events = read(tmp_path, content[:length])
        assert events == whole[: content[: length + 1].count(b"\n") - 1]


def test_the_last_names_stand(content, tmp_path):
    assert [person.name for person in read(tmp_path, content)[0]] == ["A", "Zoë", "C", "D"]


def test_a_record_saved_by_an_editor_reads_the_same(content, tmp_path):
    saved = b"\xef\xbb\xbf\r\n" + content.replace(b"\n", b"\r\n\r\n").rstrip()
    assert read(tmp_path, saved) == read(tmp_path, content)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda c: b"", "header"),
        (lambda c: c.partition(b"\n")[2], "header"),
        (lambda c: c.replace(b'"format":1', b'"format":2'), "format 2"),
        (lambda c: c.replace(b"\n", b"\nnonsense\n", 1), "line 2"),
        (lambda c: c.replace(b'"participant":"A"', b'"participant":"Z"'), "has not joined"),
        (lambda c: c + b"[" * 2**21, "as long as"),
        (lambda c: c + b'{"x":' + b"[" * 100_000 + b"\n", "not one of"),
        (lambda c: c + c, "second header"),
        (lambda c: c.replace(b'"t":0.0', b'"t":null'), "got `null`"),
    ],
)
def test_a_damaged_record_is_named(content, tmp_path, spoil, cause):
    with pytest.raises(InputError, match=f"events.jsonl.*{cause}"):
        read(tmp_path, spoil(content))


@given(st.data())
def test_damage_is_never_a_crash(content, data):
    at = data.draw(st.integers(0, len(content)))
    spoilt = content[:at] + data.draw(st.binary(max_size=8)) + content[at + 3 :]
    with tempfile.TemporaryDirectory() as folder:
        try:
            _, events = read(Path(folder), spoilt)
        except InputError as error:
            assert "events.jsonl" in str(error)
        else:
            assert len(events) <= content.count(b"\n")


@given(
    sizes=st.lists(st.sampled_from([1, 300, 5000, 70_000]), min_size=1, max_size=30),
    since=st.none() | st.integers(-1, 35),
    room=st.integers(0, 200_000),
)
def test_a_cursor_gives_every_event_once_from_disk_or_memory(sizes, since, room):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(journal_module, "TAIL", 8000)
        journal = Journal.create(Path(folder))
        for size in [1, *sizes]:  # the first stands in for the header
            notice = Notice(t=0, code="source", level="info", message="x" * size, participants=[])
            journal.append([notice])
        journal.close()
        cursor = Cursor(journal, ["notice"], since)
        lines = cursor.history(room)
        used = sum(len(line) + 1 for line in lines)
        assert used <= room
        while cursor.behind:
            lines += cursor.advance()
    seqs = [json.loads(line)["seq"] for line in lines]
    first = len(sizes) + 1 - len(seqs) if since is None else max(since, 0) + 1
    assert seqs == list(range(first, len(sizes) + 1))
    if since is None and first > 1:
        assert used + sizes[first - 2] + 120 > room
