"""From `run --save` to `predict` and `check`, and the choice of a method."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import mvbounds
from mvbounds.cli.commands import main
from mvbounds.paths import SAMPLE_DATA
from mvbounds.reporting.classes import rows_advice

VOTES = str(SAMPLE_DATA / "example_votes.csv")
QUICK = ["--voters", "6", "--jobs", "1"]
GERMAN = {"sep": ";", "decimal": ",", "index": False}


def customers(seed, rows):
    rng = np.random.default_rng(seed)
    spend = rng.uniform(0, 100, rows).round(2)
    table = {"Customer ID": [f"{i:05}" for i in range(rows)], "spend": spend}
    return pd.DataFrame(
        table | {"age": rng.integers(18, 80, rows), "stays": np.where(spend > 40, "sí", "no")}
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    customers(0, 400).to_csv(folder / "train.csv", **GERMAN)
    files = ["--save", str(folder / "model"), "--report", str(folder / "report.html")]
    options = [*QUICK, "--target", "stays", "--method", "tightest"]
    assert main(["run", str(folder / "train.csv"), *options, *files]) == 0
    return folder


@pytest.fixture
def here(folder, monkeypatch):
    monkeypatch.chdir(folder)
    return folder


def test_the_terminal_the_model_and_the_report_are_about_one_vote(here, capsys):
    certificate = mvbounds.run(mvbounds.read_table("train.csv", "stays"), 6, n_jobs=1).certificate(
        "tightest"
    )
    arguments = ["run", "train.csv", *QUICK, "--method", "tightest", "--target-error", "1%"]
    arguments += ["--target", "stays"]
    main(arguments)
    printed = capsys.readouterr().out
    assert certificate.statement in printed
    assert rows_advice(certificate, 0.01) in printed
    lines = [line.split() for line in printed.splitlines()]
    for label, counts in certificate.confusion().iterrows():
        assert [label, *map(str, counts)] in lines
    assert mvbounds.load_model("model").certificate.statement == certificate.statement
    assert certificate.statement in (here / "report.html").read_text(encoding="utf-8")
    main([*arguments, "--json"])
    assert json.loads(capsys.readouterr().out)["certificate"]["statement"] == certificate.statement


def test_predictions_stand_beside_their_ids(here):
    new = customers(1, 30).query("abs(spend - 40) > 15").reindex(range(30))
    new.drop(columns="stays").to_excel("new.xlsx", index=False)
    assert main(["predict", "model", "new.xlsx", "--out", "out.xlsx"]) == 0
    out = pd.read_excel("out.xlsx", dtype=str).reindex(range(30)).fillna("")
    assert out["Customer ID"].tolist() == new["Customer ID"].fillna("").tolist()
    assert out["prediction"].tolist() == new["stays"].fillna("").tolist()


def test_check_exits_with_1_only_if_contradicted(here, capsys):
    new = customers(2, 100)
    new.assign(stays=["?", "", *new.stays[2:]]).to_csv("same.csv", **GERMAN)
    new.assign(spend=100 - new.spend).to_csv("drifted.csv", **GERMAN)
    assert main(["check", "model", "same.csv"]) == 0
    assert "of 98 rows" in capsys.readouterr().out
    assert main(["check", "model", "drifted.csv"]) == 1


def test_weights_come_from_the_line_or_by_name_from_a_file(here, capsys):
    votes = mvbounds.read_votes(VOTES)
    weights = np.random.default_rng(0).dirichlet(np.ones(votes.n_voters))
    pd.DataFrame({"voter": votes.names, "weight": weights})[::-1].to_csv("weights.csv", **GERMAN)
    for method in ("weights.csv", ",".join(map(str, weights))):
        assert main(["certify", VOTES, "--method", method, "--report", "votes.html"]) == 0
        assert mvbounds.certify(votes, weights).statement in capsys.readouterr().out
        main(["certify", VOTES, "--method", method, "--json"])
        found = json.loads(capsys.readouterr().out)["weights"]
        np.testing.assert_allclose(
            list(found.values()) if isinstance(found, dict) else found, weights
        )


def test_many_classes_stay_compact(here, capsys):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 30, 900)
    pd.DataFrame({"x": labels + rng.normal(0, 0.4, 900), "class": labels}).to_csv("many.csv")
    main(["run", "many.csv", *QUICK])
    printed = capsys.readouterr().out
    assert "10 of 30 classes" in printed
    assert len(printed.splitlines()) < 40


@pytest.mark.parametrize("rule", [["--defer"], ["--flag", "sí", "--max-missed"]])
def test_a_target_out_of_reach_saves_nothing_and_names_one_that_works(rule, here, tmp_path, capsys):
    path = tmp_path / "rule.skops"
    words = ["run", "train.csv", *QUICK, "--target", "stays", "--save", str(path), *rule]
    assert main([*words, "0.001"]) == 2
    assert not list(tmp_path.iterdir())
    [least] = re.findall(r"can be met is ([\d.]+)%", capsys.readouterr().err)
    assert main([*words, f"{0.98 * float(least):.4f}%"]) == 2
    assert main([*words, f"{least}%"]) == 0
    certificate = mvbounds.load_model(path).certificate
    assert certificate.meets_target
    assert certificate.guarantee.value <= float(least) / 100


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run moons --delta 1.5", "δ"),
        ("run nowhere.csv", "neither a file"),
        ("run .", "directory"),
        ("run moons --features x1", "--features"),
        ("run letter --rows 50", "synthetic"),
        ("run train.csv --method nicest", "tightest"),
        ("run train.csv --save no/such/model", "Cannot write"),
        ("certify nowhere.csv", "No such file"),
        ("certify VOTES --test VOTES", "every voter"),
        ("study moons --repeats 0 --out x.csv", "repeats"),
        ("study moons --repeats 1 --out no/such/folder.csv", "Cannot write"),
        ("app --study VOTES", "not a results file"),
        ("predict model train.csv --out train.csv", "another file"),
        ("predict model train.csv --out wrong.xlsx", "end --out in .csv"),
        ("predict train.csv train.csv --out out.csv", "model"),
        ("check model train.csv --target left", "--target"),
        ("check model train.csv --target age", "is a feature"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(here, command, cause, capsys):
    assert main([VOTES if word == "VOTES" else word for word in command.split()]) == 2
    printed = capsys.readouterr()
    assert (printed.out, cause in printed.err) == ("", True)
