"""Running a meeting from the page, in Chromium, against real `srr` processes."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import AWKWARD_NAMES, WALL, card, painted, violations, visit
from tests.support.discussion import discussion, write_rttm
from tests.support.serving import recorded, serve, wait_for

# Notes each piece of sound that the page plays: when it is due, how long it is, and its peak.
SPY = """window.pieces = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when, offset) {
  const peak = this.buffer.getChannelData(0).reduce((top, x) => Math.max(top, x));
  pieces.push({ due: when - offset, seconds: this.buffer.duration, peak });
  start.call(this, when, offset);
};"""


@pytest.fixture
def talk(tmp_path):
    return write_rttm(tmp_path / "talk.rttm", discussion(4, 7200))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def notices(srr, code):
    return [event for event in recorded(srr.folder) if event.get("code") == code]


def test_the_controls_reach_the_record_and_every_viewer(browser, talk):
    with (
        serve("replay", talk, "--speed", 10) as srr,
        visit(browser, srr.url) as viewer,
        visit(browser, srr.url) as host,
    ):
        host.get_by_label("Speed").select_option("20")
        expect(viewer.locator(".state")).to_have_text("Listening at 20×")
        button(host, "Pause").click()
        expect(viewer.locator(".state")).to_have_text("Paused")
        button(host, "Resume").click()
        expect(viewer.locator(".state")).to_contain_text("Listening")

        button(host, "End").click()
        button(host, "Cancel").click()
        button(host, "People").click()
        host.get_by_label("Name of A").fill(" ")
        host.get_by_label("Leave out B").check()
        button(host, "Save").click()
        expect(host.get_by_role("alert")).to_have_text("A name cannot be empty.")
        expect(card(viewer, "B").locator("strong")).to_have_text("Left out")

        button(host, "End").click()
        button(host, "End the meeting").click()
        expect(viewer.locator(".state")).to_have_text("Ended")
        expect(button(host, "Pause")).to_be_hidden()
        assert [len(notices(srr, code)) for code in ("speed", "paused", "resumed")] == [1, 1, 1]


def test_awkward_names_stay_text_everywhere(browser, talk, tmp_path):
    config = tmp_path / "room.yaml"
    config.write_text("title: <img src=x>\npage: {quiet_after: 0.01}")
    with (
        serve("replay", talk, "--speed", 20, "--config", config) as srr,
        visit(browser, srr.url) as page,
    ):
        button(page, "People").click()
        for who, name in zip("ABCD", AWKWARD_NAMES, strict=True):
            page.get_by_label(f"Name of {who}").fill(name)
        assert violations(page) == []
        button(page, "Save").click()
        for _ in ("as they change", "on joining"):
            for part in (".cards", ".lane-names", ".balance", ".map-picture", ".map tbody"):
                expect(page.locator(f"{part} .name")).to_have_text(AWKWARD_NAMES)
            expect(page.get_by_role("heading", level=1)).to_have_text("<img src=x>")
            page.locator("canvas").hover(position={"x": 2, "y": 40})
            expect(page.locator(".tooltip .name")).to_have_text("<b>Sam</b>")
            expect(page.locator("img[src=x], b:text-is('Sam')")).to_have_count(0)
            page.reload()


def test_namesakes_show_their_ids_for_as_long_as_they_clash(browser, talk):
    with (
        serve("replay", talk, "--names", "Ana,Ben,Chi,Dev") as srr,
        visit(browser, srr.url) as page,
    ):
        for who, name, shown in [("A", "Ben", ["Ben (A)", "Ben (B)"]), ("B", "Bo", ["Ben", "Bo"])]:
            button(page, "People").click()
            expect(page.get_by_label("Name of B")).to_have_value("Ben")
            page.get_by_label(f"Name of {who}").fill(name)
            button(page, "Save").click()
            expect(page.locator(".cards .name")).to_have_text([*shown, "Chi", "Dev"])


def test_the_keyboard_reaches_everything(browser, talk):
    with serve("replay", talk, "--speed", 10) as srr, visit(browser, srr.url) as page:
        expect(page.locator(".card .glyph")).to_have_count(4)
        button(page, "Pause").press("Enter")
        expect(button(page, "Resume")).to_be_focused()
        controls = page.locator(
            ":is(a, button, input, select, summary):enabled:visible, a, summary"
        )
        page.evaluate("addEventListener('focusin', ({ target }) => { target.reached = true; })")
        for _ in range(2 * controls.count() + 2):
            page.keyboard.press("Tab")
        assert controls.count() >= 12
        assert (
            controls.evaluate_all("all => all.filter((e) => !e.reached).map((e) => e.outerHTML)")
            == []
        )

        page.get_by_role("switch", name="Detail").press("Space")
        expect(page.locator(".counts").first).to_be_hidden()
        button(page, "People").press("Enter")
        page.keyboard.type("Ana")
        page.keyboard.press("Enter")
        expect(card(page, "A").locator("h3")).to_contain_text("Ana")
        expect(button(page, "People")).to_be_focused()
        page.get_by_role("slider").press("Home")
        button(page, "Back to now").press("Enter")
        expect(page.get_by_role("slider")).to_be_focused()


def test_the_wall_hides_roles_until_the_host_shows_them(browser, talk):
    with serve("replay", talk, "--speed", 20) as srr, visit(browser, srr.url) as host:
        link = host.get_by_role("link", name="Wall view").get_attribute("href")
        with visit(browser, link, viewport=WALL) as wall:
            expect(wall.locator(".card strong").first).to_contain_text("%")
            role_words = re.compile("Protagonist|Gatekeeper|Supporter|Neutral")
            expect(wall.locator("body")).not_to_contain_text(role_words)
            tints = [f"{role}-tint" for role in role_words.pattern.lower().split("|")]
            assert sum(painted(wall, tint) for tint in tints) == 0
            expect(wall.get_by_role("button")).to_have_count(0)

            host.get_by_role("switch", name="Roles on the wall").click()
            expect(wall.locator(".card strong")).to_contain_text([role_words] * 4)
            wait_for(lambda: sum(painted(wall, tint) for tint in tints), "roles in the lanes")
            button(host, "Pause").click()
            assert violations(wall) == []


def test_a_watcher_has_no_controls_and_a_stranger_sees_nothing(browser, real_minute, tmp_path):
    config, token = tmp_path / "room.yaml", "w" * 20
    config.write_text(f"server: {{watch_token: {token}}}")
    with (
        serve("replay", real_minute, "--speed", 0.5, "--config", config) as srr,
        visit(browser, srr.address("/", token=None)) as page,
    ):
        expect(page.get_by_role("heading")).to_have_text("This link is no longer valid")
        page.goto(srr.url)
        expect(button(page, "Pause")).to_be_visible()
        page.goto(srr.address("/", token=token))
        expect(page.locator(".card")).to_have_count(4)
        expect(button(page, "Pause")).to_be_hidden()
        expect(page.get_by_role("switch", name="Roles on the wall")).to_be_hidden()
        expect(page.locator(".clock")).not_to_have_text("0:00")
        page.get_by_role("slider").press("Home")
        with page.expect_response(re.compile("/audio")) as answer:
            button(page, "Listen").click()
        assert answer.value.ok


def test_a_replay_is_listened_to_in_step(browser, real_minute):
    with serve("replay", real_minute, "--speed", 0.1) as srr, visit(browser, srr.url, SPY) as page:
        listen = button(page, "Listen")
        expect(listen).to_be_disabled()
        page.get_by_label("Speed").select_option("1")
        with page.expect_request(re.compile("/audio")) as asked:
            earliest = srr.health()["t"]
            listen.click()
        start = float(re.search(r"start=([\d.]+)", asked.value.url)[1])
        assert earliest - 5 <= start <= srr.health()["t"] + 0.01
        assert wait_for(lambda: page.evaluate("pieces"), "a piece")[0]["peak"] > 0.01
        page.get_by_label("Speed").select_option("60")
        expect(listen).to_have_attribute("aria-pressed", "false")

        # From an earlier moment, the sound carries this view forward, piece upon piece.
        expect(page.locator(".state")).to_have_text("Ended")
        page.get_by_role("slider").fill("30")
        page.evaluate("pieces.length = 0")
        listen.click()
        wait_for(lambda: page.evaluate("pieces.length") > 1, "the second piece")
        first, second, *_ = page.evaluate("pieces")
        assert second["due"] == pytest.approx(first["due"] + first["seconds"], abs=0.001)
        expect(page.locator(".banner h2")).to_have_text(re.compile(r"At 0:(3[6-9]|[45]\d)"))
