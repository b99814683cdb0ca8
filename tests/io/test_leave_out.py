"""Columns that the user leaves out teach the voters nothing, and hide nothing from the checks."""

import json

import numpy as np
import pandas as pd
import pytest

import mvbounds
from mvbounds import InputError, read_table
from mvbounds.cli.commands import main
from tests.helpers import file
from validity.tables import named_visits


def csv(table):
    return file(table.to_csv(index=False))


def test_it_gives_the_votes_of_a_file_without_the_column(people):
    left = read_table(csv(people), "größe", leave_out=["town"])
    without = read_table(csv(people.drop(columns="town")), "größe")
    assert list(left.feature_names) == ["height", "income"]
    assert mvbounds.run(left, 3).votes.digest == mvbounds.run(without, 3).votes.digest


def test_an_identifier_stays_out_and_does_not_become_the_only_feature(people):
    table = people.assign(id=np.arange(len(people)))
    data = read_table(csv(table), "größe", leave_out="income")
    assert list(data.feature_names) == ["height", "town"]
    with pytest.raises(InputError, match="feature"):
        read_table(csv(table), "größe", leave_out=["height", "income", "town"])


def test_a_misspelled_column_is_refused(people):
    with pytest.raises(InputError, match="“twon”"):
        read_table(csv(people), "größe", leave_out=["twon"])


def test_a_key_that_is_left_out_still_keeps_its_rows_together():
    sample = named_visits(np.random.default_rng(0))
    data = read_table(csv(sample.X.assign(label=sample.y)), "label", leave_out=["Name"])
    with pytest.warns(mvbounds.GuaranteeWarning):
        assert mvbounds.run(data, 3).certificate().to_dict()["groups"] == "Name"


def test_the_flag_reaches_the_reader(people, tmp_path, capsys):
    people.to_csv(path := tmp_path / "people.csv", index=False)
    flags = ["--target", "größe", "--leave-out", "town", "--leave-out", "income", "--json"]
    assert main(["run", str(path), *flags]) == 0
    assert json.loads(capsys.readouterr().out)["data"]["features"] == 1


def with_copies(seed=0):
    """800 cases, a third of them twice. Only two fine columns tell the cases apart."""
    rng = np.random.default_rng(seed)
    cases = pd.DataFrame(rng.integers(5, size=(800, 3)), columns=["a", "b", "c"])
    cases = cases.assign(p=rng.random(800).round(4), q=rng.random(800).round(4))
    cases["kind"] = rng.choice(["x", "y"], 800)
    table = pd.concat([cases, cases[:270]]).sample(frac=1, random_state=0, ignore_index=True)
    return table.assign(id=np.arange(len(table)))


@pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")
@pytest.mark.parametrize("how", [{"leave_out": ["p", "q"]}, {"features": ["a", "b", "c"]}], ids=str)
def test_left_out_columns_still_tell_copies_from_cases_that_are_alike(how):
    table = with_copies()
    assert len(read_table(csv(table), "kind", drop_equal_rows=True, **how).y) == 800
    result = mvbounds.run(read_table(csv(table), "kind", **how), 3)
    assert len(set(result.data.group_codes)) == 800
    first, test = table[:700], table[700:]
    result = mvbounds.run(read_table(csv(first), "kind", **how), 3, test=csv(test))
    assert len(result.test_votes.label_codes) == 800 - len(first.drop_duplicates(["p", "q"]))


@pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")
def test_a_saved_model_finds_copies_among_later_rows_by_the_same_columns(tmp_path, capsys):
    data = read_table(csv(with_copies()), "kind", leave_out=["p", "q"])
    mvbounds.run(data, 3).model("holdout").save(saved := tmp_path / "model.skops")
    (later := with_copies(1)).to_csv(path := tmp_path / "later.csv", index=False)
    model = mvbounds.load_model(saved)
    assert "800" in model.check(later.drop(columns="kind"), later["kind"]).statement
    main(["check", str(saved), str(path)])
    assert "800" in capsys.readouterr().out
    with pytest.raises(InputError, match="keep “p”, “q”"):
        model.check(later[["a", "b", "c"]], later["kind"])
