import os

import pytest

from scripts.browser_harness import chromium, find_chromium, serve


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "no Chromium on PATH or in $CHROMIUM"
        )
    with chromium() as started:
        yield started


@pytest.fixture(scope="package")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="package")
def url(browser, log):
    with serve(log) as (address, _):
        yield address


@pytest.fixture
def page(browser):
    """A new visitor. The test fails if the page asks for anything beyond the app's address."""
    context, hosts = browser.new_context(viewport={"width": 1280, "height": 720}), set()
    context.on(
        "request",
        lambda request: hosts.update(request.url.split("/")[2:3] * request.url.startswith("http")),
    )
    yield context.new_page()
    context.close()
    assert len(hosts) <= 1
    assert all(host.startswith("127.0.0.1:") for host in hosts)
