"""The page, the report and the tables follow who is in the meeting."""

import csv
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from srr.frames import Mic
from streamer.blocks import Arrival, Departure
from tests.dashboard.reports import offline, rows, seconds
from tests.dashboard.stage import end_meeting, speaking, staged
from tests.support.browser import card, painted, shares, ticks, visit


def test_one_person_joins_at_40_s_and_another_leaves(browser, tmp_path):
    turns = [("A", 0, 30), ("B", 30, 40), ("C", 45, 65), ("B", 65, 75), ("A", 80, 110)]
    with (
        staged(tmp_path, speaking(turns, ["Ana", "Ben"]), page={"quiet_after": 30}) as room,
        visit(browser, room.url) as page,
    ):
        room.play(40)
        expect(page.locator(".card .name")).to_have_text(["Ana", "Ben"])
        room.give(Arrival(2, "Cy"))
        room.play(80)
        room.give(Departure(1))
        room.play(120)
        even = np.array([40 / 2 + 40 / 3 + 40 / 2, 40 / 2 + 40 / 3, 40 / 3 + 40 / 2]) / 120
        for _ in ("as it happened", "after a reload"):
            expect(page.locator(".clock")).to_have_text("2:00")
            expect(page.locator(".lane-names .name")).to_have_text(["Ana", "Ben", "Cy"])
            expect(card(page, "B").locator("strong")).to_have_text("Not here")
            expect(shares(page, "Overall")).to_have_text(["60%", "20%", "20%"])
            assert ticks(page, ".shares > :last-child") == pytest.approx(even, abs=0.01)
            page.reload()
        page.get_by_role("slider").fill("30")
        expect(card(page, "C").locator("strong")).to_have_text("Not here")
        expect(card(page, "C")).not_to_contain_text("%")
        page.get_by_role("button", name="Back to now").click()
        end_meeting(page)

    with offline(browser, room.folder / "report.html") as page:
        talk = [row[:3] for row in rows(page, "Talk")]
        assert talk == [["Ana", "60%", "1 min"], ["Ben", "20%", "20 s"], ["Cy", "20%", "20 s"]]
        assert ticks(page, ".talk") == pytest.approx(even, abs=0.01)
        in_roles = [sum(map(seconds, row[2:])) for row in rows(page, "Time in each role")]
        assert in_roles == [120, 80, 80]
    with (room.folder / "roles.csv").open(encoding="utf-8-sig") as table:
        judged = [(row["name"], float(row["time"])) for row in csv.DictReader(table) if row["role"]]
    assert [t for name, t in judged if name == "Ben"] == [20, 40, 60, 80]
    assert [t for name, t in judged if name == "Cy"] == [60, 80, 100, 120]
    with (room.folder / "turns.csv").open(encoding="utf-8-sig") as table:
        assert [row["name"] for row in csv.DictReader(table)] == ["Ana", "Ben", "Cy", "Ben", "Ana"]


def test_a_meeting_may_have_nobody_in_it_and_then_one_person(browser, tmp_path):
    with (
        staged(tmp_path, speaking([("A", 30, 50)], [])) as room,
        visit(browser, room.url) as page,
    ):
        room.play(25)
        expect(page.locator(".clock")).to_have_text("0:25")
        expect(page.locator(".cards")).to_have_text("Nobody has joined yet.")
        page.locator("canvas").hover(position={"x": 2, "y": 10})
        room.give(Arrival(0, "Ana"))
        room.play(61)
        expect(page.locator(".balance-rows b")).to_have_text(["100%"])
        expect(page.locator(".card .name")).to_have_text(["Ana"])


def test_other_voices_have_a_lane_and_a_share_but_are_no_person(browser, tmp_path):
    def loudspeaker(frames, t):
        frames.others[:] = (t >= 30) & (t < 60)

    stage = speaking([("A", 0, 20), ("B", 20, 30)], edit=loudspeaker)
    with staged(tmp_path, stage) as room, visit(browser, room.url) as page:
        room.play(61)
        expect(page.locator(".lane-names .name")).to_have_text(["A", "B", "Other voices"])
        expect(shares(page, "Overall")).to_have_text(["33%", "17%", "50%"])
        assert ticks(page, ".shares > :last-child") == [0.5, 0.5, 0]
        expect(card(page, "other").locator("strong")).to_have_text("No role")
        assert painted(page, "speech", lane=2) > 0 == painted(page, "wash", lane=2)
        page.get_by_role("button", name="People").click()
        expect(page.get_by_role("textbox")).to_have_count(2)


def test_a_noisy_channel_is_said_to_be_so_and_has_no_role(browser, tmp_path):
    def fan(frames, t):
        frames.mic[t >= 10, 1] = Mic.NOISY

    stage = speaking([("A", 0, 40), ("B", 0, 1)], edit=fan)
    with staged(tmp_path, stage) as room, visit(browser, room.url) as page:
        room.play(41)
        expect(card(page, "B").locator("strong")).to_have_text("Too noisy")
        expect(page.locator(".prompt")).to_have_text(re.compile("^B: The noise is too loud"))
        assert painted(page, "wash", lane=1) > 100
        page.get_by_role("slider").fill("30")
        said = re.compile(r"B: Too noisy\.")
        expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", said)
