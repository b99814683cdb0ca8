"""A bound or a method is one module and one line, as docs/architecture.md says."""

import math
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mvbounds
from mvbounds.reporting.statements import guarantees

ROOT = Path(__file__).parents[2]
USE = """
import mvbounds
from streamlit.testing.v1 import AppTest
from mvbounds.cli import main
main(["run", "moons", "--voters", "5", "--method", "half", "--report", "report.html"])
app = AppTest.from_file("app.py", default_timeout=120)
app.query_params.update(data="Moons", voters="5", method="First half")
app.switch_page("pages/export.py").run()
print("PART", *(element.value for element in [*app.markdown, *app.caption]), "PART")
result = mvbounds.run("moons", 5)
mvbounds.study("moons", 1, "new.csv", n_voters=5, n_jobs=1)
stored = mvbounds.read_study("new.csv").query("weighting == 'tnd'")["pinsker"].item()
drawn = mvbounds.plot_bounds(result, ["tnd"], ["pinsker"]).data[-1].y[0]
print(result.certificate().bounds["pinsker"].value, stored, drawn)
assert len(mvbounds.read_study("old.csv")) == 14
"""


@pytest.mark.slow
def test_following_the_architecture_page_adds_a_bound_and_a_method(tmp_path):
    for folder in ("mvbounds", "pages"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "app.py", tmp_path)
    shutil.copy(ROOT / "tests" / "fixtures" / "format-1" / "study.csv", tmp_path / "old.csv")
    for what, path in (("bound", "theory/bounds/pinsker.py"), ("method", "runs/methods/half.py")):
        page = (ROOT / "docs" / "architecture.md").read_text("utf-8").partition(f"### A {what}")[2]
        module = tmp_path / "mvbounds" / path
        module.write_text(re.search(r"```py\n(.*?)```", page, re.S)[1], "utf-8")
        line, catalog = re.search(r"add the line `(.*?)`", page)[1], module.with_name("catalog.py")
        catalog.write_text(catalog.read_text("utf-8").replace("\n]", f"\n{line}\n]", 1), "utf-8")
    (tmp_path / "use.py").write_text(USE, "utf-8")
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUTF8": "1"}
    printed = subprocess.check_output([sys.executable, "use.py"], cwd=tmp_path, env=environment)
    terminal, export, figures = printed.decode().replace("\\", "").split("PART")
    result = mvbounds.run("moons", 5)
    for place in (terminal, export, (tmp_path / "report.html").read_text("utf-8")):
        assert "The first half of the voters" in place
        assert guarantees.promise(result.certificate([1, 1, 1, 0, 0])) in place
    g, kl, n = (result.certificate().to_dict()["moments"][key] for key in ("g", "kl", "n"))
    expected = 2 * g + math.sqrt(2 * (kl + math.log(40 * n**0.5)) / n)
    assert list(map(float, figures.split())) == pytest.approx([expected] * 3)
