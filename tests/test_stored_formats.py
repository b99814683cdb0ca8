"""What an earlier release stored still opens."""

import csv
import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import mvbounds
from mvbounds.cli.commands import main
from mvbounds.plots.studies import mean_bars
from mvbounds.reporting.study_frames import means_frame
from mvbounds.reporting.study_tables import describe_study, study_table

STORED = Path(__file__).parent / "fixtures" / "format-1"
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


def test_a_format_2_study_holds_what_its_run_gives():
    data = mvbounds.load_dataset("patients", rows=300, noise=0.1)
    with pytest.warns(mvbounds.GuaranteeWarning, match="“patients”: .*patient_id"):
        rows = mvbounds.read_study(SECOND).set_index("weighting")
    with pytest.warns(mvbounds.GuaranteeWarning, match="patient_id"):
        result = mvbounds.run(data, groups=False, **QUICK)  # the file's rows were not yet grouped
    for method in ("uniform", "best", "cross_fit"):
        assert rows["test_error"][method] == result.test_error(method)
    row, labels = rows.loc["uniform"], pd.Series(result.votes.labels)
    assert row["fo"] == pytest.approx(result.certificate("uniform").bounds["fo"].value)
    assert row["baseline_error"] == pytest.approx(1 - labels.value_counts(normalize=True).max())
    assert (row["data_rows"], row["noise"], row["target"]) == (300, 0.1, data.y.name)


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


@pytest.mark.parametrize("method", ["tnd", "holdout", "cross_fit", mvbounds.Defer(0.5)])
def test_format_3_keeps_every_field_of_a_finding(method, tmp_path):
    findings = (
        mvbounds.Finding("order", "overruled", "day", "test rows", 0.1, 0.3, in_class="é"),
        mvbounds.Finding("stem", "repaired", "id", in_class=1, rows=7, parts=(0, 1)),
        mvbounds.Finding("identifier", "note", names=("a", "b"), detail="“words”"),
    )
    model = mvbounds.run(mvbounds.load_dataset("moons", rows=400), 3, n_jobs=1).model(method)
    scope = model.certificate.scope.with_findings(findings)
    model = replace(model, certificate=replace(model.certificate, scope=scope))
    model.save(path := tmp_path / "model.skops")
    with zipfile.ZipFile(path) as archive:
        assert json.loads(archive.read("mvbounds.json"))["format_version"] == 3
    loaded = mvbounds.load_model(path).certificate
    assert loaded.findings == list(findings)
    assert json.dumps(loaded.to_dict()) == json.dumps(model.certificate.to_dict())
