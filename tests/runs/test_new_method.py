"""A method is one module and one line, as docs/architecture.md says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mvbounds

ROOT = Path(__file__).parents[2]
USE = """
from streamlit.testing.v1 import AppTest
from mvbounds.cli import main
main(["run", "moons", "--voters", "5", "--method", "half", "--report", "report.html"])
app = AppTest.from_file("app.py", default_timeout=120)
app.query_params.update(data="Moons", voters="5", method="First half")
app.switch_page("pages/export.py").run()
print("EXPORT", *(element.value for element in [*app.markdown, *app.caption]))
"""


@pytest.mark.slow
def test_following_the_architecture_page_adds_a_method(tmp_path):
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8").partition("### A method")[2]
    for folder in ("mvbounds", "pages"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "app.py", tmp_path)
    methods = tmp_path / "mvbounds" / "runs" / "methods"
    (methods / "half.py").write_text(re.search(r"```py\n(.*?)```", page, re.S)[1], "utf-8")
    line, catalog = re.search(r"add the line `(.*?)`", page)[1], methods / "catalog.py"
    catalog.write_text(catalog.read_text("utf-8").replace("\n]", f"\n{line}\n]", 1), "utf-8")
    (tmp_path / "use.py").write_text(USE, "utf-8")
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUTF8": "1"}
    printed = subprocess.check_output([sys.executable, "use.py"], cwd=tmp_path, env=environment)
    terminal, export = printed.decode().replace("\\", "").split("EXPORT")
    promise = mvbounds.run("moons", 5).certificate([1, 1, 1, 0, 0]).promise
    for place in (terminal, export, (tmp_path / "report.html").read_text("utf-8")):
        assert "The first half of the voters" in place
        assert promise in place
