"""A real Chromium for the pages' tests, which skip without it."""

import shutil
from contextlib import contextmanager

import pytest

PATIENCE_MILLISECONDS = 120_000
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run"]

MARKUP = "<img src=x onerror=document.title='run'></script><b>bold</b>"


@contextmanager
def chromium():
    """While this is open the thread has a running event loop, so call `asyncio.run` in another."""
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("chromium is not on PATH")
    playwright.expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=_OFFLINE + _QUIET)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def visit(browser, url, **options):
    """A page that must raise no error, break no rule of its content policy and ask no other server."""
    faults = []
    with browser.new_context(**{"viewport": {"width": 1440, "height": 900}} | options) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        page.goto(url)
        yield page
    assert not faults, faults
