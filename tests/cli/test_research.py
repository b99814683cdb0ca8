"""A plugin's bounds and a prior, from the command line."""

import json

import pytest

import mvbounds
from mvbounds.cli.commands import main
from mvbounds.paths import SAMPLE_DATA

PLUGIN = """
import mvbounds
FACTOR = 3
def formula(evidence, delta):
    return FACTOR * evidence.gibbs
rule = mvbounds.BoundRule("Triple", formula, label="Thrice")
"""
RUN = ["moons", "--voters", "4", "--rows", "900"]


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    return ["--plugin", str(tmp_path / "mine.py")]


@pytest.mark.parametrize(
    "command", [["run", *RUN], ["certify", str(SAMPLE_DATA / "example_votes.csv")]]
)
def test_a_plugins_bound_is_shown_and_is_a_method(command, plugin, capsys):
    assert main([*command, *plugin]) == 0
    assert "Thrice (your own)" in capsys.readouterr().out
    assert main([*command, *plugin, "--method", "Triple", "--json"]) == 0
    document = json.loads(capsys.readouterr().out)
    document = document.get("certificate", document)
    assert document["guarantee"] == {"bound": "Triple", "value": 3 * document["moments"]["g"]}


@pytest.mark.slow
def test_a_plugin_reaches_a_studys_workers_and_its_file(plugin, tmp_path, capsys):
    study = ["study", *RUN, "--out", str(tmp_path / "study.csv"), "--jobs", "2", "--repeats"]
    assert main([*study, "2", *plugin]) == 0
    table = mvbounds.read_study(tmp_path / "study.csv")
    assert table["Triple"].tolist() == pytest.approx((3 * table["g"]).tolist())
    assert main([*study, "4"]) == 2
    assert "own_bounds" in capsys.readouterr().err


@pytest.mark.parametrize(("code", "cause"), [("1 / 0", "ZeroDivisionError"), ("", "no bound")])
def test_a_bad_plugin_is_named(code, cause, tmp_path, capsys):
    (tmp_path / "bad.py").write_text(code)
    assert main(["run", *RUN, "--plugin", str(tmp_path / "bad.py")]) == 2
    assert cause in capsys.readouterr().err


def test_a_prior_is_used_and_recorded(capsys):
    assert main(["run", *RUN, "--prior", "1,1,2,0", "--json"]) == 0
    entry = json.loads(capsys.readouterr().out)["weightings"]["tnd"]
    assert (entry["prior"], entry["weights"][3]) == ([0.25, 0.25, 0.5, 0], 0)


def test_a_plugin_may_define_a_dataclass(tmp_path):
    start = "from __future__ import annotations\nimport dataclasses\n"
    (tmp_path / "mine.py").write_text(f"{start}@dataclasses.dataclass\nclass A:\n  a: int{PLUGIN}")
    assert main(["run", *RUN, "--plugin", str(tmp_path / "mine.py")]) == 0


def test_latex_has_a_row_for_the_chosen_method(capsys):
    command = ["certify", str(SAMPLE_DATA / "example_votes.csv"), "--latex", "--method"]
    assert main([*command, "best"]) == 0
    assert "\nBest voter & " in capsys.readouterr().out
    assert main([*command, "tightest"]) == 0
    assert "\nTightest & " in capsys.readouterr().out
