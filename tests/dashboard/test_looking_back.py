"""Every panel describes the moment on show, with any turn that is in progress then."""

import re

import pytest
from playwright.sync_api import expect

from tests.dashboard.stage import speaking, staged
from tests.support.browser import PHONE, card, overflow, shares, visit
from tests.support.discussion import write_rttm
from tests.support.serving import recorded, serve

FIGURES = """async (events) => {
  const { Meeting } = await import("/meeting/meeting.js");
  const { shareOfTalk, windowAt } = await import("/meeting/totals.js");
  const [finished, growing] = [new Meeting(events[0]), new Meeting(events[0])];
  for (const event of events) finished.add(event);
  const of = (meeting, t) => meeting.people.flatMap((person) =>
    [windowAt(meeting, t), { start: 0, end: t }].map((r) => shareOfTalk(meeting, person, [r])));
  return events.flatMap((event) => {
    growing.add(event);
    return event.type === "roles" ? [...of(finished, event.t), ...of(growing, event.t)] : [];
  });
}"""


@pytest.fixture(scope="module")
def es2002b(data):
    with serve("replay", data / "ami/forced_aligned/ES2002b.rttm", "--speed", 100_000) as srr:
        srr.printed("The meeting is over")
        yield srr


def test_the_pages_talk_share_is_the_analysers_at_every_update(browser, es2002b):
    events = recorded(es2002b.folder)
    analysed = [
        person["talk"][figure]
        for event in events
        for _ in ("looking back", "as it happened")
        for person in event.get("people", [])
        for figure in ("share", "share_overall")
    ]
    assert len(analysed) > 1000
    with visit(browser, es2002b.address("/health")) as page:
        assert page.evaluate(FIGURES, events) == pytest.approx(analysed, abs=1e-4)


def test_going_back_shows_nothing_from_later(browser, es2002b):
    (update,) = [e for e in recorded(es2002b.folder) if e["type"] == "roles" and e["t"] == 260]
    said = update["people"][2]
    with visit(browser, es2002b.url) as page:
        page.get_by_role("slider").fill("260")
        shown = card(page, "ES2002b.C")
        expect(shown.locator(".shares b").first).to_have_text("31%")
        page.get_by_role("slider").fill("279")
        expect(page.locator(".banner h2")).to_have_text("At 4:39")
        expect(shown.locator(".evidence li")).to_contain_text(said["evidence"], ignore_case=True)
        spoken = re.compile(rf"C: [^.]*{said['role'].title()}")
        expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", spoken)


def test_between_updates_the_cards_and_the_balance_count_up_to_the_moment(browser, tmp_path):
    turns = [("A", 0, 30), ("B", 29, 100)]
    with staged(tmp_path, speaking(turns)) as room, visit(browser, room.url) as page:
        room.play(110)
        expect(page.locator(".clock")).to_have_text("1:50")
        for moment, now, overall, counts in [
            ("25", ["100%", "0%"], ["100%", "0%"], ["0:25", "0", "0:00", "0"]),
            ("74", ["26%", "74%"], ["40%", "60%"], ["0:30", "0", "0:44", "1"]),
        ]:
            page.get_by_role("slider").fill(moment)
            expect(shares(page, "Talk now")).to_have_text(now)
            expect(shares(page, "Overall")).to_have_text(overall)
            expect(page.locator(".counts dd")).to_have_text(counts)
            expect(page.locator(".balance-rows b")).to_have_text(overall)


def test_a_turn_in_progress_is_told_of_even_after_a_reload(browser, tmp_path):
    talk = write_rttm(tmp_path / "talk.rttm", [("A", 0, 500), ("B", 500, 501), ("B", 502, 503)])
    with serve("replay", talk, "--speed", 4, "--hop", 60) as srr, visit(browser, srr.url) as page:
        expect(page.locator(".clock")).not_to_have_text(re.compile("0:0[0-5]"))
        page.get_by_role("button", name="Pause").click()
        for _ in ("as it paused", "after a reload"):
            expect(page.locator(".state")).to_have_text("Paused")
            expect(card(page, "A").locator(".activity")).to_have_text("Speaking")
            slider = page.get_by_role("slider")
            expect(slider).to_have_attribute("aria-valuetext", re.compile("A: speaking"))
            page.locator("canvas").hover(position={"x": 4, "y": 40})
            expect(page.locator(".tooltip")).to_contain_text(re.compile("Speaking, .* so far"))
            slider.fill("3")
            expect(slider).to_have_attribute("aria-valuetext", re.compile(r"0:03\. A: speaking"))
            page.reload()


def test_a_phone_says_that_it_looks_back_wherever_it_is_scrolled(browser, es2002b):
    with visit(browser, es2002b.url, viewport=PHONE) as page:
        page.get_by_role("slider").fill("260")
        for part in (".card", ".lanes", ".about"):
            page.locator(part).first.scroll_into_view_if_needed()
            expect(page.get_by_text("Looking back at 4:20")).to_be_in_viewport()
            expect(page.get_by_role("button", name="Go to the end")).to_be_in_viewport()
        assert overflow(page) <= 0
