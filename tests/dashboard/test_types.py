from tests.support import js_types


def test_the_pages_types_are_those_of_the_servers_messages():
    written = js_types.PATH.read_text(encoding="utf-8")
    assert written == js_types.source(), "run `python -m tests.support.js_types`"
