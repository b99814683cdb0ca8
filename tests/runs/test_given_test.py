"""Test rows from a file of their own."""

import numpy as np
import pandas as pd
import pytest

from mvbounds import GuaranteeWarning, InputError, load_dataset, run
from mvbounds.cli.commands import main


@pytest.fixture
def files(people, tmp_path):
    test = people[450:].iloc[:, ::-1].copy()
    test.iloc[:3, 0] = "géant"
    people[:450].to_csv(tmp_path / "train.csv", index=False)
    test.to_csv(tmp_path / "test.csv", index=False, sep=";", decimal=",")
    return tmp_path / "train.csv", tmp_path / "test.csv", test


@pytest.mark.slow
@pytest.mark.parametrize("method", ["tnd", "cross_fit", "holdout", "tightest"])
def test_the_test_error_is_the_models_on_that_file(method, files):
    train, path, test = files
    for given in (path, (test.drop(columns="größe"), test["größe"])):
        result = run(train, 6, test=given)
        assert (result.votes.n_rows, result.test_votes.n_rows) == (450, 150)
        assert (
            result.test_error(method)
            == (result.model(method).predict(test) != test["größe"]).mean()
        )
        assert "no class “géant”" in " ".join(result.to_dict()["data"]["notes"])


def test_from_the_command_line(files, capsys):
    assert (
        main(
            ["run", str(files[0]), "--test", str(files[1]), "--voters", "3", "--method", "holdout"]
        )
        == 0
    )
    assert "150 test rows" in capsys.readouterr().out
    assert main(["run", "moons", "--features", "x1"]) == 2
    assert "--features is for reading a file" in capsys.readouterr().err


def test_training_rows_are_no_test_rows():
    data, fresh = (load_dataset("moons", rows=300, seed=seed) for seed in range(2))
    with pytest.raises(InputError, match="must be separate"):
        run(data, 2, test=data)
    with pytest.warns(GuaranteeWarning, match="60 of the 360 test rows"):
        run(data, 2, test=(pd.concat([data.X[:60], fresh.X]), np.r_[data.y[:60], fresh.y]))


def test_only_new_groups_are_tested_and_each_once():
    data = load_dataset("patients", rows=1200)
    result = run(
        (data.X[:900], data.y[:900]), 2, groups="patient_id", test=(data.X[600:], data.y[600:])
    )
    assert result.test_votes.n_rows == 50


def test_copies_among_the_test_rows_are_a_doubt_of_the_hold_out_bound():
    train, test = (load_dataset("moons", rows=400, seed=seed) for seed in (1, 2))
    assert not run(train, 3, test=test).warnings
    rows = np.tile(np.arange(40), 10)
    with pytest.warns(GuaranteeWarning, match="Test rows: 360 of 400 rows"):
        result = run(train, 3, test=(test.X.iloc[rows], test.y.iloc[rows]))
    assert "360 of 400" in result.certificate("holdout").warnings[0]


def test_test_classes_that_count_from_one_are_a_doubt():
    train, test = (load_dataset("moons", rows=400, seed=seed) for seed in (1, 2))
    with pytest.warns(GuaranteeWarning, match="new class “2” and lack “0”"):
        run(train, 3, test=(test.X, test.y + 1))


def test_a_guarantee_from_given_test_rows_says_whose_it_is():
    noisy = load_dataset("moons", rows=1000, noise=0.3)
    clean = load_dataset("moons", rows=1000, noise=0, seed=5)
    given, split = run(noisy, 9, test=clean), run(noisy, 9)
    assert "drawn as the given test rows were" in given.model("holdout").certificate.promise
    assert (
        "given" not in given.certificate("cross_fit").promise + split.certificate("holdout").promise
    )
