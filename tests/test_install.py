"""An installed copy works from any folder, without the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import urllib.request

import pytest

from scripts.browser_harness import ROOT, serve

pytestmark = pytest.mark.slow

PROBE = """
from streamlit.testing.v1 import AppTest
from mvbounds.paths import SITE
page = AppTest.from_file(SITE / "app.py", default_timeout=120)
page.query_params["voters"] = "5"
assert not page.run().exception and any("errs on at most" in line.value for line in page.markdown)
assert page.switch_page("pages/study.py").run().get("plotly_chart")
print(SITE)
"""


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the working tree as it is now."""
    copy = tmp_path_factory.mktemp("source") / "mvbounds"
    shutil.copytree(
        ROOT, copy, ignore=shutil.ignore_patterns(".git", ".venv*", ".*_cache", "__pycache__")
    )
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "test"]):
        subprocess.run(["git", *command], cwd=copy, check=True)
    return copy


def test_an_installed_copy_runs_anywhere(repository, tmp_path):
    """pip builds a wheel from what git has, and installs that."""
    target, source = tmp_path / "installed", f"git+{repository.as_uri()}"
    install = [sys.executable, "-m", "pip", "-q", "install", "--no-deps", "--target"]
    subprocess.run([*install, target, source], check=True)
    # -S skips the path file through which the checkout itself is installed.
    paths = {"PYTHONPATH": os.pathsep.join([str(target), sysconfig.get_path("purelib")])}
    python, elsewhere = [sys.executable, "-S"], {"cwd": tmp_path, "env": os.environ | paths}
    command = [*python, str(target / "bin" / "mvbounds")]

    printed = subprocess.check_output(
        [*command, "run", "satimage", "--voters", "3", "--json"], **elsewhere
    )
    assert json.loads(printed)["data"]["rows"] == 6435
    assert subprocess.check_output([*python, "-c", PROBE], text=True, **elsewhere).startswith(
        str(target)
    )
    assert (target / "mvbounds/site/.streamlit/config.toml").exists()  # it keeps to loopback
    with serve(tmp_path / "log", [*command, "app"], **paths) as (url, _):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(url) as response:
            assert response.status == 200
    assert "Network URL" not in (tmp_path / "log").read_text()  # so the packaged config was read
