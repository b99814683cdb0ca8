"""Groups that a check found go from `run` through every command and export."""

import json
import runpy

import numpy as np
import pandas as pd
import pytest

import mvbounds
from mvbounds.cli.commands import main
from mvbounds.exports.script import Call, Origin, rebuild_script
from tests.helpers import clustered, count_of

pytestmark = pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")

QUICK = {"n_voters": 7, "n_jobs": 1}
FLAGS = ["--voters", "7", "--jobs", "1"]
GROUPS, EACH = 150, 6
# For each kind of finding: its column, and what its groups are called.
KEYS = {
    "key": ("owner", "owner"),
    "stem": ("sample_id", "the stem of sample_id"),
    "copies": (None, "equal rows"),
}


def table(kind, seed=0):
    """Each seed has groups of its own, whose rows are shuffled."""
    rows = clustered(seed, GROUPS, EACH, spread=0 if kind == "copies" else 0.05)
    group, visit = np.divmod(np.arange(len(rows)) + seed * len(rows), EACH)
    if kind == "key":
        rows.insert(0, "owner", [f"p{g}" for g in group])
    if kind == "stem":
        rows.insert(
            0, "sample_id", [f"{g + 300}_{v + 10}" for g, v in zip(group, visit, strict=True)]
        )
    return rows.sample(frac=1, random_state=seed)


@pytest.fixture(params=KEYS)
def kind(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table(request.param).to_csv("train.csv", index=False)
    table(request.param, seed=1).to_csv("new.csv", index=False)
    return request.param


def assert_grouped(document, kind):
    column, name = KEYS[kind]
    assert (document["groups"], document["groups_decided_by"]) == (name, "check")
    found = [(f["kind"], f["column"], f["consequence"]) for f in document["findings"]]
    assert [f for f in found if f[2] != "note"] == [(kind, column, "repaired")]


@pytest.mark.slow
def test_a_saved_model_predicts_rows_and_checks_groups(kind, capsys):
    assert main(["run", "train.csv", *FLAGS, "--method", "holdout", "--json", "--save", "m"]) == 0
    document, model = json.loads(capsys.readouterr().out), mvbounds.load_model("m")
    assert document["data"]["train_rows"] + document["data"]["test_rows"] == GROUPS
    for each in (
        document["certificate"],
        document["weightings"]["tnd"],
        model.certificate.to_dict(),
    ):
        assert_grouped(each, kind)
    assert model.certificate.guarantee.value == document["certificate"]["guarantee"]["value"] < 1

    new = pd.read_csv("new.csv")
    new[list("abcd")].to_csv("bare.csv", index=False)
    for name in ("new.csv", "bare.csv"):  # a prediction needs no group
        assert main(["predict", "m", name, "--out", "out.csv"]) == 0
        assert model.certificate.statement in capsys.readouterr().out
        assert pd.read_csv("out.csv")["prediction"].tolist() == model.predict(new).tolist()

    check = model.check(new.drop(columns="label"), new["label"])
    assert count_of("groups", check.statement) == GROUPS
    assert main(["check", "m", "new.csv"]) == int(check.contradicted)
    assert check.statement in capsys.readouterr().out


@pytest.mark.parametrize("kind", ["stem"], indirect=True)
def test_check_needs_the_key_or_other_groups(kind, capsys):
    assert main(["run", "train.csv", *FLAGS, "--save", "m"]) == 0
    new = table("key", seed=1).rename(columns={"owner": "person"})
    new.to_csv("new.csv", index=False)
    capsys.readouterr()
    assert main(["check", "m", "new.csv"]) == 2
    refusal = capsys.readouterr().err
    assert KEYS[kind][0] in refusal and "--groups" in refusal
    assert main(["check", "m", "new.csv", "--groups", "person"]) == 0
    assert f"of {GROUPS} groups" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("kind", "options"),
    [("key", {}), ("stem", None), ("copies", {"header": True})],
    indirect=["kind"],
)
def test_the_script_finds_the_same_groups(kind, options, tmp_path):
    test = None if options is None else Call("read_table", "new.csv", options)
    result = mvbounds.run("train.csv", test=test and test.source, **QUICK)
    script = rebuild_script(result, "holdout", Origin(Call("read_table", "train.csv"), test=test))
    (tmp_path / "rebuild.py").write_text(script, encoding="utf-8")
    rebuilt = runpy.run_path("rebuild.py")["model"].certificate.to_dict()
    assert rebuilt == result.certificate("holdout").to_dict()
    assert_grouped(rebuilt, kind)
    assert rebuilt["held_out_rows"] == (GROUPS if test else GROUPS // 5)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["stem"], indirect=True)
def test_a_study_records_the_groups_and_resumes_only_with_them(kind, capsys):
    command = ["study", "train.csv", *FLAGS, "--out", "study.csv", "--repeats"]
    assert main([*command, "1"]) == 0
    assert main([*command, "2", "--no-groups"]) == 2
    capsys.readouterr()
    assert main([*command, "2"]) == 0
    assert capsys.readouterr().out.count("Warning: ") == 1
    resumed = mvbounds.read_study("study.csv")
    assert set(resumed["groups"]) == {KEYS[kind][1]}
    result = mvbounds.run("train.csv", **QUICK)
    first = resumed.query("repeat == 0").set_index("weighting").loc["fo"]
    assert first["holdout_bound"] == pytest.approx(result.certified("fo").holdout_bound)
    assert json.loads(first["warnings"]) == result.warnings


def test_check_joins_the_rows_by_every_key_that_was_found(tmp_path, monkeypatch, capsys):
    def halves(seed):
        """Half of the groups show in one column, and half in another."""
        rows = table("key", seed)
        is_first = rows["owner"].str[1:].astype(int) % 2 == 0
        alone = "x" + rows.index.astype(str) + f"s{seed}"
        return rows.assign(
            owner=rows["owner"].where(is_first, alone), shop=rows["owner"].mask(is_first, alone)
        )

    monkeypatch.chdir(tmp_path)
    halves(0).to_csv("train.csv", index=False)
    halves(1).to_csv("new.csv", index=False)
    assert main(["run", "train.csv", *FLAGS, "--save", "m"]) == 0
    grouping = mvbounds.load_model("m").certificate.scope.grouping
    assert {finding.column for finding in grouping} == {"owner", "shop"}
    capsys.readouterr()
    assert main(["check", "m", "new.csv"]) == 0
    assert f"of {GROUPS} groups" in capsys.readouterr().out
