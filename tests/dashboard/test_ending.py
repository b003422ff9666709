"""What the page says when a meeting is over, or its link is no good."""

import re

from playwright.sync_api import expect

from srr.errors import InputError
from tests.dashboard.stage import end_meeting, speaking, staged
from tests.support.browser import violations, visit
from tests.support.meetings import live

TALK = [("A", 0, 15), ("B", 15, 20)]
TOKENS = {"port": 0, "watch_token": "w" * 20, "control_token": "c" * 20}


def test_the_host_opens_and_saves_the_report_after_srr_has_stopped(browser):
    with live() as srr, visit(browser, srr.url) as page:
        expect(page.locator(".card .glyph")).to_have_count(4)
        end_meeting(page)
        assert srr.wait() == 0
        expect(page.locator(".link")).to_have_text("Connection closed")
        expect(page.locator(".banner")).to_contain_text(str(srr.folder))
        page.get_by_role("link", name="Open the report").click()
        expect(page.frame_locator("iframe").get_by_role("region", name="Timeline")).to_be_visible()
        with page.expect_download() as saved:
            page.get_by_role("link", name="Save a copy").click()
        assert b'<script type="application/gzip">' in saved.value.path().read_bytes()


def test_a_meeting_that_fails_says_why_and_a_watcher_gets_no_report(browser, tmp_path):
    with (
        staged(tmp_path, speaking(TALK), server=TOKENS) as room,
        visit(browser, room.url) as host,
        visit(browser, room.url.replace("c" * 20, "w" * 20)) as watcher,
    ):
        room.play(21)
        room.give(InputError("The cable has melted."))
        expect(host.locator(".banner")).to_contain_text("The cable has melted.")
        expect(host.get_by_role("link", name="Open the report")).to_be_visible()
        expect(watcher.locator(".banner")).to_contain_text("The meeting ran for 21 s.")
        expect(watcher.locator(".banner")).not_to_contain_text(re.compile("Finishing|report"))


def test_no_report_is_claimed_when_none_was_written(browser, tmp_path):
    with staged(tmp_path, speaking(TALK)) as room, visit(browser, room.url) as page:
        room.play(21)
        (room.folder / "report.html").mkdir()
        page.get_by_role("button", name="End", exact=True).click()
        page.get_by_role("button", name="End the meeting").click()
        expect(page.locator(".banner")).to_contain_text("report could not be written")
        expect(page.locator(".banner")).not_to_contain_text("Its report is")
        expect(page.locator(".banner a")).to_have_count(0)


def test_a_wrong_or_old_link_is_not_taken_for_an_outage(browser, tmp_path):
    with (
        staged(tmp_path / "first", speaking(TALK), server=TOKENS) as room,
        visit(browser, room.url.replace("c" * 20, "x" * 20)) as page,
    ):
        expect(page.get_by_role("heading")).to_have_text("This link is no longer valid")
        expect(page.locator("main")).to_contain_text("Ask whoever runs the meeting")
        assert violations(page) == []
        page.goto(room.url.replace("c" * 20, "w" * 20))
        expect(page.locator(".card")).to_have_count(2)
        room.stop()
        renewed = TOKENS | {"port": room.port, "watch_token": "n" * 20}
        with staged(tmp_path / "second", speaking(TALK), server=renewed):
            expect(page.locator(".banner h2")).to_have_text("This link is no longer valid")
