"""Photographs the tour of a simulated fleet.

python -m tests.browser.screenshots           makes docs/images again
python -m tests.browser.screenshots FOLDER    every view, in both themes and at a phone's width
"""

import sys
import tempfile
from pathlib import Path

from tests.browser.chromium import DESKTOP, PHONE, running_chromium
from tests.browser.pages import choose_in_account_menu, sign_in
from tests.browser.tour import STOPS, furnished_dashboard
from tests.support.needs import REPOSITORY

NODES = 40
MANUAL_HEIGHTS = {"fleet": 900, "node": 900, "pod": 1200, "findings": 1200, "alerts": 800, "rule": 800}
LOOKS = {"light": ("light", DESKTOP), "dark": ("dark", DESKTOP), "phone": ("light", PHONE)}


def for_the_manual(page, tour):
    for name, height in MANUAL_HEIGHTS.items():
        page.set_viewport_size({**DESKTOP, "height": height})
        tour.go(page, name)
        page.screenshot(path=REPOSITORY / f"docs/images/{name}.png", animations="disabled")


def every_view(page, tour, folder):
    for name in STOPS:
        tour.go(page, name)
        in_every_look(page, folder, name)
    tour.go(page, "users")
    choose_in_account_menu(page, "API")
    page.get_by_text("Every change, in order").wait_for()
    in_every_look(page, folder, "api")
    page.context.clear_cookies()
    page.goto(tour.server.url)
    page.get_by_label("Username").wait_for()
    in_every_look(page, folder, "sign-in")


def in_every_look(page, folder, name):
    for look, (scheme, viewport) in LOOKS.items():
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(viewport)
        page.screenshot(path=folder / f"{name}-{look}.png", full_page=True, animations="disabled")
    page.set_viewport_size(DESKTOP)


def main(folder=None):
    with (
        tempfile.TemporaryDirectory() as scratch,
        furnished_dashboard(Path(scratch), NODES) as tour,
        running_chromium() as browser,
    ):
        page = browser.new_page(viewport=DESKTOP, timezone_id="UTC")
        sign_in(page, tour.server)
        if folder:
            every_view(page, tour, Path(folder))
        else:
            for_the_manual(page, tour)


if __name__ == "__main__":
    main(*sys.argv[1:])
