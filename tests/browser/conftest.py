import os

import pytest
from playwright.sync_api import expect

from scripts.browser_harness import chromium, find_chromium, serve

expect.set_options(timeout=60_000)

# No page lives long enough to repay optimised code, or the collection of its garbage.
SHORT_LIVED = (
    "--js-flags=--no-opt --no-maglev --no-flush-bytecode"
    " --min-semi-space-size=64 --initial-old-space-size=512"
)


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "no Chromium on PATH or in $CHROMIUM"
        )
    with chromium(SHORT_LIVED) as started:
        yield started


@pytest.fixture(scope="package")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="package")
def server(browser, log):
    with serve(log) as started:
        yield started


@pytest.fixture(scope="package")
def url(server):
    return server[0]


@pytest.fixture(scope="package")
def tab(browser):
    """One for all tests, since a new one takes seconds to compile Streamlit and Plotly."""
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture
def page(tab, url):
    """A new visitor. The test fails if the page asks for anything beyond the app's address."""
    asked = []

    def note(request):
        asked.append(request.url)

    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.on("request", note)
    yield tab
    tab.remove_listener("request", note)
    tab.mouse.move(0, 0)
    tab.goto(f"{url}/_stcore/health")  # ends the session, and keeps the compiled scripts
    tab.evaluate("localStorage.clear(); sessionStorage.clear()")
    tab.context.clear_cookies()
    devtools = tab.context.new_cdp_session(tab)
    devtools.send("Page.resetNavigationHistory")
    devtools.detach()
    hosts = {address.split("/")[2] for address in asked if address.startswith("http")}
    assert len(hosts) <= 1
    assert all(host.startswith("127.0.0.1:") for host in hosts)
