"""Reading reports in Chromium."""

import re

from tests.support.browser import visit


def offline(browser, path, **options):
    return visit(browser, path.as_uri(), offline=True, **options)


def rows(page, title):
    table = page.get_by_role("region", name=title).locator("tbody tr")
    table.first.wait_for(state="attached")
    return [row.locator("th, td").all_text_contents() for row in table.all()]


def seconds(words):
    units = {"h": 3600, "min": 60, "s": 1}
    return sum(int(count) * units[unit] for count, unit in re.findall(r"(\d+) (\w+)", words))
