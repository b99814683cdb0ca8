"""The results files, votes tables and certificates of every release still open."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mvbounds
from mvbounds.cli.commands import main
from mvbounds.plots.studies import mean_bars
from mvbounds.reporting.study_frames import means_frame
from mvbounds.reporting.study_tables import describe_study, study_table
from mvbounds.stored.results_file import whole_runs
from tests.stored.releases import TABLES, new_rows

STORED = Path(__file__).parents[1] / "fixtures" / "format-1"
SECOND = STORED.with_name("format-2") / "study.csv"
QUICK = {"n_voters": 5, "cross_fit": True, "n_jobs": 1}


def keys(document, prefix=""):
    if not isinstance(document, dict):
        return {prefix}
    return {
        prefix,
        *(key for name, value in document.items() for key in keys(value, f"{prefix}/{name}")),
    }


def cells(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_a_format_1_study_resumes_and_its_rows_stay_as_written(tmp_path):
    path, before = shutil.copy(STORED / "study.csv", tmp_path), cells(STORED / "study.csv")
    table = mvbounds.study(mvbounds.load_dataset("moons", rows=400), 3, path, **QUICK)
    after = cells(Path(path))
    assert [{name: row[name] for name in before[0]} for row in after[: len(before)]] == before
    assert {(row["repeat"], row["format_version"]) for row in after[len(before) :]} == {("2", "2")}
    assert "different releases" in describe_study(table)
    pd.testing.assert_frame_equal(mvbounds.read_study(path), table)


@pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")
def test_a_study_whose_rows_now_become_groups_does_not_resume(tmp_path):
    path = Path(shutil.copy(SECOND, tmp_path))
    with pytest.raises(mvbounds.InputError, match="its groups have"):
        mvbounds.study(mvbounds.load_dataset("patients", rows=300, noise=0.1), 2, path, **QUICK)
    assert path.read_bytes() == SECOND.read_bytes()


def test_a_study_records_its_warnings_groups_and_versions():
    data = mvbounds.load_dataset("patients", rows=300)
    with pytest.warns(mvbounds.GuaranteeWarning):
        leaking, result = mvbounds.study(data, 1, **QUICK), mvbounds.run(data, **QUICK)
    assert json.loads(leaking["warnings"][0]) == result.warnings
    row = mvbounds.study(data, 1, groups="patient_id", **QUICK).iloc[0]
    assert (row["groups"], row["warnings"]) == ("patient_id", "[]")
    assert f"pandas=={pd.__version__}" in row["versions"].split()


def test_other_bounds_and_weightings_open_plot_and_resume(tmp_path):
    data, path = mvbounds.load_dataset("moons", rows=400), tmp_path / "s.csv"
    other = mvbounds.study(data, 1, **QUICK).drop(columns=["c2", "dis"])
    other = other.replace({"weighting": {"dis": "mine"}, "weighting_label": {"DIS": "My own"}})
    other.assign(mine=0.25, bound_labels='{"mine": "My own"}').to_csv(path, index=False)
    opened = mvbounds.read_study(path)
    drawn = mean_bars(means_frame(opened, "uniform", ["fo", "c2"]))
    crossed = other.query("weighting == 'cross_fit'")["guarantee"].item()
    assert [bar.y[0] for bar in drawn.data] == [*other.loc[0, ["test_error", "fo"]], crossed]
    assert "My own" in set(study_table(opened)["Weights"])
    mvbounds.study(data, 2, path, **QUICK)
    rows = mvbounds.read_study(path).query("weighting == 'uniform'")
    assert rows["mine"].fillna(-1).tolist() == [0.25, -1]
    assert rows["c2"].isna().tolist() == [True, False]


def test_a_votes_table_opens_whole():
    votes, rows = mvbounds.read_votes(STORED / "votes.csv"), cells(STORED / "votes.csv")
    plain = [[cell.removeprefix("'") or None for cell in row.values()] for row in rows]
    assert list(votes.names) == [name.removeprefix("'") for name in rows[0]][1:]
    assert votes.labels.tolist() == [label for label, *_ in plain if label]
    assert votes.predictions.tolist() == [voted for label, *voted in plain if label]
    assert len(votes.unlabelled_codes) == sum(not label for label, *_ in plain)


def test_a_certificate_keeps_its_keys_and_its_data_hash(capsys):
    main(["certify", str(STORED / "votes.csv"), "--json"])
    now, then = (
        json.loads(capsys.readouterr().out),
        json.loads((STORED / "certificate.json").read_text()),
    )
    assert keys(then) <= keys(now)
    assert now["data"]["sha256"] == then["data"]["sha256"]


@pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")
@pytest.mark.parametrize("folder", ["format-1", "format-2", "release-1.1", "release-1.2"])
def test_a_results_file_opens_with_the_figures_that_it_holds(folder):
    path = STORED.with_name(folder) / "study.csv"
    study, written = mvbounds.read_study(path), pd.read_csv(path)
    assert study["weighting"].tolist() == written["weighting"].tolist()
    for name in written.loc[:, "test_error":"effective_voters"]:
        held = written[name].tolist()
        assert study[name].astype(float).tolist() == pytest.approx(held, nan_ok=True)
    assert whole_runs(study) == set(zip(written["dataset"], written["repeat"], strict=True))
    assert "toprule" in mvbounds.study_to_latex(study)


def test_a_results_file_gives_its_warnings_again():
    with pytest.warns(mvbounds.GuaranteeWarning, match="“patients”: .*patient_id"):
        mvbounds.read_study(SECOND)


def test_a_study_of_release_1_1_in_groups_resumes(tmp_path):
    path = shutil.copy(STORED.with_name("release-1.1") / "study.csv", tmp_path)
    then, labels = mvbounds.read_study(path), pd.read_csv(TABLES / "table.csv")["two"].to_numpy()
    data = mvbounds.Dataset(new_rows("categories", "table.csv"), labels, "towns")
    settings = {"groups": np.arange(900) // 3, "validation_share": 0.3, "max_depth": 4, "seed": 2}
    now = mvbounds.study([data], 3, path, **settings, **QUICK)
    assert set(now["repeat"]) == {0, 1, 2}
    pd.testing.assert_frame_equal(now[: len(then)], then)
