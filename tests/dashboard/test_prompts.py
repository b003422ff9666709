"""The page draws the server's prompts, and remembers which were dismissed."""

from playwright.sync_api import expect

from tests.dashboard.stage import speaking, staged
from tests.support.browser import visit


def test_a_dismissed_prompt_about_two_people_stays_away_when_one_speaks(browser, tmp_path):
    turns = [("B", 0, 2), ("C", 2, 4), ("A", 4, 50), ("B", 50, 52), ("A", 52, 200)]
    with (
        staged(tmp_path, speaking(turns), page={"quiet_after": 30}) as room,
        visit(browser, room.url) as page,
    ):
        prompts = page.locator(".prompt")
        room.play(45)
        expect(prompts).to_have_text(["B and C have not spoken for 41 s or more."])
        prompts.get_by_role("button").press("Enter")
        room.play(70)
        page.reload()
        expect(page.locator(".clock")).to_have_text("1:10")
        expect(prompts).to_have_count(0)
        room.play(101)
        expect(prompts).to_have_text(["B has not spoken for 49 s."])


def test_a_monologue_prompt_goes_with_the_floor_and_the_next_is_new(browser, tmp_path):
    turns = [("A", 0, 22), ("B", 22, 45), ("A", 45, 65), ("B", 65, 68), ("A", 68, 100)]
    with (
        staged(tmp_path, speaking(turns), page={"monologue_after": 10}) as room,
        visit(browser, room.url) as page,
    ):
        prompts = page.locator(".prompt")
        room.play(21)
        expect(prompts).to_have_text(["A has held the floor for 21 s."])
        room.play(24)
        expect(prompts).to_have_count(0)
        room.play(61)
        expect(prompts).to_have_text(["A has held the floor for 16 s."])
        prompts.get_by_role("button").click()
        expect(prompts).to_have_count(0)
        room.play(81)
        expect(prompts).to_have_text(["A has held the floor for 13 s."])
