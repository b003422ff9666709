"""The phone's page and the host's panel for it, over TLS, with Chromium's fake microphone."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.dashboard.stage import end_meeting
from tests.support.browser import NO_WEBSOCKET, PHONE, overflow, phone_at, violations, visit
from tests.support.microphones import joinable, phones_port
from tests.support.serving import recorded, wait_for

# Keeps each microphone track and wake lock that the page is given.
SPY = """window.tracks = [];
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = async (asked) => {
  const stream = await open(asked);
  tracks.push(...stream.getTracks());
  return stream;
};
navigator.wakeLock.request = async () =>
  (window.lock = { released: false, release() { this.released = true; } });"""


@contextmanager
def meeting(browser, *options):
    with joinable("--hop", 1, *options) as srr, visit(browser, srr.url) as host:
        yield srr, host, phones_port(srr).url


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def join(phone, name):
    phone.get_by_label("Your name").fill(name)
    press(phone, "Agree and join")


def expect_state(phone, word):
    expect(phone.locator("[role=status] strong")).to_have_text(word)


def listed(host, name):
    return host.get_by_label("Who has joined").locator("li", has_text=name)


def test_from_consent_through_a_lock_a_reload_muting_and_leaving(browser):
    with (
        meeting(browser, "--keep-audio") as (srr, host, link),
        phone_at(browser, link, SPY) as phone,
    ):
        expect(host.locator(".join code").first).to_have_text(link)
        expect(host.locator(".join")).to_contain_text("not private", use_inner_text=True)
        expect(phone.locator("main")).to_contain_text("The sound is recorded too.")
        assert violations(phone) == []
        assert phone.evaluate("tracks.length") == 0

        join(phone, "<b>Ana</b>")
        expect_state(phone, "Microphone on")
        expect(listed(host, "<b>Ana</b>")).to_contain_text("Connected")
        settings = phone.evaluate("tracks[0].getSettings()")
        processing = ("echoCancellation", "noiseSuppression", "autoGainControl")
        assert [settings[name] for name in processing] == [False] * 3
        phone.wait_for_selector("meter:not([value='-70'], [value='-100'])")
        wait_for(lambda: phone.evaluate("window.lock?.released === false"), "a wake lock")

        phone.evaluate("for (const track of tracks) track.stop(); lock.release()")  # as a lock does
        alive = "tracks.at(-1).readyState === 'live' && !lock.released"
        wait_for(lambda: phone.evaluate(alive), "the microphone to start again")
        press(phone, "Mute")
        expect(listed(host, "Ana")).to_contain_text("Muted")
        phone.reload()
        expect_state(phone, "Muted")
        press(phone, "Unmute")
        expect(listed(host, "Ana")).to_contain_text("Connected")
        assert violations(phone) == []
        assert overflow(phone) <= 0

        press(phone, "Leave")
        expect(listed(host, "Ana")).to_contain_text("Has left")
        assert phone.evaluate("tracks.every((track) => track.readyState === 'ended')")
        phone.reload()
        expect_state(phone, "You have left")
        assert phone.evaluate("tracks.length") == 0
        press(phone, "Join again")
        expect(listed(host, "Ana")).to_contain_text("Connected")
        joins = [e["participants"] for e in recorded(srr.folder) if e.get("code") == "joined"]
        assert {id for (id,) in joins} == {"A"}


def test_each_phone_sees_and_saves_its_own_with_or_without_a_websocket(browser):
    with (
        meeting(browser) as (srr, host, link),
        phone_at(browser, link) as ana,
        phone_at(browser, link, NO_WEBSOCKET) as ben,
    ):
        join(ana, "Ana")
        with ben.expect_response(re.compile("/mic/audio")) as posted:
            join(ben, "Benedict")
        assert posted.value.status == 204
        for phone, name in [(ana, "Ana"), (ben, "Benedict")]:
            expect(listed(host, name)).to_contain_text("Connected")
            expect(phone.locator(".card")).to_contain_text("Talk time")
            expect(phone.locator(".name")).to_have_text([name])
        end_meeting(host)
        expect(ben.get_by_role("link", name="Save my report")).to_be_visible()
        assert srr.wait() == 0
        expect_state(ana, "Ended")
        with ana.expect_download() as saved:
            ana.get_by_role("link", name="Save my report").click()
        saved.value.save_as(own := srr.folder / "own.html")
    with visit(browser, own.as_uri()) as page:
        expect(page.locator("body")).to_contain_text("Ana")
        expect(page.locator("body")).not_to_contain_text("Benedict")


def test_the_host_removes_someone_and_closes_the_door(browser):
    with meeting(browser) as (_, host, link), phone_at(browser, link) as phone:
        join(phone, "Ana")
        expect(listed(host, "Ana")).to_contain_text("Connected")
        host.set_viewport_size(PHONE)
        assert overflow(host) <= 0
        assert violations(host) == []
        press(host, "Remove Ana")
        expect_state(phone, "Removed")
        expect(phone.get_by_role("button")).to_have_count(0)

        host.get_by_role("switch", name="Door open").click()
        expect(host.locator(".join")).to_contain_text("The door is closed")
        phone.evaluate("localStorage.clear()")
        phone.reload()
        expect(phone.get_by_role("heading")).to_have_text("The door is closed")
        host.get_by_role("switch", name="Door open").click()
        expect(phone.get_by_label("Your name")).to_be_visible()
        phone.goto(f"{link}x")
        expect(phone.get_by_role("heading")).to_have_text("This link is no longer valid")


def test_a_blocked_microphone_is_explained_and_nobody_joins(browser):
    blocked = """navigator.mediaDevices.getUserMedia = () =>
      Promise.reject(new DOMException("", "NotAllowedError"));"""
    with meeting(browser) as (srr, _, link), phone_at(browser, link, blocked) as phone:
        join(phone, "Ana")
        expect(phone.get_by_role("alert")).to_contain_text("The microphone is blocked")
        assert not [event for event in recorded(srr.folder) if event.get("code") == "joined"]
