"""Names stay whole and distinct, and do not reorder the sentence that they are in."""

from playwright.sync_api import expect

from tests.dashboard.reports import offline
from tests.dashboard.stage import end_meeting, speaking, staged
from tests.support.browser import LAPTOP, PHONE, overflow, spilling, visit
from tests.support.discussion import discussion

CHRISTOPHERS = ["Christopher Anderson", "Christopher Henderson"]
LEFT_EDGES = """(element, words) => words.map((word) => {
  const range = new Range();
  const start = element.textContent.indexOf(word);
  range.setStart(element.firstChild, start);
  range.setEnd(element.firstChild, start + word.length);
  return range.getBoundingClientRect().left;
})"""


def test_long_names_are_never_cut_on_the_page_or_on_paper(browser, tmp_path):
    names = [*CHRISTOPHERS, "Wolfeschlegelsteinhausenbergerdorff", "Di"]
    with (
        staged(tmp_path, speaking(discussion(4, 60), names)) as room,
        visit(browser, room.url) as page,
    ):
        room.play(61)
        for size in (PHONE, LAPTOP):
            page.set_viewport_size(size)
            for part in (".cards", ".lane-names", ".balance", ".map-picture"):
                expect(page.locator(f"{part} .name")).to_have_text(names)
            assert spilling(page, ".name") == []
            assert overflow(page) <= 0
        end_meeting(page)
    with offline(browser, room.folder / "report.html", viewport=PHONE) as page:
        for media in ("screen", "print"):
            page.emulate_media(media=media)
            assert spilling(page, ".name") == []


def test_a_crowded_map_shortens_names_but_keeps_them_distinct(browser, tmp_path):
    names = [*CHRISTOPHERS, *(f"Participant {n} from the north office" for n in range(6))]
    with (
        staged(tmp_path, speaking(discussion(8, 60), names)) as room,
        visit(browser, room.url) as page,
    ):
        expect(page.locator(".map-picture .name")).to_have_count(8)
        shown = page.locator(".map-picture .name").all_text_contents()
        assert len(set(shown)) == 8
        assert max(map(len, shown)) <= 13


def test_right_to_left_names_do_not_reorder_a_sentence(browser, tmp_path):
    stage = speaking(
        [("A", 0, 2), ("B", 2, 4), ("C", 4, 6), ("D", 6, 60)], ["שרה", "علي", "Cy", "Di"]
    )
    with (
        staged(tmp_path, stage, page={"quiet_after": 10}) as room,
        visit(browser, room.url) as page,
    ):
        room.play(21)
        expect(page.locator(".caption")).to_contain_text("1 time")
        for sentence, words in [
            (".prompt span", ["שרה", "علي", "Cy"]),
            (".caption", ["علي", "after", "שרה", "1"]),
        ]:
            edges = page.locator(sentence).evaluate(LEFT_EDGES, words)
            assert edges == sorted(edges)
