import gzip
import json
import re
from base64 import b64decode
from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

import dashboard
from dashboard.report import render_report
from srr.events import RECORD_FORMAT, Header, Notice, Participant, Track
from srr.settings import AnalysisSettings

MARKUP = st.sampled_from(["</script>", "</title>", "<!--", "<script>", "\u2028", '"'])
TEXT = st.lists(st.text(max_size=20) | MARKUP, max_size=4).map("".join)


def report(title="", name="", events=(), audio=()):
    header = Header(
        t=0,
        format=RECORD_FORMAT,
        meeting="one",
        title=title,
        started=datetime.now(UTC),
        mode="replay",
        participants=[Participant("A", "a name that was changed")],
        settings=AnalysisSettings(),
        model=None,
        audio=[Track("/home/someone/meeting.flac")],
    )
    return render_report(header, [Participant("A", name)], events, audio)


def unpacked(document):
    (packed,) = re.findall(r'<script type="application/gzip">([^<]*)</script>', document)
    return [*map(json.loads, gzip.decompress(b64decode(packed, validate=True)).splitlines())]


def notice(message):
    return Notice(t=1, code="source", level="info", message=message, participants=[])


@given(TEXT, TEXT, st.lists(TEXT, max_size=5))
def test_any_text_comes_back_whole_and_adds_no_markup(title, name, messages):
    document = "".join(report(title, name, map(notice, messages)))
    header, *notices = unpacked(document)
    assert (header["title"], header["participants"][0]["name"]) == (title, name)
    assert [each["message"] for each in notices] == messages
    assert document.count("<") == "".join(report()).count("<")


def test_only_the_audio_given_is_named():
    (header,) = unpacked("".join(report(audio=[Track("mix.wav", 2.0)])))
    assert header["audio"] == [{"path": "mix.wav", "start": 2.0}]


def test_a_long_meeting_is_written_as_it_is_read():
    events = (notice(str(hash((i, i)))) for i in range(50_000))
    pieces = report(events=events)
    opening = [next(pieces) for _ in range(5)]
    assert next(events, None) is not None
    assert len(unpacked("".join([*opening, *pieces]))) == 50_000  # with the header, less that one


def test_the_page_links_exactly_the_styles_that_reports_do_not_keep_to_themselves():
    files = dashboard.files()
    linked = {f"/{path}" for path in re.findall(r'href="(.+\.css)"', files["/"][0].decode())}
    assert linked == {path for path in files if path.endswith(".css")} - {"/style/report.css"}
