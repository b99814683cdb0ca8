"""A bound is one module and one line, as docs/architecture.md says."""

import json
import math
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.rule import BoundRule
from tests.helpers import make_votes

ROOT = Path(__file__).parents[2]
USE = """
import json, mvbounds
from mvbounds.plots.bounds import bounds_against_error
from mvbounds.reporting.frames import bounds_frame
result = mvbounds.run("moons", 5)
mvbounds.study("moons", 1, "study.csv", n_voters=5, n_jobs=1)
figure = bounds_against_error(bounds_frame(result, ["tnd"], ["pinsker"]))
print(json.dumps({
    **result.certificate().to_dict(),
    "stored": mvbounds.read_study("study.csv").query("weighting == 'tnd'")["pinsker"].item(),
    "drawn": [figure.data[-1].name, figure.data[-1].y[0]],
    "old rows": len(mvbounds.read_study("old.csv")),
}))
"""


@pytest.mark.slow
def test_following_the_architecture_page_adds_a_bound(tmp_path):
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    bounds = shutil.copytree(ROOT / "mvbounds", tmp_path / "mvbounds") / "theory" / "bounds"
    (bounds / "pinsker.py").write_text(re.search(r"```py\n(.*?)```", page, re.S)[1], "utf-8")
    line, catalog = re.search(r"add the line `(.*?)`", page)[1], bounds / "catalog.py"
    catalog.write_text(catalog.read_text("utf-8").replace("\n]", f"\n{line}\n]", 1), "utf-8")
    shutil.copy(ROOT / "tests" / "fixtures" / "format-1" / "study.csv", tmp_path / "old.csv")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    found = json.loads(
        subprocess.check_output([sys.executable, "-c", USE], cwd=tmp_path, env=environment)
    )
    g, kl, n = (found["moments"][key] for key in ("g", "kl", "n"))
    expected = pytest.approx(2 * g + math.sqrt(2 * (kl + math.log(40 * n**0.5)) / n))
    assert found["bounds"]["pinsker"] == expected
    assert found["stored"] == expected
    assert found["drawn"] == ["Pinsker", expected]
    assert found["old rows"] == 14


def test_a_bound_can_read_whole_rows_and_the_prior():
    def all_wrong(evidence, delta):
        votes = evidence.votes
        rows, voters = votes.whole_rows(evidence.prior), evidence.prior > 0
        return (votes.codes[rows][:, voters] != votes.label_codes[rows, None]).all(axis=1).mean()

    votes, prior = make_votes(), np.array([0.5, 0.5, 0])
    pairs = [(p, y) for p, y in zip(votes.predictions, votes.labels, strict=True)]
    wrong = [p[0] != y and p[1] != y for p, y in pairs if None not in (p[0], p[1])]
    evidence = Evidence.of(votes, prior, prior)
    assert evidence.whole_rows == len(wrong)
    assert BoundRule("toy", all_wrong).evaluate(evidence, 0.05).value == np.mean(wrong)
