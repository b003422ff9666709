"""Chromium, for the tests of the page and the report, and for their benchmark."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from tests.support.needs import ROOT, need

PATIENCE_MS = 60_000
AXE = ROOT / "node_modules/axe-core/axe.min.js"
LAPTOP = {"width": 1440, "height": 900}
PHONE = {"width": 360, "height": 740}
WALL = {"width": 1920, "height": 1080}
AWKWARD_NAMES = ["<b>Sam</b>", "=1+1", "Zoë", "李伟"]
CUTTABLE = """window.WebSocket = class extends WebSocket {
  constructor(url) { super(window.cut ? new URL("/nowhere", url) : url); window.socket = this; }
};"""
"""A script after which no websocket opens while `cut` is true. The latest is `socket`."""
NO_WEBSOCKET = f"{CUTTABLE} window.cut = true;"


@contextmanager
def chromium(sound=None):
    """The browser on PATH. Playwright itself turns off its background traffic.

    It is muted, unless `sound` gives the environment of a sound server to play through.
    """
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    path = next(found, None)
    need(path, "no Chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path,
            args=["--disable-gpu", "--disable-quic", "--use-fake-device-for-media-stream"],
            ignore_default_args=["--mute-audio"] if sound else None,
            env=os.environ | (sound or {}),
        )
        yield browser
        browser.close()


@contextmanager
def visit(browser, url, script=None, **options):
    """A page at this address. It must throw nothing, break no policy and ask no other host.

    `script` runs before the page's own; `options` are those of a Playwright context.
    """
    faults = []

    def requested(request):
        asked = urlsplit(request.url)
        if asked.scheme not in ("blob", "data", "file") and asked.netloc != urlsplit(url).netloc:
            faults.append(f"an outside request: {request.url}")

    def logged(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    with browser.new_context(**{"viewport": LAPTOP} | options) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on("console", logged)
        page.on("request", requested)
        page.on("websocket", requested)
        if script:
            page.add_init_script(script)
        page.goto(url)
        try:
            yield page
        finally:
            assert not faults, "\n".join(faults)


def phone_at(browser, link, script=None):
    """A phone whose owner has gone past the certificate's warning, and allows the microphone."""
    options = {"viewport": PHONE, "ignore_https_errors": True, "permissions": ["microphone"]}
    return visit(browser, link, script, **options)


def violations(page):
    """Everything that axe-core finds on the page as it stands, in light and in dark."""
    need(AXE.exists(), "no axe-core; run `npm ci`")
    page.evaluate(AXE.read_text(encoding="utf-8"))
    found = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        for rule in page.evaluate("axe.run({preload: false})")["violations"]:
            found += [f"{scheme}: {rule['id']}: {node['html'][:200]}" for node in rule["nodes"]]
    return found


def overflow(page):
    """The pixels by which the page is wider than its window."""
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


def spilling(page, selector):
    """The text of each of these elements whose content is wider than it is."""
    page.locator(selector).first.wait_for()
    return page.locator(selector).evaluate_all(
        "all => all.filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.textContent)"
    )


def shares(page, term):
    """Every card's percentage in the row of this name."""
    return page.locator(".shares > div", has_text=term).locator("b")


def ticks(page, part):
    """Where the bars in this part of the page mark an even share."""
    return page.locator(f"{part} .bar").evaluate_all(
        "all => all.map((bar) => Number(bar.style.getPropertyValue('--even')))"
    )


def painted(page, colour, lane=None):
    """How many pixels of the timeline, or of one lane, have the colour of this CSS variable."""
    return page.locator("canvas").evaluate(_COUNT_PIXELS, [colour, lane])


_COUNT_PIXELS = """async (canvas, [colour, lane]) => {
  await new Promise(requestAnimationFrame);
  const whole = canvas.getBoundingClientRect();
  const name = document.querySelector(".lane-names").children[lane];
  const part = name?.getBoundingClientRect() ?? whole;
  const scale = canvas.height / whole.height;
  const box = [0, (part.top - whole.top) * scale, canvas.width, part.height * scale];
  const { data } = canvas.getContext("2d").getImageData(...box);
  const hex = getComputedStyle(canvas).getPropertyValue(`--${colour}`);
  const wanted = Number.parseInt(`${hex.slice(1)}ff`, 16);
  const pixels = new DataView(data.buffer);
  let count = 0;
  for (let i = 0; i < data.length; i += 4) count += pixels.getUint32(i) === wanted;
  return count;
}"""


def card(page, participant):
    return page.locator(f'.card[data-person="{participant}"]')
