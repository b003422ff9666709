"""People who share a microphone: learning their voices, and naming and merging them."""

import numpy as np
from msgspec.structs import replace
from playwright.sync_api import expect

from tests.dashboard.stage import speaking, staged
from tests.support.browser import card, shares, violations, visit


def sharing(turns):
    stage = speaking(turns, ["Speaker 1", "Speaker 2", "Speaker 3"])
    stage.speakers = [replace(person, shared=True) for person in stage.speakers]
    return stage


def test_the_host_names_a_voice_and_merges_two(browser, tmp_path):
    turns = [("A", 0, 10), ("B", 10, 30), ("C", 30, 40), ("A", 40, 60)]
    with staged(tmp_path, sharing(turns)) as room, visit(browser, room.url) as page:
        room.play(61)
        expect(page.locator(".banner")).to_contain_text("less sure than headsets")
        page.get_by_role("button", name="People").click()
        page.get_by_label("Name of A").fill("Ana")
        page.get_by_label("Merge C with").select_option(label="The same person as Speaker 1")
        assert violations(page) == []
        page.get_by_role("button", name="Save").click()
        for _ in ("as it happened", "after a reload"):
            expect(page.locator(".lane-names .name")).to_have_text(["Ana", "Speaker 2"])
            expect(shares(page, "Overall")).to_have_text(["67%", "33%"])
            expect(page.locator(".map td")).to_have_text(["–", "1", "1", "–"])
            page.get_by_role("slider").fill("35")
            expect(card(page, "A").locator(".activity")).to_have_text("Speaking")
            page.reload()


def test_the_sound_check_shows_each_voice_being_learnt(browser, tmp_path):
    stage = sharing([("A", 0, 10), ("B", 10, 20), ("C", 20, 30)])
    learnt = np.array([0.4, 0, 0])
    stage.front_end.learnt, stage.front_end.merge = lambda: learnt, lambda *_: None
    with staged(tmp_path, stage, lobby=True) as room, visit(browser, room.url) as page:
        verdicts = page.locator(".card strong")
        room.play(4)
        expect(verdicts).to_have_text(["Learning", "Waiting", "Waiting"])
        expect(card(page, "A").locator(".gloss")).to_have_text("40%: keep talking")
        learnt[0] = 1
        room.play(10)
        for _ in ("as it happened", "after a reload"):
            expect(verdicts).to_have_text(["Voice learnt", "Your turn", "Waiting"])
            page.reload()
