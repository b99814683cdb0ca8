"""A user's bound that raises is missing, with its cause, and casts no doubt on anything else."""

import json
import warnings

import pandas as pd
import pytest

import mvbounds
from mvbounds.cli.commands import main
from mvbounds.reporting.study_means import means_table
from mvbounds.stored.results_file import whole_runs
from mvbounds.studies.several import split_studies

MOONS = mvbounds.load_dataset("moons", rows=1000)
QUICK = {"n_voters": 4, "n_jobs": 1}
BROKEN = mvbounds.BoundRule("broken", lambda evidence, delta: 1 / 0)
CAUSE = "Its formula raised ZeroDivisionError: “division by zero”."


def studied(rule, **more):
    with warnings.catch_warnings(record=True, action="always") as said:
        table = mvbounds.study(MOONS, 2, bounds=[rule], **QUICK, **more)
    assert not any(issubclass(w.category, mvbounds.GuaranteeWarning) for w in said)
    return table, [str(w.message) for w in said]


def test_a_study_lacks_only_that_bound(tmp_path):
    table, said = studied(BROKEN, out=tmp_path / "study.csv")
    note = f"broken (your own) could not be computed in 2 of 2 runs. {CAUSE} No other bound is"
    assert said == [f"{note} affected."]
    assert table["broken"].isna().all()
    plain = mvbounds.study(MOONS, 2, **QUICK).drop(
        columns=["own_bounds", "bound_labels", "bound_failures"]
    )
    pd.testing.assert_frame_equal(table[plain.columns], plain)
    assert whole_runs(mvbounds.read_study(tmp_path / "study.csv")) == {("moons", 0), ("moons", 1)}
    latex, title = mvbounds.study_to_latex(table), mvbounds.plot_study(table).layout.title.text
    for text in (latex.partition("bottomrule")[2], title):
        assert ("ZeroDivisionError" in text, "warnings" in text) == (True, False)
    assert "broken" not in mvbounds.study_to_latex(table, bounds=["tnd"]).partition("toprule")[2]
    with pytest.raises(mvbounds.InputError, match="ZeroDivisionError"):
        mvbounds.study_to_latex(table, bounds=["broken"])


def test_a_failure_at_some_weights_or_in_an_obstacle_is_told_too():
    _, [said] = studied(mvbounds.BoundRule("a", lambda e, _: 0.5 if e.kl < 1e-9 else 1 / 0))
    assert "at some weights in 2 of 2 runs" in said
    _, [said] = studied(mvbounds.BoundRule("b", lambda e, _: 0.5, obstacle=lambda e: 1 / 0))
    assert "Its obstacle raised ZeroDivisionError" in said


def test_a_mean_that_lacks_runs_is_never_the_best():
    table, _ = studied(mvbounds.BoundRule("mine", lambda e, _: 0.5))
    is_fo = table["weighting"] == "fo"
    table.loc[is_fo, "mine"] = [0.2, float("nan")]
    [rows] = means_table(split_studies(table), ["mine"], ["fo", "tnd"]).blocks
    assert (rows[0][-1].text, rows[0][-1].is_best) == ("20.0 (1 of 2 runs)", False)


def test_a_vote_that_some_runs_lack_says_so_in_every_cell():
    table, _ = studied(mvbounds.BoundRule("mine", lambda e, _: 0.5))
    table = table.query("weighting != 'mine' or repeat == 0")
    [rows] = means_table(split_studies(table), ["fo"], ["mine", "tnd"]).blocks
    assert {(c.text.endswith("(1 of 2 runs)"), c.is_best) for c in rows[0][2:]} == {(True, False)}


def test_a_file_that_has_the_failure_among_its_warnings_loses_the_doubt(tmp_path):
    table, _ = studied(mvbounds.BoundRule("broken", lambda e, _: 1))
    old = json.dumps([f"broken (your own) counts as vacuous. {CAUSE}"])
    table.drop(columns="bound_failures").assign(warnings=old).to_csv(
        path := tmp_path / "old.csv", index=False
    )
    printed = mvbounds.study_to_latex(mvbounds.read_study(path)).partition("bottomrule")[2]
    assert ("ZeroDivisionError" in printed, "warnings" in printed) == (True, False)


def test_a_run_shows_no_figure_of_it():
    result = mvbounds.run(MOONS, bounds=[BROKEN], **QUICK)
    assert not any("broken" in (trace.name or "") for trace in mvbounds.plot_bounds(result).data)
    printed = result.to_latex().partition("toprule")[2]
    assert (printed.count("no value"), "ZeroDivisionError" in printed) == (3, True)


@pytest.mark.parametrize("command", [["run"], ["study", "--repeats", "1", "--out", "s.csv"]])
def test_the_terminal_gives_the_cause_once(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(
        "import mvbounds\nrule = mvbounds.BoundRule('broken', lambda e, delta: 1 / 0)"
    )
    assert main([*command, "moons", "--voters", "4", "--jobs", "1", "--plugin", "mine.py"]) == 0
    out, err = capsys.readouterr()
    assert (out.count(f"{CAUSE} No other bound is affected."), CAUSE in err) == (1, False)
