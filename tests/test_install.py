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
page = AppTest.from_file(SITE / "app.py", default_timeout=120).run()
assert not page.exception and any("errs on at most" in line.value for line in page.markdown)
assert page.switch_page("pages/study.py").run().get("plotly_chart")
print(SITE)
"""


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "-q", *map(str, arguments)], check=True)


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


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_runs_anywhere(route, repository, tmp_path):
    source = f"git+{repository.as_uri()}"
    if route == "wheel":
        pip("wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
        (source,) = tmp_path.glob("*.whl")
    pip("install", "--no-deps", "--target", target := tmp_path / "installed", source)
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
    with serve(tmp_path / "log", [*command, "app"], **paths) as (url, _):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(url) as response:
            assert response.status == 200
    assert "Network URL" not in (tmp_path / "log").read_text()  # so the packaged config was read
