"""The sound check, on the real minute with faults put in."""

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from srr.frames import Mic
from tests.dashboard.stage import sounding, speaking, staged
from tests.support.browser import card, violations, visit


@pytest.fixture
def audio(real_minute):
    return soundfile.read(real_minute, dtype="float32")[0]


def test_ticks_outlast_a_reload_and_a_faint_or_hissing_channel_gets_advice(
    browser, audio, tmp_path
):
    audio[:, 1] *= 0.01
    audio[:, 2] = np.random.default_rng(0).normal(0, 0.001, len(audio))
    with staged(tmp_path, sounding(audio), lobby=True) as room, visit(browser, room.url) as page:
        expect(page.locator(".card strong")).to_have_text(["Sound check"] * 4)
        room.play(60)
        for _ in ("as it happened", "after a reload"):
            verdicts = ["Heard", "Too faint", "No voice", "Heard"]
            expect(page.locator(".card strong")).to_have_text(verdicts)
            for advice in ("B: The voice is very faint", "C: Only hiss"):
                expect(page.locator(".prompt", has_text=advice)).to_be_visible()
            page.reload()
        page.get_by_role("button", name="Start the meeting").click()
        expect(page.locator(".state")).to_have_text("Listening")
        expect(page.locator(".prompt")).to_have_count(0)


def test_no_faulty_microphone_passes(browser, audio, tmp_path):
    faulty = (audio[:, [1, 3, 2, 3]] * np.float32([300, 1, 0, 1])).clip(-1, 1)
    with staged(tmp_path, sounding(faulty), lobby=True) as room, visit(browser, room.url) as page:
        room.play(20)
        verdicts = ["Too loud", "Heard", "Not heard", "Duplicate"]
        expect(page.locator(".card strong")).to_have_text(verdicts)
        advice = ["A: The microphone is clipping", "C: ", "D: This channel is a copy"]
        expect(page.locator(".prompt")).to_contain_text(advice)
        assert violations(page) == []


def test_a_microphone_that_fails_must_be_heard_again(browser, tmp_path):
    def faults(frames, t):
        frames.mic[(t >= 5) & (t < 10), 0] = Mic.UNHEARD
        frames.mic[(t >= 10) & (t < 15), 0] = Mic.NOISY

    stage = speaking([("A", 1, 4), ("A", 21, 24), ("B", 30, 31)], edit=faults)
    with staged(tmp_path, stage, lobby=True) as room, visit(browser, room.url) as page:
        for until, verdict, advice in [
            (5, "Heard", 0),
            (10, "Not heard", 1),
            (15, "Too noisy", 1),
            (20, "Sound check", 0),
            (25, "Heard", 0),
        ]:
            room.play(until)
            expect(card(page, "A").locator("strong")).to_have_text(verdict)
            expect(page.locator(".prompt", has_text="A: ")).to_have_count(advice)
