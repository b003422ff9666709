"""Time that was not heard, and people who were not, count as neither talk nor silence."""

import math
import re
import shutil

import pytest
import soundfile
from playwright.sync_api import expect

from tests.dashboard.reports import offline, rows, seconds
from tests.support.browser import card, ticks, violations, visit
from tests.support.discussion import write_rttm
from tests.support.outputs import srr
from tests.support.serving import recorded, serve

EVEN_TALK = [("A", 0, 20), ("B", 20, 40), ("C", 40, 60), ("D", 60, 62)]


@pytest.fixture(scope="module")
def broken(real_minute, tmp_path_factory):
    """The real minute, with nobody heard from 0:20 to 0:28, nor D from 0:15 or A from 0:45.

    What they then say reaches the other microphones, as "Other voices".
    """
    folder = tmp_path_factory.mktemp("broken")
    audio, rate = soundfile.read(real_minute, dtype="float32")
    audio[20 * rate : 28 * rate] = audio[15 * rate :, 3] = audio[45 * rate :, 0] = math.nan
    soundfile.write(folder / "broken.wav", audio, rate, "FLOAT")
    srr("analyse", folder / "broken.wav", "--out", folder / "out")
    return folder / "out"


def test_no_second_is_both_in_a_role_and_not_heard(browser, broken):
    with offline(browser, broken / "report.html") as page:
        in_roles = [sum(map(seconds, row[2:])) for row in rows(page, "Time in each role")]
        unheard = [seconds(row[-1]) for row in rows(page, "Talk")[:4]]
        assert unheard == pytest.approx([23, 8, 8, 45], abs=1)
        assert rows(page, "Talk")[4][0] == "Other voices"
        assert in_roles == pytest.approx([32, 52, 52, 15], abs=1)  # A's last 5 s have no role
        moments = page.locator(".moments li").all()
        assert moments
        for moment in moments:
            time, words = moment.locator("button, .note").all_text_contents()
            start = int(time.split(":")[1])
            assert start >= 28 or start + seconds(words.split(",")[0]) <= 21


def test_an_even_share_is_split_among_those_who_were_heard(browser, broken):
    of_four, of_three, of_two = 15 / 4, 22 / 3, 15 / 2
    fair = [of_four + of_three, *[of_four + of_three + of_two] * 2, of_four]
    with offline(browser, broken / "report.html") as page:
        expect(page.locator(".talk .bar")).to_have_count(5)
        assert ticks(page, ".talk") == pytest.approx([time / 52 for time in (*fair, 0)], abs=0.01)


def test_a_comparison_counts_only_what_was_heard(browser, broken, real_minute, tmp_path):
    shutil.copy(real_minute, tmp_path / "whole.flac")  # AMI's speakers would match nobody else
    srr("analyse", tmp_path / "whole.flac", "--out", tmp_path / "whole")
    srr("report", tmp_path / "whole", broken, "--out", tmp_path / "both.html")
    turns = [event for event in recorded(broken) if event["type"] == "turn"]
    rates = [sum(bool(turn[key]) for turn in turns) * 60 / 52 for key in ("after", "overlap")]
    early = [(t["participant"], t["end"] - t["start"]) for t in turns if t["start"] < 45]
    share = sum(time for who, time in early if who == "A") / sum(time for _, time in early)
    with offline(browser, tmp_path / "both.html") as page:
        assert [*map(float, rows(page, "The group")[1][4:])] == pytest.approx(rates, abs=0.15)
        trends = [trend.get_attribute("aria-label") for trend in page.locator(".trend").all()]
        a, _, _, d = trends
        assert int(re.search(r"(\d+)% in meeting 2", a)[1]) == pytest.approx(share * 100, abs=1)
        assert d.endswith("% in meeting 1, none in meeting 2")
        assert violations(page) == []


def test_someone_left_out_is_not_reported_as_silent(browser, tmp_path):
    talk = write_rttm(tmp_path / "m.rttm", EVEN_TALK)
    srr("analyse", talk, "--out", tmp_path / "m", "--exclude", "D")
    with offline(browser, tmp_path / "m/report.html") as page:
        assert rows(page, "Talk")[3] == ["D", "Left out", "–", "–", "–", "–", "1 min 2 s"]
        assert ticks(page, ".talk") == pytest.approx([1 / 3] * 3)
        expect(page.locator(".summary")).to_contain_text(re.compile("evenly shared.*3 of 4 people"))
        expect(page.locator(".balance :is(b, .absence)")).to_have_text(["33%"] * 3 + ["Left out"])
        assert rows(page, "after whom")[3] == ["D", "–", "–", "–", "–"]


def test_a_dead_microphone_has_no_share_on_the_cards(browser, real_minute, tmp_path):
    audio, rate = soundfile.read(real_minute, dtype="int16")
    audio[:, 2] = 0
    soundfile.write(tmp_path / "dead.wav", audio, rate)
    with (
        serve("replay", tmp_path / "dead.wav", "--speed", 1000, "--names", "A,B,C,D") as room,
        visit(browser, room.url) as page,
    ):
        expect(page.locator(".state")).to_have_text("Ended")
        expect(card(page, "C")).to_contain_text("Not heard")
        expect(card(page, "C")).not_to_contain_text("%")
        assert ticks(page, ".cards") == pytest.approx([1 / 3] * 6, abs=0.01)
