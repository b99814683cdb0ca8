"""The nginx block of docs/hosting.md, run as it is written but for its ports and one path."""

import os
import re
import shutil
import subprocess
from contextlib import closing
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from scripts.browser_harness import CHART, ROOT, await_health, free_port, serve, settle


@pytest.fixture
def proxy(browser, tmp_path):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if not nginx:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    block = re.search(
        r"```nginx\n(.*?)```", (ROOT / "docs" / "hosting.md").read_text("utf-8"), re.S
    )[1]
    (tmp_path / "mvbounds.passwords").write_text("class:{PLAIN}letmein\n")
    with serve(tmp_path / "log", prefix="mvbounds", MVBOUNDS_PROFILE="hosted") as (url, _):
        port = free_port()
        block = block.replace(":8501", f":{urlsplit(url).port}").replace(":8080", f":{port}")
        block = block.replace("/etc/nginx", str(tmp_path))
        spools = "".join(
            f"{kind}_temp_path {kind};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}\n"
            f"http {{ access_log off; error_log errors warn; {spools}\n{block} }}"
        )
        process = subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "errors"])
        try:
            address = f"http://127.0.0.1:{port}/mvbounds"
            await_health(address, process)  # needs no sign-in
            yield address
        finally:
            process.kill()
            process.wait()


def test_sign_in_deep_link_upload_and_download_under_a_prefix(browser, proxy, people, tmp_path):
    with closing(browser.new_context()) as stranger:
        assert stranger.request.get(f"{proxy}/").status == 401
    with closing(
        browser.new_context(http_credentials={"username": "class", "password": "letmein"})
    ) as member:
        page = member.new_page()
        moved = member.request.get(f"{proxy}?data=Letter&voters=5", max_redirects=0)
        assert moved.headers["location"] == "/mvbounds/?data=Letter&voters=5"
        page.goto(f"{proxy}/data?voters=5")
        settle(page)
        expect(page.get_by_test_id("stMain")).to_contain_text("25MB per file")
        rows = people.sample(60_000, replace=True, random_state=0)
        incomes = np.random.default_rng(0).uniform(200, 90_000, len(rows)).round(1)
        table = rows.assign(income=incomes).to_csv(index=False).encode()
        page.locator("input[type=file]").set_input_files(
            {"name": "t.csv", "mimeType": "text/csv", "buffer": table}
        )
        page.get_by_role("button", name="Yes, this is the label").click()
        page.get_by_role("button", name="Next: see its guarantee").click()
        expect(page.locator(CHART).first).to_be_visible(timeout=60_000)
        with page.expect_download() as download:
            page.get_by_role("button", name="CSV").first.click()
        assert download.value.path().read_text().startswith("method,predictor,bound")
    assert "temporary file" not in (tmp_path / "errors").read_text()
