"""Test rows from a file of their own."""

import numpy as np
import pandas as pd
import pytest

from mvbounds import Dataset, InputError, load_dataset, read_table, run
from mvbounds.cli.commands import main
from tests.helpers import count_of


@pytest.fixture
def files(people, tmp_path):
    test = people[450:].iloc[:, ::-1].copy()
    test.iloc[:3, 0] = "géant"
    people[:450].to_csv(tmp_path / "train.csv", index=False)
    test.to_csv(tmp_path / "test.csv", index=False, sep=";", decimal=",")
    return tmp_path / "train.csv", tmp_path / "test.csv", test


def test_the_test_error_is_the_models_on_that_file(files):
    train, path, test = files
    for given, method in ((path, "tnd"), ((test.iloc[:, 1:], test["größe"]), "cross_fit")):
        result = run(read_table(train, "größe"), 6, test=given)
        assert (result.votes.n_rows, result.test_votes.n_rows) == (450, 150)
        wrong = result.model(method).predict(test) != test["größe"]
        assert result.test_error(method) == wrong.mean()
        assert "“géant”" in " ".join(result.to_dict()["data"]["notes"])


def test_from_the_command_line(files, capsys):
    flags = ["--target", "größe", "--voters", "3", "--method", "holdout"]
    assert main(["run", str(files[0]), "--test", str(files[1]), *flags]) == 0
    assert count_of("test rows", capsys.readouterr().out) == 150


def test_only_new_groups_are_tested_and_each_once():
    data = load_dataset("patients", rows=1200)
    result = run(
        (data.X[:900], data.y[:900]), 2, groups="patient_id", test=(data.X[600:], data.y[600:])
    )
    assert result.test_votes.n_rows == 50


def test_test_classes_that_count_from_one_are_refused():
    train, test = (load_dataset("moons", rows=400, seed=seed) for seed in (1, 2))
    with pytest.raises(InputError, match="new class “2” and lack “0”"):
        run(train, 3, test=(test.X, test.y + 1))


def test_a_guarantee_knows_whether_it_is_about_the_given_test_rows():
    train, test = (load_dataset("moons", rows=400, seed=seed) for seed in (1, 2))
    given, split = run(train, 3, test=test), run(train, 3)
    scopes = [result.certificate(m).scope for result in (given, split) for m in ("holdout", "fo")]
    assert [scope.rows_given_apart for scope in scopes] == [True, False, False, False]
    assert [scope.has_given_test for scope in scopes] == [True, True, False, False]


def visits(seed, people, each, first=0):
    """Each person has one label, and a marker that is measured anew at each visit."""
    rng = np.random.default_rng(seed)
    marker, who = rng.normal(size=people), np.repeat(np.arange(people), each)
    ill = (marker > 0) ^ (rng.random(people) < 0.1)
    X = pd.DataFrame({"marker": marker[who] + rng.normal(0, 0.01, len(who))})
    return X.assign(Name=[f"n{first + i}" for i in who]), pd.Series(ill[who], name="ill")


def test_the_groups_of_a_test_dataset_count_when_training_has_none():
    (X, y), test = visits(0, 300, 1), Dataset(*visits(1, 40, 25, first=290), groups="Name")
    result = run((X, y), 3, test=test)
    assert result.test_votes.n_rows == 30  # training has ten of them
    assert [result.certificate(m).scope.groups for m in ("holdout", "tnd")] == ["Name", None]


def test_a_group_column_may_be_in_the_test_rows_alone():
    (X, y), test = visits(0, 300, 1), visits(1, 40, 25, first=300)
    assert run((X[["marker"]], y), 3, test=test, groups="Name").test_votes.n_rows == 40
    with pytest.raises(InputError, match="Neither the table nor the test rows"):
        run((X, y), 3, test=test, groups="Nom")
