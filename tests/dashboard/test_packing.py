from hypothesis import given
from hypothesis import strategies as st

from dashboard.report import render, title_of
from tests.support.outputs import unpacked

MARKUP = st.sampled_from(["</script>", "</title>", "<!--", "<script>", "\u2028", '"'])
TEXT = st.lists(st.text(max_size=20) | MARKUP, max_size=4).map("".join)


@given(TEXT, st.lists(TEXT, max_size=5))
def test_any_text_comes_back_whole_and_adds_no_markup(title, texts):
    document = "".join(render("report", title, [texts]))
    assert unpacked(document) == [texts]
    assert document.count("<") == "".join(render("report", "", [[]])).count("<")


def test_a_document_is_known_by_its_title():
    assert title_of(next(render("report", "<Zoë> & co", [])).encode()) == "<Zoë> & co"
    assert title_of(b"<!doctype html>\n<title>My site</title>\n") is None


def test_a_long_meeting_is_written_as_it_is_read():
    events = (hash((i, i)) for i in range(50_000))
    pieces = render("report", "", [events])
    opening = [next(pieces) for _ in range(5)]
    assert next(events, None) is not None
    assert len(unpacked("".join([*opening, *pieces]))[0]) == 50_000 - 1
