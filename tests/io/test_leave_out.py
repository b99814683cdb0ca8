"""Columns that the user leaves out teach the voters nothing, and hide nothing from the checks."""

import json

import numpy as np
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
    flags = ["--target", "größe", "--leave-out", "town", "income", "--voters", "2", "--json"]
    assert main(["run", str(path), *flags]) == 0
    assert json.loads(capsys.readouterr().out)["data"]["features"] == 1
