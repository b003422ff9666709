"""A smoke test of the page and the report in Firefox."""

from tests.dashboard.stage import speaking, staged
from tests.support.firefox import firefox
from tests.support.serving import wait_for

PAINTED = """(({ width, height } = document.querySelector("canvas")) => width &&
  document.querySelector("canvas").getContext("2d").getImageData(0, 0, width, height)
    .data.some(Boolean))()"""


def test_a_meeting_is_watched_and_ended_and_its_report_read(tmp_path):
    talk = speaking([("A", 0, 45), ("B", 45, 60)], ["Ana", "Ben"])
    with staged(tmp_path, talk) as room, firefox(tmp_path / "profile") as tab:
        tab.goto(room.url)
        assert tab.texts(".card .name") == ["Ana", "Ben"]
        room.play(61)
        wait_for(lambda: tab.texts(".shares > :last-child b") == ["75%", "25%"], "the shares")
        assert len(tab.texts(".card .glyph")) == 2
        wait_for(lambda: tab.evaluate(PAINTED), "the page's timeline")
        tab.evaluate(
            """document.querySelector('[aria-label="End the meeting?"] .primary').click()"""
        )
        assert tab.texts(".banner a") == ["Open the report"]
        assert tab.errors == []

        tab.goto((room.folder / "report.html").as_uri())
        assert tab.texts(".talk .share b") == ["75%", "25%"]
        wait_for(lambda: tab.evaluate(PAINTED), "the report's timeline")
        assert tab.errors == []
