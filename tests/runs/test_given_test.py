"""Test rows from a file of their own."""

import numpy as np
import pandas as pd
import pytest

from mvbounds import Dataset, GuaranteeWarning, InputError, load_dataset, read_table, run
from mvbounds.cli.commands import main
from mvbounds.runs.given_test import with_test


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
        result = run(read_table(train, "größe"), 6, test=given)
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
    with pytest.warns(GuaranteeWarning, match="an easier source"):
        given = run(noisy, 9, test=clean)
    split = run(noisy, 9)
    assert "drawn as the given test rows were" in given.model("holdout").certificate.promise
    assert (
        "given" not in given.certificate("cross_fit").promise + split.certificate("holdout").promise
    )


def visits(seed, people, each, first=0):
    """Each person has one label, and a marker that is measured anew at each visit."""
    rng = np.random.default_rng(seed)
    marker, who = rng.normal(size=people), np.repeat(np.arange(people), each)
    ill = (marker > 0) ^ (rng.random(people) < 0.1)
    X = pd.DataFrame({"marker": marker[who] + rng.normal(0, 0.01, len(who))})
    return X.assign(Name=[f"n{first + i}" for i in who]), pd.Series(ill[who], name="ill")


def given_as(way, X, y, folder):
    X.join(y).to_csv(folder / "test.csv", index=False)
    if way == "Dataset":
        return read_table(folder / "test.csv", "ill", features=["marker"])
    return (X, y) if way == "pair" else folder / "test.csv"


@pytest.mark.parametrize("way", ["path", "pair", "Dataset"])
@pytest.mark.parametrize("column", ["Name", "patient_id"])
def test_people_who_repeat_only_in_the_test_rows_are_found(way, column, tmp_path):
    (X, y), (test_X, test_y) = visits(0, 300, 1), visits(1, 40, 25, first=300)
    table = Dataset(X[["marker"]], y)
    test = given_as(way, test_X.rename(columns={"Name": column}), test_y, tmp_path)
    with pytest.warns(GuaranteeWarning, match=f"Test rows: .*“{column}”"):
        assert run(table, 3, test=test).certificate("holdout").warnings
    assert not run(table, 3, test=test, groups=False).certificate("holdout").warnings
    grouped = with_test(table, test, groups=column)
    assert (len(grouped.test.label_codes), grouped.warnings) == (40, [])


def test_the_groups_of_a_test_dataset_count_when_training_has_none():
    (X, y), test = visits(0, 300, 1), Dataset(*visits(1, 40, 25, first=290), groups="Name")
    result = run((X, y), 3, test=test)
    assert result.test_votes.n_rows == 30  # training has ten of them
    assert "new groups (by “Name”)" in result.certificate("holdout").statement
    assert "new groups" not in result.certificate("tnd").statement


def test_a_group_column_may_be_in_the_test_rows_alone():
    (X, y), test = visits(0, 300, 1), visits(1, 40, 25, first=300)
    assert run((X[["marker"]], y), 3, test=test, groups="Name").test_votes.n_rows == 40
    with pytest.raises(InputError, match="Neither the table nor the test rows"):
        run((X, y), 3, test=test, groups="Nom")


def test_a_second_visit_of_trainings_people_is_found():
    X, y = visits(0, 300, 2)
    with pytest.warns(GuaranteeWarning, match="share values of “Name” with training rows"):
        run((X[::2], y[::2]), 3, test=(X[1::2], y[1::2]))


def test_mistakes_that_cluster_are_found_where_labels_do_not():
    rng = np.random.default_rng(0)
    x, site = rng.normal(size=1300), np.arange(1000) // 25
    test = pd.DataFrame({"x": x[300:], "site": site}), (x[300:] > 0) ^ (site < 4)
    result = run((pd.DataFrame({"x": x[:300]}), x[:300] > 0), 3, test=test)
    assert "mistakes cluster by “site”" in result.certificate("holdout").warnings[0]


@pytest.mark.parametrize("seed", range(5))
def test_honest_test_rows_draw_no_warning(seed):
    """A telling feature repeats in both tables, row numbers restart, and a batch means nothing."""
    rng = np.random.default_rng(seed)

    def draw(rows):
        age = rng.integers(300, size=rows)
        X = pd.DataFrame({"age": age, "x": rng.normal(size=rows), "line": np.arange(rows)})
        return X, rng.random(rows) < age / 300

    (X, y), (test_X, test_y) = draw(100), draw(2000)
    data = with_test(Dataset(X, y), (test_X.assign(batch=rng.integers(50, size=2000)), test_y))
    assert not [w for w in data.warnings if w.startswith("Test rows")]
    assert not data.test.mistake_warnings(rng.random(2000) < test_X["age"] / 600)
