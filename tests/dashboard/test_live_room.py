"""The page of a live room, whose sound comes through a pipe at the pace of a microphone."""

import itertools
import os
import re
import threading
import time
from contextlib import contextmanager, suppress

import soundfile
from playwright.sync_api import expect

from tests.support.browser import PHONE, WALL, card, painted, spilling, violations, visit
from tests.support.meetings import piped, raw
from tests.support.serving import recorded, serve


@contextmanager
def live(real_minute, *options, port=0):
    """`srr live -`, hearing the real minute over and over. Channels in `.muted` give zeros."""
    tenths = soundfile.read(real_minute, dtype="int16")[0].reshape(600, 1600, 4)
    muted = []
    reading, writing = os.pipe()

    def speak():
        began = time.monotonic()
        with suppress(OSError), os.fdopen(writing, "wb", buffering=0) as pipe:
            for i in itertools.count():
                time.sleep(max(began + i / 10 - time.monotonic(), 0))
                block = tenths[i % 600].copy()
                block[:, muted] = 0
                pipe.write(block.tobytes())

    threading.Thread(target=speak, daemon=True).start()
    raw = ("--raw-rate", 16_000, "--raw-channels", 4)
    with (
        os.fdopen(reading, "rb") as pipe,
        serve("live", "-", *raw, *options, port=port, stdin=pipe) as srr,
    ):
        srr.muted = muted
        yield srr


def test_from_the_sound_check_through_a_dead_microphone_and_a_pause(browser, real_minute):
    with live(real_minute, "--lobby", "--hop", 2) as srr, visit(browser, srr.url) as page:
        expect(page.locator("header .chip:visible")).to_have_text("Live")
        expect(page.locator(".state")).to_have_text("Sound check")
        expect(page.get_by_text("This microphone works").first).to_be_visible()
        expect(page.locator(".clock")).to_have_text("0:00")
        expect(page.get_by_label("Speed")).to_be_hidden()
        expect(page.get_by_role("button", name="Listen")).to_be_hidden()
        page.get_by_role("button", name="Start the meeting").click()
        expect(page.locator(".card .glyph")).to_have_count(4)

        srr.muted.append(3)
        expect(card(page, "D").locator("strong")).to_have_text("Not heard")
        expect(page.locator(".prompt[data-warning]", has_text=re.compile("^D: "))).to_be_visible()
        expect(page.locator(".clock")).not_to_have_text(page.locator(".clock").text_content())
        assert painted(page, "wash", lane=3) > painted(page, "wash", lane=0)

        page.get_by_role("button", name="Pause").click()
        expect(page.locator(".card .gloss")).to_have_text(["Listening is paused"] * 4)
        expect(page.locator(".prompt", has_text=re.compile("^D: "))).to_have_count(0)
        assert violations(page) == []
        srr.muted.clear()
        page.get_by_role("button", name="Resume").click()
        expect(page.locator(".card strong", has_text="Not heard")).to_have_count(0)


def test_a_restart_of_the_same_meeting_carries_on_where_the_page_was(browser, real_minute):
    with live(real_minute, "--hop", 1) as srr, visit(browser, srr.url) as page:
        expect(page.locator(".card .glyph")).to_have_count(4)
        page.get_by_role("slider").fill("0.5")
        srr.process.kill()
        expect(page.locator(".link")).to_have_text("Not connected")
        with live(real_minute, "--resume", srr.folder, port=srr.port) as again:
            expect(page.locator(".link")).to_have_text("Connected")
            expect(page.locator(".banner h2")).to_have_text("At 0:00")
            page.get_by_role("button", name="Back to now").click()
            expect(page.locator(".card[data-speaking]").first).to_be_visible()
            again.stop()

        expect(page.locator(".state")).to_have_text("Ended")
        gap = [event["t"] for event in recorded(srr.folder) if event.get("code") == "unheard"]
        page.get_by_role("slider").fill(str(round(gap[-1] + 0.1, 2)))
        expect(page.locator(".card strong")).to_have_text(["Not heard"] * 4)


def test_the_sound_check_passes_no_faulty_microphone(browser, real_minute):
    audio = soundfile.read(real_minute, dtype="float32")[0][:, [1, 3, 2, 3]] * [300, 1, 0, 1]
    with (
        piped(audio.clip(-1, 1)) as pipe,
        serve("live", *raw(), "--lobby", stdin=pipe) as srr,
        visit(browser, srr.url) as page,
    ):
        verdicts = ["Too loud", "Heard", "Not heard", "Duplicate"]
        expect(page.locator(".card strong")).to_have_text(verdicts)
        advice = ["A: The microphone is clipping", "C: ", "D: This channel is a copy"]
        expect(page.locator(".prompt")).to_contain_text(advice)
        assert violations(page) == []


def test_a_microphone_that_dies_in_the_sound_check_and_comes_back(browser, real_minute):
    with live(real_minute, "--lobby") as srr, visit(browser, srr.url) as page:
        verdict, prompt = card(page, "B").locator("strong"), page.locator(".prompt", has_text="B: ")
        expect(verdict).to_have_text("Heard")
        srr.muted.append(1)
        expect(verdict).to_have_text("Not heard")
        expect(prompt).to_be_visible()
        srr.muted.clear()
        expect(verdict).to_have_text("Heard")
        expect(prompt).to_have_count(0)


def test_kept_audio_is_always_announced_and_the_end_is_no_failure(browser, real_minute):
    with (
        live(real_minute, "--lobby", "--keep-audio") as srr,
        visit(browser, srr.url) as page,
        visit(browser, srr.address("/", view="wall"), viewport=WALL) as wall,
    ):
        for press, sign in [
            ("Start the meeting", "Audio will be recorded"),
            ("Pause", "Recording audio"),
            ("End", "Recording paused"),
        ]:
            for screen in (page, wall):
                expect(screen.get_by_text(sign)).to_be_in_viewport()
            for width in (PHONE["width"], 600, 1024, 1220):
                page.set_viewport_size({"width": width, "height": 768})
                assert spilling(page, "header, .status, .identity") == []
            assert violations(page) == []
            page.get_by_role("button", name=press, exact=True).click()
        page.get_by_role("button", name="End the meeting").click()
        assert srr.wait() == 0
        expect(page.locator(".link")).to_have_text("Connection closed")
        expect(page.locator(".banner")).to_contain_text("report.html, in the meeting")
        assert (srr.folder / "report.html").exists()
