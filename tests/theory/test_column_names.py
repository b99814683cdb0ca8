"""Columns are matched by name in every kind of table, whatever index pandas makes of the names."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.naive_bayes import GaussianNB

import mvbounds
from mvbounds import Flag, InputError, Votes
from mvbounds.theory.votes.probabilities import spread_over_classes
from tests.helpers import random_votes

any_table = pytest.mark.parametrize(
    "table",
    [pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch],
    ids=["pandas", "polars", "arrow", "batch"],
)


def spread(names, own):
    """Each sorted class's column, in a table with these names from a model with these classes."""
    classes = np.array(sorted(own))
    given = pd.DataFrame([np.arange(len(own)) / 10], columns=names)
    shares = spread_over_classes(given, np.searchsorted(classes, own), classes)
    return (10 * shares[0]).round().tolist()


@pytest.mark.parametrize(
    ("names", "own", "expected"),
    [
        (pd.RangeIndex(1, -1, -1), [0, 1], [1, 0]),
        (pd.RangeIndex(2, 0, -1), [1, 2], [1, 0]),
        (pd.RangeIndex(1, 3), [2, 1], [0, 1]),
        (["1", "0"], [0, 1], [1, 0]),
        (["1.0", "0.0"], [0, 1], [1, 0]),
        (["1", "-1"], [-1.0, 1.0], [1, 0]),
        ([1, 0], ["0", "1"], [1, 0]),
        ([1, 0], [False, True], [1, 0]),
        (["TRUE", "FALSE"], [False, True], [1, 0]),
        ([True, False], [0, 1], [1, 0]),
        ([" Yes", "NO"], ["no", "yes"], [1, 0]),
        (["a", "A"], ["A", "a"], [1, 0]),
        (["c", "a", "b"], ["b", "c", "a"], [1, 2, 0]),
        (["P(yes)", "P(no)"], ["no", "yes"], [1, 0]),
        (["p_cat", "p_car"], ["car", "cat"], [1, 0]),
        (["proba_10", "proba_1", "proba_0"], [0, 1, 10], [2, 1, 0]),
    ],
    ids=str,
)
def test_names_that_are_the_classes_are_matched(names, own, expected):
    assert spread(names, own) == expected


@pytest.mark.parametrize(
    ("names", "own", "expected"),
    [
        (None, [1, 0], [1, 0]),
        (None, [1, 2], [0, 1]),
        (["0", "1"], [1, 2], [0, 1]),
        (["0", "1"], ["no", "yes"], [0, 1]),
        (["column_0", "column_1"], [1, 0], [1, 0]),
        (["V1", "V2"], [0, 1], [0, 1]),
        (["left", "right"], ["yes", "no"], [1, 0]),
    ],
    ids=str,
)
def test_names_that_say_nothing_go_by_position(names, own, expected):
    assert spread(names, own) == expected


@pytest.mark.parametrize(
    ("names", "own"),
    [
        (["yes", "other"], ["no", "yes"]),
        (["yes", "yes"], ["no", "yes"]),
        (["1", "1.0"], [0, 1]),
        ([1, 2], [0, 1]),
        (["AB", "aB"], ["Ab", "ab"]),
        (pd.RangeIndex(1, -1, -1), ["no", "yes"]),
    ],
    ids=str,
)
def test_names_that_match_in_part_or_in_two_ways_are_refused(names, own):
    with pytest.raises(InputError, match="unclear which column"):
        spread(names, own)


@any_table
def test_a_rule_flags_by_the_column_of_its_class(table):
    rng = np.random.default_rng(0)
    y = (rng.random(3000) < 0.3).astype(int)
    X = rng.normal(1.5 * y)[:, None]
    model = GaussianNB().fit(X[:500], y[:500])
    certificate = mvbounds.certify_model(model, X[500:], y[500:], method=Flag(1, 0.2))
    q, p = model.predict_proba(X).T
    for given in (table({"1": p, "0": q}), pd.DataFrame({1: p, 0: q})):
        assert (
            certificate.apply(given).tolist() == (np.float32(p) >= certificate.threshold).tolist()
        )


@any_table
def test_a_vote_finds_its_voters_by_name(table):
    votes = Votes(table({"a": ["x", "y"], "b": ["y", "y"]}), ["x", "y"])
    certificate = mvbounds.certify(votes, {"b": 1, "a": 3})
    new = {"id": [7, 8], "b": ["y", "x"], "a": ["x", "y"]}
    assert certificate.predict(table(new)).tolist() == new["a"]
    assert certificate.predict(table({"c": new["b"], "d": new["a"]})).tolist() == new["b"]
    with pytest.raises(InputError, match="lack the voters"):
        certificate.predict(table({"c": new["b"], "a": new["a"]}))


def test_a_descending_range_names_voters_too():
    mask = pd.DataFrame({1: [True, False], 0: [True, True]})
    votes = Votes(pd.DataFrame({0: ["x", "y"], 1: ["y", "y"]}), ["x", "y"], mask)
    assert votes.predictions.tolist() == [["x", "y"], ["y", None]]
    assert mvbounds.certify(votes, [3, 1]).predict(pd.DataFrame({1: ["y"], 0: ["x"]})) == ["x"]


@any_table
@pytest.mark.parametrize("is_mixed", [False, True])
def test_a_mask_and_unlabelled_rows_follow_the_names_and_rows_their_position(table, is_mixed):
    predictions, labels, mask, spare = random_votes(rows=200, unlabelled=50)

    def named(values, order, kind=table):
        return kind({"abc"[i]: values[:, i].copy() for i in order})

    given, truth = named(predictions, (0, 1, 2), pd.DataFrame if is_mixed else table), labels
    if table is not pd.DataFrame:  # it has no index, so another's says nothing about its rows
        truth = pd.Series(labels, np.arange(200)[::-1])
        given = given.set_axis(truth.index) if is_mixed else given
    votes = Votes(given, truth, named(mask, (2, 0, 1)), unlabelled=named(spare, (1, 2, 0)))
    assert votes.digest == Votes(predictions, labels, mask, names="abc", unlabelled=spare).digest


def test_the_index_that_arrow_keeps_for_pandas_is_no_voter():
    table = pa.table(pd.DataFrame({"a": [0, 1, 1], "b": [1, 1, 0]}, [5, 3, 9]))
    assert Votes(table, [0, 1, 1]).names == ("a", "b")
