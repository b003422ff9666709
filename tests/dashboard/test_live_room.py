"""The page of a live room: its controls, its microphones' troubles, and a restart."""

import math
import re

import soundfile
from playwright.sync_api import expect

from tests.dashboard.stage import end_meeting, sounding, speaking, staged
from tests.support.browser import CUTTABLE, PHONE, WALL, card, painted, spilling, violations, visit
from tests.support.meetings import live
from tests.support.serving import recorded

TALK = [("A", 0, 15), ("B", 15, 90)]
# Notes every warning that is ever shown.
WATCH = """window.warned = new Set();
new MutationObserver(() => {
  for (const shown of document.querySelectorAll(".prompt[data-warning], .gloss")) {
    if (/Nothing is coming|No usable sound/.test(shown.textContent)) warned.add(shown.textContent);
  }
}).observe(document, { subtree: true, childList: true });"""


def test_a_lost_microphone_and_a_pause(browser, real_minute, tmp_path):
    audio = soundfile.read(real_minute, dtype="float32")[0]
    audio[10 * 16_000 : 25 * 16_000, 3] = math.nan
    with staged(tmp_path, sounding(audio)) as room, visit(browser, room.url, WATCH) as page:
        expect(page.locator("header .chip:visible")).to_have_text("Live")
        expect(page.get_by_label("Speed")).to_be_hidden()
        expect(page.get_by_role("button", name="Listen")).to_be_hidden()
        room.play(22)
        expect(card(page, "D").locator("strong")).to_have_text("Not heard")
        expect(page.locator(".prompt[data-warning]", has_text=re.compile("^D: "))).to_be_visible()
        assert painted(page, "wash", lane=3) > painted(page, "wash", lane=0)

        page.get_by_role("button", name="Pause").click()
        expect(page.locator(".state")).to_have_text("Paused")
        room.play(40)
        expect(page.locator(".card .gloss")).to_have_text(["Listening is paused"] * 4)
        expect(page.locator(".prompt")).to_have_count(0)
        assert violations(page) == []
        page.evaluate("warned.clear()")
        page.get_by_role("button", name="Resume").click()
        expect(page.locator(".card .gloss")).to_have_text(["Listening starts again"] * 4)
        room.play(43)
        expect(page.locator(".card[data-absent]")).to_have_count(0)
        assert page.evaluate("[...warned]") == []


def test_a_double_click_takes_one_step(browser, tmp_path):
    """The second click comes once the button has taken its next meaning."""
    second_click = """(button) => new Promise((clicked) => {
      new MutationObserver(() => clicked(button.click())).observe(button, { childList: true });
      button.click();
    })"""
    with staged(tmp_path, speaking(TALK), lobby=True) as room, visit(browser, room.url) as page:
        for label, state in [("Start the meeting", "Listening"), ("Pause", "Paused")]:
            button = page.get_by_role("button", name=label)
            expect(button).to_be_enabled()
            button.evaluate(second_click)
            expect(page.locator(".state")).to_have_text(state)
        end_meeting(page)
        codes = [notice["code"] for notice in room.events(type="notice")]
        assert [code for code in codes if code != "unheard"] == ["started", "paused"]


def test_a_change_to_people_waits_for_the_connection(browser, tmp_path):
    with staged(tmp_path, speaking(TALK)) as room, visit(browser, room.url, CUTTABLE) as page:
        page.get_by_role("button", name="People").click()
        page.get_by_label("Name of A").fill("Ana")
        page.evaluate("window.cut = true; socket.close()")
        expect(page.get_by_role("dialog")).to_contain_text("Not connected", use_inner_text=True)
        page.get_by_label("Name of A").press("Enter")
        page.evaluate("window.cut = false")
        page.get_by_role("button", name="Save").click()
        expect(card(page, "A").locator(".name")).to_have_text("Ana")

        # A connection that has died without closing swallows a command.
        page.evaluate("socket.send = () => socket.close(); null")
        page.get_by_role("button", name="Pause").click()
        expect(page.locator(".toast")).to_contain_text("may not have been made")


def test_a_restart_of_the_same_meeting_carries_on_where_the_page_was(browser):
    with live() as srr, visit(browser, srr.url) as page:
        expect(page.locator(".card .glyph")).to_have_count(4)
        page.get_by_role("slider").fill("0.5")
        srr.process.kill()
        expect(page.locator(".link")).to_have_text("Not connected")
        with live("--resume", srr.folder, port=srr.port) as again:
            expect(page.locator(".link")).to_have_text("Connected")
            expect(page.locator(".banner h2")).to_have_text("At 0:00")
            page.get_by_role("button", name="Back to now").click()
            expect(page.locator(".card[data-speaking]").first).to_be_visible()
            again.stop()

        expect(page.locator(".state")).to_have_text("Ended")
        gap = [event["t"] for event in recorded(srr.folder) if event.get("code") == "unheard"]
        page.get_by_role("slider").fill(str(round(gap[-1] + 0.1, 2)))
        expect(page.locator(".card strong")).to_have_text(["Not heard"] * 4)


def test_kept_audio_is_announced_in_every_view(browser, real_minute, tmp_path):
    stage = sounding(soundfile.read(real_minute, dtype="float32")[0])
    with (
        staged(tmp_path, stage, lobby=True, keep_audio=True) as room,
        visit(browser, room.url) as page,
        visit(browser, f"{room.url}?view=wall", viewport=WALL) as wall,
        visit(browser, f"{room.url}?view=overlay") as overlay,
    ):
        for press, sign in [
            ("Start the meeting", "Audio will be recorded"),
            ("Pause", "Recording audio"),
            ("End", "Recording paused"),
        ]:
            for screen in (page, wall, overlay):
                expect(screen.get_by_text(sign)).to_be_in_viewport()
            for width in (PHONE["width"], 600, 1024, 1220):
                page.set_viewport_size({"width": width, "height": 768})
                assert spilling(page, "header, .status, .identity") == []
            page.get_by_role("button", name=press, exact=True).click()
        assert violations(page) == []
