"""Each way in loads only what it needs."""

import subprocess
import sys
from pathlib import Path

import pytest

VOTES = str(Path(__file__).parents[1] / "fixtures" / "format-1" / "votes.csv")
HEAVY = {"numpy", "pandas", "scipy", "sklearn", "streamlit", "plotly"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["-c", "import mvbounds.datasets.catalog"], {"pandas", "sklearn"}),
        (["-m", "mvbounds", "--help"], HEAVY),
        (["-m", "mvbounds", "certify", VOTES], {"sklearn"}),
        (["-m", "mvbounds", "certify", VOTES, "--json"], {"sklearn"}),
    ],
)
def test_heavy_libraries_stay_unloaded(arguments, unwanted):
    log = subprocess.run(
        [sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True, check=True
    ).stderr
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert "mvbounds" in loaded
    assert not loaded & unwanted
