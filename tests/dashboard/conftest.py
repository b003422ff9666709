import pytest

from tests.support.browser import chromium


@pytest.fixture(scope="module")
def browser():
    """For a module, no longer: Playwright keeps an event loop running while it is open."""
    with chromium() as opened:
        yield opened
