"""What a viewer sees, in Chromium, of real `srr` processes."""

import re
from collections import Counter

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from srr.events import ROLES
from tests.support.browser import (
    CUTTABLE,
    LAPTOP,
    PHONE,
    WALL,
    card,
    overflow,
    painted,
    spilling,
    violations,
    visit,
)
from tests.support.discussion import discussion, write_rttm
from tests.support.serving import recorded, serve, wait_for

FLAT_OUT = ("--speed", 100_000)


def updates(srr):
    return [event for event in recorded(srr.folder) if event["type"] == "roles"]


def expect_update(page, update, overlaps=None):
    """The cards say what this `roles` event says, or give these later counts of overlaps."""
    for person in update["people"]:
        shown, role = card(page, person["participant"]), person["role"]
        sure = person["p"][role]
        expect(shown.locator("strong")).to_have_text(role.title() + "?" * (sure < 0.55))
        expect(shown.locator(".gloss")).to_contain_text(f"{min(int(sure * 100 + 0.5), 99)}%")
        expect(shown.locator(".evidence li")).to_contain_text(person["evidence"], ignore_case=True)
        count = overlaps[person["participant"]] if overlaps else person["talk"]["overlaps"]
        expect(shown.locator(".counts dd").last).to_have_text(str(count))


def expect_whole(page, srr):
    """The page has counted every change of speaker in the record, and none twice."""
    expect(page.locator(".state")).to_have_text("Ended")
    changes = sum(bool(event.get("after")) for event in recorded(srr.folder))
    assert changes > 0

    def counted():
        return sum(int(n) for n in page.locator(".map td").all_text_contents() if n != "–")

    wait_for(lambda: counted() == changes, f"{changes} changes of speaker")
    overlaps = Counter(turn["participant"] for turn in recorded(srr.folder) if turn.get("overlap"))
    expect_update(page, updates(srr)[-1], overlaps)


@pytest.fixture(scope="module")
def finished(data):
    """A whole real meeting, with its reference labels: more than a greeting's history holds."""
    rttm = data / "ami/forced_aligned/ES2002d.rttm"
    with serve("replay", rttm, *FLAT_OUT, "--names", "Ana,Ben,Cai,Dee") as srr:
        srr.printed("The meeting is over")
        yield srr


def test_the_real_minute_as_it_plays(browser, real_minute):
    with serve("replay", real_minute, "--speed", 0.1) as srr, visit(browser, srr.url) as page:
        expect(page.locator(".card strong")).to_have_text(["No role yet"] * 4)
        expect(page.locator("header")).to_contain_text(re.compile("Replay.*Listening.*Connected"))
        expect(page.locator(".next")).to_contain_text("Next update in")
        page.get_by_label("Speed").select_option("2")
        expect(page.locator(".card[data-speaking]").first).to_contain_text("Speaking")
        page.get_by_label("Speed").select_option("20")
        expect_whole(page, srr)

        assert [update["t"] for update in updates(srr)] == [20, 40, 60]
        overall = [person["talk"]["share_overall"] for person in updates(srr)[-1]["people"]]
        assert overall[2] <= 0.05
        shares = [f"{int(share * 100 + 0.5)}%" for share in overall]
        expect(page.locator(".balance-rows b")).to_have_text(shares)
        expect(card(page, "C").locator("strong")).to_contain_text("Neutral")
        assert painted(page, "speech", lane=2) < painted(page, "speech") / 15
        expect(page.locator(".voice").first).to_contain_text(re.compile("Pitch.*Loudness.*Pace"))
        model = recorded(srr.folder)[0]["model"]
        for fact in (model["trained_on"], model["labels"], *model["cues"]):
            expect(page.locator(".about")).to_contain_text(fact, ignore_case=True)


def test_joining_late_shows_the_meeting_so_far(browser, finished):
    with finished.connect() as client:
        assert client.hello["history"][0]["seq"] > 1
    with visit(browser, finished.url) as page:
        expect_whole(page, finished)
        assert violations(page) == []


def test_scrubbing_moves_only_ones_own_view(browser, finished):
    with visit(browser, finished.url) as page, visit(browser, finished.url) as other:
        slider = page.get_by_role("slider")
        for key in ["Home", "PageUp", "ArrowRight", "Shift+ArrowRight"]:
            slider.press(key)
        expect(page.locator(".banner h2")).to_have_text("At 5:21")
        expect(slider).to_have_attribute("aria-valuetext", re.compile(r"5:21\. Ana: .* Dee: "))
        slider.press("Shift+ArrowLeft")
        expect_update(page, next(u for u in updates(finished) if u["t"] == 320))
        unsure = next(u for u in updates(finished) if max(u["people"][0]["p"].values()) < 0.55)
        slider.fill(str(int(unsure["t"])))
        expect_update(page, unsure)
        expect(card(page, "ES2002d.A").locator(".glyph")).to_have_css("fill", "none")

        expect_whole(other, finished)
        page.get_by_role("button", name="Go to the end").click()
        expect_whole(page, finished)


def test_keys_add_up_even_within_one_frame(browser, finished):
    with visit(browser, finished.url) as page:
        page.get_by_role("slider").evaluate(
            "(slider, keys) => keys.map((key) => slider.dispatchEvent("
            "new KeyboardEvent('keydown', { key })))",
            ["Home", "PageUp", "ArrowRight", "ArrowRight"],
        )
        expect(page.locator(".banner h2")).to_have_text("At 5:40")


def test_hover_zoom_drag_and_click_on_the_timeline(browser, finished):
    with visit(browser, finished.url) as page:
        canvas = page.locator("canvas")

        def expect_range(pattern):
            expect(canvas).to_have_attribute("aria-label", re.compile(pattern))

        expect_range("from 0:00 to 40:00")
        page.get_by_role("button", name="Recent").click()
        expect_range("from 35:00 to 40:00")
        page.get_by_role("button", name="Zoom out").click()
        expect_range("from 30:00 to 40:00")
        canvas.hover()
        box = canvas.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] - 20
        page.mouse.move(x, y)
        expect(page.locator(".tooltip")).to_contain_text(re.compile(r"Dee35:0\d"))
        page.mouse.down()
        page.mouse.move(x + box["width"] / 4, y, steps=3)
        page.mouse.up()
        expect_range("from 27:3. to 37:3.")
        page.mouse.click(x, y)
        expect(page.locator(".banner h2")).to_contain_text("At 32:3")
        page.get_by_role("slider").press("+")
        expect_range("from 30:0. to 35:0.")


def test_reference_labels_have_a_lane(browser, finished):
    (reference,) = [event for event in recorded(finished.folder) if event["type"] == "reference"]
    label = next(each for each in reference["labels"] if each["participant"] == "ES2002d.B")
    with visit(browser, finished.url) as page:
        expect(page.locator(".lane-names small")).to_have_text(["Reference"] * 4)
        page.get_by_role("slider").fill(str(int(label["start"] + label["end"]) // 2))
        said = re.compile(f"Ben: [^.]*labelled {label['role'].title()}")
        expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", said)
        expect(page.locator(".about")).to_contain_text("trained on ES2002d")


def test_a_restart_with_another_meeting_starts_afresh(browser, tmp_path):
    first = write_rttm(tmp_path / "first.rttm", discussion(3, 3600))
    second = write_rttm(tmp_path / "second.rttm", discussion(2, 4000))
    with serve("replay", first, "--speed", 20) as srr, visit(browser, srr.url) as page:
        expect(page.locator(".card .glyph")).to_have_count(3)
        srr.process.kill()
        expect(page.locator(".link")).to_have_text("Not connected")
        expect(page.locator(".banner")).to_contain_text("Connection lost")
        expect(page.locator(".card[data-speaking]")).to_have_count(0)
        expect(page.get_by_role("button", name="Pause")).to_be_disabled()
        assert violations(page) == []
        with serve("replay", second, *FLAT_OUT, port=srr.port) as again:
            expect(page.get_by_role("heading", level=1)).to_have_text("second")
            expect(page.locator(".card")).to_have_count(2)
            expect_whole(page, again)


def test_a_dropped_connection_resumes_without_a_gap(browser, tmp_path):
    """The network goes while more happens than a greeting's history holds."""
    talk = write_rttm(tmp_path / "talk.rttm", discussion(4, 3600))
    with serve("replay", talk, "--speed", 20) as srr, visit(browser, srr.url, CUTTABLE) as page:
        expect(page.locator(".card .glyph")).to_have_count(4)
        page.get_by_role("slider").fill("5")
        page.evaluate("window.cut = true; socket.close()")
        expect(page.locator(".link")).to_have_text("Not connected")
        with srr.connect(types="notice") as host:
            host.send("speed", speed=100_000)
            host.until("end")
        with page.expect_request(re.compile(r"/events\?since=[1-9]")):
            page.evaluate("window.cut = false")
        expect(page.locator(".link")).to_have_text("Connected")
        page.get_by_role("button", name="Go to the end").click()  # the viewer kept their place
        expect_whole(page, srr)


def test_a_server_that_falls_silent_is_not_called_connected(browser, tmp_path):
    talk = write_rttm(tmp_path / "talk.rttm", discussion(2, 600))
    with serve("replay", talk) as srr, visit(browser, srr.url) as page:
        page.clock.install()
        page.reload()
        expect(page.locator(".link")).to_have_text("Connected")
        server = psutil.Process(srr.process.pid)
        server.suspend()
        try:
            page.clock.fast_forward(11_000)
            expect(page.locator(".link")).to_have_text("Not connected")
        finally:
            server.resume()
        expect(page.locator(".link")).to_have_text("Connected")


def test_roles_at_any_zoom_are_ones_given_there_and_never_cover_unheard_time(browser, finished):
    draw = """async ([spans, gaps, cell]) => {
      const { runs } = await import("/timeline/runs.js");
      const { without } = await import("/meeting/stretches.js");
      return without(runs(spans, { start: 0, end: 1000 }, cell), gaps);
    }"""
    roles = st.lists(st.sampled_from([None, *ROLES]), max_size=30)
    edges = st.lists(st.integers(0, 600), unique=True, max_size=8).map(sorted)

    def seconds(stretches):
        return [t for each in stretches for t in range(each["start"], each["end"])]

    with visit(browser, finished.url) as page:

        @given(roles, edges, st.sampled_from([0, 40, 100]))
        def check(roles, edges, cell):
            spans = [
                {"start": 20 * i, "end": 20 * i + 20, "role": role, "unsure": False}
                for i, role in enumerate(roles)
            ]
            gaps = [{"start": a, "end": b} for a, b in zip(edges[::2], edges[1::2], strict=False)]
            drawn = page.evaluate(draw, [spans, gaps, cell])
            covered, unheard = seconds(drawn), set(seconds(gaps))
            assert covered == sorted(set(covered) - unheard)
            assert set(covered) >= set(seconds(s for s in spans if s["role"])) - unheard
            size = cell or 20
            for run in drawn:
                first = run["start"] // size * size
                given_there = roles[first // 20 : (first + size) // 20]
                assert given_there.count(run["role"]) == max(map(given_there.count, ROLES))

        check()


def test_with_roles_off_only_talk_is_shown(browser, tmp_path):
    talk = write_rttm(tmp_path / "talk.rttm", [("A", 0, 45), ("B", 45, 60)])
    with serve("replay", talk, *FLAT_OUT, "--no-roles") as srr, visit(browser, srr.url) as page:
        expect(page.locator(".card strong")).to_have_text(["75%", "25%"])
        expect(page.locator(".about")).to_contain_text("No role is estimated")
        expect(page.locator("main")).not_to_contain_text(re.compile("Neutral|Protagonist"))
        assert painted(page, "speech") > 0 == painted(page, "neutral-tint")


def test_a_meeting_too_short_for_an_update_says_so(browser, tmp_path):
    talk = write_rttm(tmp_path / "talk.rttm", [("A", 0, 2), ("B", 3, 5)])
    with serve("replay", talk, *FLAT_OUT) as srr:
        srr.printed("The meeting is over")
        with visit(browser, srr.url) as page:
            expect(page.locator(".gloss")).to_have_text(["Too short for an update"] * 2)


def test_a_cards_figures_keep_their_lines_at_any_width(browser, real_minute):
    lines = "all => new Set(all.map((e) => e.getBoundingClientRect().top)).size"
    with serve("replay", real_minute, *FLAT_OUT) as srr, visit(browser, srr.url) as page:
        expect(page.locator(".state")).to_have_text("Ended")
        for width, expected in [(1440, 2), (1366, 2), (1024, 5), (360, 5)]:
            page.set_viewport_size({"width": width, "height": 768})
            assert (
                card(page, "A").locator(":is(.counts, .voice) dd").evaluate_all(lines) == expected
            )
            assert spilling(page, ":is(.counts, .voice) > div") == []


def test_the_demo_is_marked_as_simulated(browser):
    with serve("demo") as srr, visit(browser, srr.url) as page:
        expect(page.locator("header .chip:visible")).to_have_text("Simulated")
        expect(page.locator(".banner")).to_contain_text("nobody here is real")


@pytest.mark.parametrize("people", [2, 16])
def test_every_screen_fits_and_a_wall_needs_no_scrolling(browser, tmp_path, people):
    talk = write_rttm(tmp_path / "talk.rttm", discussion(people, 120))
    names = ",".join(f"Christopher Henderson {i}" for i in range(people))
    config = tmp_path / "room.yaml"
    config.write_text("page: {wall_roles: true}")
    with serve("replay", talk, *FLAT_OUT, "--names", names, "--config", config) as srr:
        with visit(browser, srr.url) as page:
            expect(page.locator(".card .glyph")).to_have_count(people)
            for size in (PHONE, {"width": 820, "height": 1100}, LAPTOP):
                page.set_viewport_size(size)
                assert overflow(page) <= 0
        with visit(browser, srr.address("/", view="wall"), viewport=WALL) as wall:
            expect(wall.locator(".card .glyph")).to_have_count(people)
            assert wall.evaluate("document.documentElement.scrollHeight") <= WALL["height"]
