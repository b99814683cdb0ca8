"""Given test rows that depend on the training rows, or on each other."""

import numpy as np
import pandas as pd
import pytest

from mvbounds import Dataset, Defer, InputError, read_table, run
from mvbounds.checks.nearness import are_strangers
from mvbounds.checks.rows import Rows
from mvbounds.runs.given_test import with_test
from tests.checks.tables import kinds, noisy, quietly, visits
from validity.dependent_tables import sensor_log

(X, Y), (FRESH, LABELS) = noisy(800), noisy(800, 1)


def findings_with(test, data=(X, Y)):
    found = with_test(Dataset(*data), test).findings
    return [(f.kind, f.consequence, f.about) for f in found if f.consequence != "note"]


@pytest.mark.parametrize("digits", [1, 4])
def test_rounded_copies_are_withheld_and_honest_rounded_rows_are_not(digits):
    assert findings_with((X[:400].round(digits), Y[:400])) == [
        ("near copies", "withheld", "test rows")
    ]
    assert findings_with((FRESH.round(digits), LABELS)) == []


def test_only_what_counts_those_rows_is_withheld_and_the_user_may_overrule():
    test = pd.concat([X[:60] + 1e-3, FRESH]), np.r_[Y[:60], LABELS]
    result = quietly(run, (X, Y), 8, test=test)
    assert [result.certificate(m).guarantee.value for m in ("holdout", Defer(0.5))] == [1, 1]
    assert (result.certified().holdout_bound, result.certified().test_interval) == (1, None)
    assert 0.2 < result.certificate("tightest").guarantee.value < 1
    assert run((X, Y), 8, test=test, groups=False).certificate("holdout").guarantee.value < 0.4


def test_exact_copies_are_left_out_of_the_count_and_nothing_but_copies_is_refused():
    result = quietly(
        run, (X, Y), 3, test=(pd.concat([X[:60], FRESH, FRESH]), np.r_[Y[:60], LABELS, LABELS])
    )
    assert (result.votes.n_rows, result.test_votes.n_rows) == (800, 800)
    assert [result.certificate(m).scope.groups for m in ("tnd", "holdout")] == [None, "equal rows"]
    with pytest.raises(InputError, match="must be separate"):
        run((X, Y), 2, test=(X[:300], Y[:300]))


@pytest.mark.parametrize("tag", ["batch", "time"])
def test_copies_with_another_tag_are_copies(tag):
    def tagged(rows, batch):
        seconds = np.random.default_rng(batch).integers(10**7, size=len(rows))
        times = pd.Timestamp("2024-01-01") + pd.to_timedelta(seconds, unit="s")
        return rows.assign(**{tag: batch if tag == "batch" else times})

    data = tagged(X, 1), Y
    assert findings_with((tagged(X[:400], 2), Y[:400]), data) == [
        ("copies", "withheld", "test rows")
    ]
    assert findings_with((tagged(FRESH, 2), LABELS), data) == []


@pytest.mark.parametrize(
    ("way", "column"), [("path", "Name"), ("pair", "patient_id"), ("Dataset", "Name")]
)
def test_people_whom_only_the_test_rows_name_count_once(way, column, tmp_path):
    rows, y, who = visits(40, 25, 4)
    rows = rows.set_axis(list("abcd"), axis=1).assign(**{column: [f"n{i}" for i in who]})
    rows.assign(label=y).to_csv(path := tmp_path / "test.csv", index=False)
    test = {"path": path, "pair": (rows, y), "Dataset": read_table(path, features=list("abcd"))}[
        way
    ]
    result = quietly(run, (X, Y.astype(int)), 3, test=test)
    assert (kinds(result), result.test_votes.n_rows) == ([("key", column)], 40)
    assert [result.certificate(m).scope.groups for m in ("holdout", "cross_fit")] == [column, None]


def test_only_people_who_are_new_are_counted_and_without_any_the_count_is_withheld():
    rows, y, who = visits(300, 4)
    rows, is_first = (
        rows.assign(Name=[f"n{i}" for i in who]),
        ~pd.Series(who).duplicated().to_numpy(),
    )
    is_trained = ~is_first & (who < 200)
    result = quietly(run, (rows[is_trained], y[is_trained]), 3, test=(rows[is_first], y[is_first]))
    assert (result.votes.n_rows, result.test_votes.n_rows) == (200, 100)
    assert result.certificate("holdout").guarantee.value > 0.45
    known = quietly(run, (rows[~is_first], y[~is_first]), 3, test=(rows[is_first], y[is_first]))
    assert (known.votes.n_rows, known.certificate("holdout").guarantee.value) == (300, 1)


def test_mistakes_that_cluster_are_found_where_labels_do_not():
    rng = np.random.default_rng(0)
    x, site = rng.normal(size=1300), rng.permutation(1000) // 25
    test = pd.DataFrame({"x": x[300:], "site": site}), (x[300:] > 0) ^ (site < 10)
    result = quietly(run, (pd.DataFrame({"x": x[:300]}), x[:300] > 0), 3, test=test)
    assert (kinds(result), result.test_votes.n_rows) == ([("key", "site")], 40)


def test_each_sides_order_is_judged_on_its_own():
    log = sensor_log(np.random.default_rng(0))
    apart = log.fresh_X[:500], log.fresh_y[:500]
    assert findings_with(apart, (log.X, log.y)) == [("order", "withheld", "training rows")]
    assert findings_with((log.X, log.y), apart) == [("order", "withheld", "test rows")]
    result = quietly(run, (log.X, log.y), 5, test=apart)
    assert result.certificate("cross_fit").guarantee.value == 1
    assert 0.3 < result.certificate("tightest").guarantee.value < 0.6


@pytest.mark.parametrize("seed", range(2))
def test_honest_test_rows_are_left_alone(seed):
    """A telling feature repeats in both tables, row numbers restart, and a batch means nothing."""
    rng = np.random.default_rng(seed)

    def draw(rows):
        age = rng.integers(300, size=rows)
        table = pd.DataFrame({"age": age, "x": rng.normal(size=rows), "id": np.arange(rows)})
        return table, rng.random(rows) < age / 300

    data, (rows, y) = draw(400), draw(2000)
    assert findings_with((rows.assign(batch=rng.integers(50, size=2000)), y), data) == []


@pytest.mark.parametrize("share", [0.03, 0.2])
def test_a_random_split_of_ordered_rows_gets_no_guarantee_from_either_side(share):
    log = sensor_log(np.random.default_rng(0))
    rows = log.X.drop(columns="step")
    test = np.random.default_rng(1).permutation(len(rows))[: int(share * len(rows))]
    given = rows.take(test).reset_index(drop=True), log.y[test]
    result = quietly(run, (rows.drop(test), np.delete(log.y, test)), 3, test=given)
    assert kinds(result) == [("order", None), ("related test rows", None)]
    assert result.certificate("tightest").guarantee.value == 1


def test_test_rows_without_the_key_count_only_if_they_are_strangers():
    rows, y, who = visits(300, 4)

    def split_by(is_test, **ids):
        data = rows.assign(patient_id=who)[~is_test].reset_index(drop=True), y[~is_test]
        test = rows.assign(**ids)[is_test].reset_index(drop=True), y[is_test]
        return findings_with(test, data)[0]

    is_first = ~pd.Series(who).duplicated().to_numpy()
    assert split_by(is_first, patient_id=np.nan) == ("related test rows", "withheld", "test rows")
    some_blank = np.where(np.arange(len(y)) % 3, who, np.nan)
    assert split_by(who >= 200, patient_id=some_blank) == ("blank keys", "withheld", "test rows")
    others, labels, _ = visits(200, 1, seed=1)
    strangers = others.assign(patient_id=np.nan), labels
    assert findings_with(strangers, (rows.assign(patient_id=who), y)) == [
        ("key", "repaired", "all rows")
    ]


def test_distance_clears_no_rows_where_strangers_lie_as_near_as_relatives():
    """The units that play the strangers lie in the thick of the others."""
    rng, units = np.random.default_rng(0), np.arange(4000) // 100
    cells = rng.normal(size=(4000, 3)) * np.where(units % 4 == 1, 0.2, 1)[:, None]
    test = rng.permutation(4000)[:800]
    training = np.setdiff1d(np.arange(4000), test)
    assert not are_strangers(Rows.of(cells, units % 2), training, units[training], test)
