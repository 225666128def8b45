import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.needs import require

DESKTOP = {"width": 1440, "height": 900}
PHONE = {"width": 360, "height": 740}
# This only ends a test that would hang.
PATIENCE_MS = 60_000
# The first has no window to draw for each test, which costs more than most tests do.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextmanager
def running_chromium():
    executable = require(next(filter(None, map(shutil.which, _PROGRAMS)), None), "Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=_OFFLINE)
        yield browser
        browser.close()
