import os

import pytest

from tests.lab_driver import NO_BROWSER, find_browser, headless_browser


# Not session-wide: Playwright keeps an event loop running, which would disturb the notebook tests.
@pytest.fixture(scope="module")
def browser():
    """Playwright's handle on a headless Chromium or Chrome."""
    path = find_browser()
    if path is None:
        if os.environ.get("KNNLAB_REQUIRE_BROWSER") == "1":
            pytest.fail(NO_BROWSER, pytrace=False)
        pytest.skip(NO_BROWSER)
    with headless_browser(path) as browser:
        yield browser
