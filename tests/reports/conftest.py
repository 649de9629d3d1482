import shutil
from pathlib import Path

import pytest

from enderproof.verify.publish.report import report
from tests.reports.journals import filmed_run

STAND_IN = Path(__file__).parents[2] / "fixtures/runs/nether-final-08"


@pytest.fixture(scope="session")
def filmed(tmp_path_factory):
    return filmed_run(tmp_path_factory.mktemp("reports") / "run [é] 1")


@pytest.fixture(scope="session")
def filmed_page(filmed):
    return report(filmed, filmed.parent / "pages/filmed.html")


@pytest.fixture(scope="session")
def team(tmp_path_factory):
    from fixtures.team.generate import generate

    return generate(tmp_path_factory.mktemp("team"))


# Playwright's event loop would stay in the way of other tests for as long as a wider scope lasted.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Install Chromium to test reports in a browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails on any console error, and on any request but for a local file."""
    faults, pages = [], []

    def open_page(path, width=1360, **options):
        page = browser.new_page(viewport={"width": width, "height": 860}, **options)
        page.on(
            "console", lambda message: message.type in ("error", "warning") and faults.append(message.text)
        )
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "request", lambda one: one.url.startswith(("file:", "data:", "blob:")) or faults.append(one.url)
        )
        page.faults = faults
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []
