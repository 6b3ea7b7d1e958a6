"""A real browser for the pages' tests, which are skipped where there is none."""

import shutil

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := next(filter(None, map(shutil.which, NAMES)), None)):
        pytest.skip("no Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def open_page(browser, tmp_path):
    """Open some HTML from a file, in a window of a given width. An error in its script fails."""
    errors, page = [], browser.new_page()
    page.on("pageerror", lambda error: errors.append(error))

    def opened(source, width=1366):
        (file := tmp_path / "page.html").write_text(source, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(file.as_uri())
        return page

    yield opened
    page.close()
    assert not errors
