"""How quickly the page and the report open a long meeting, and how smoothly they then scrub.

    python -m benchmarks.page [--hours 8] [--people 4]

The meeting's timing is made up. The peer is Chromium itself, fetching and parsing the same record
and drawing nothing. It runs without a GPU.
"""

import argparse
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.browser import chromium, visit
from tests.support.discussion import discussion, write_rttm
from tests.support.serving import serve

OPEN_TARGET_MS = 2000
RUNS = 3

# Notes when the frame after the timeline's first drawing begins.
WATCH = """
window.opened = new Promise((resolve) => {
  const drawn = () => requestAnimationFrame(() => resolve(performance.now()));
  new MutationObserver((changes) => {
    if (changes.some(({ target }) => target.tagName === "CANVAS")) drawn();
  }).observe(document, { subtree: true, attributeFilter: ["aria-label"] });
});
"""
PARSE = """async () => {
  const began = performance.now();
  for (let seq = 0, text; (text = await (await fetch(`/events?since=${seq}`)).text()); ) {
    seq = JSON.parse(`[${text.trim().replaceAll("\\n", ",")}]`).at(-1).seq;
  }
  return performance.now() - began;
}"""
# Drags the slider through the whole meeting, a step each frame.
SCRUB = """async () => {
  const slider = document.querySelector("input[type=range]");
  const frame = () => new Promise(requestAnimationFrame);
  const gaps = [];
  for (let step = 1, before = await frame(); step < 120; step++) {
    slider.valueAsNumber = (slider.max * step) / 120;
    slider.dispatchEvent(new Event("input"));
    const now = await frame();
    gaps.push(now - before);
    before = now;
  }
  return gaps;
}"""


def measure(browser, url):
    """The milliseconds to open and between frames, and the megabytes of JavaScript's heap."""
    openings = []
    for run in range(RUNS):
        with visit(browser, url, WATCH) as page:
            openings.append(page.evaluate("opened"))
            if run == RUNS - 1:
                frames = page.evaluate(SCRUB)
                heap = page.context.new_cdp_session(page).send("Runtime.getHeapUsage")["usedSize"]
    return statistics.median(openings), frames, heap / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--hours", type=float, default=8)
    parser.add_argument("--people", type=int, default=4)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        talk = discussion(options.people, options.hours * 3600)
        timeline, out = write_rttm(Path(scratch, "long.rttm"), talk), Path(scratch, "meeting")
        with serve("replay", timeline, "--speed", 1_000_000, "--out", out) as srr:
            srr.printed("Report:")
            turns = len((out / "speech.rttm").read_text().splitlines())
            report = out / "report.html"
            print(f"{options.hours:g} h, {options.people} people, {turns:,} made-up turns")
            with chromium() as browser:
                with visit(browser, srr.url, WATCH) as page:
                    page.evaluate("opened")
                    peer = statistics.median(page.evaluate(PARSE) for _ in range(RUNS))
                print(f"Fetching and parsing the record alone: {peer:.0f} ms")
                print(f"report.html: {report.stat().st_size / 1e6:.2f} MB\n")
                print(
                    f"{'':8}{'opens':>9}{'× peer':>8}{'frame':>9}{'95% of':>9}{'heap':>8}  target"
                )
                for name, url in (("page", srr.url), ("report", report.as_uri())):
                    opens, frames, heap = measure(browser, url)
                    slow = statistics.quantiles(frames, n=20)[-1]
                    verdict = "met" if opens < OPEN_TARGET_MS else "missed"
                    print(
                        f"{name:8}{opens:6.0f} ms{opens / peer:8.1f}"
                        f"{statistics.median(frames):6.1f} ms{slow:6.1f} ms{heap:5.0f} MB"
                        f"  opens in {OPEN_TARGET_MS} ms: {verdict}"
                    )


if __name__ == "__main__":
    main()
