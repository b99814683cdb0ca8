"""Values that differ in the table differ to the voters, and no scored row has a say in how."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from mvbounds import (
    CrossFitClassifier,
    Dataset,
    GuaranteeWarning,
    InputError,
    MajorityVoteClassifier,
    load_model,
    run,
)
from mvbounds.precision import Merging, Narrowing
from mvbounds.runs.cost import cost_of
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import make_bagger
from mvbounds.training.kinds import VOTER_KINDS
from mvbounds.training.warning_filters import quiet
from tests.stored.test_model_file import saved
from tests.stored.test_schema import fields_in, records_in, with_records

# Each turns a step from 0 to 9 into a value. Steps of 5 or more are of the second class.
COLUMNS = {
    "days as numbers": lambda k: 20240115 + k // 5,
    "seconds": lambda k: 1_700_000_000 + k,
    "nanoseconds": lambda k: 1_700_000_000 * 10**9 + 1000 * k,
    "moments": lambda k: pd.Timestamp("2024-01-15 12:00") + pd.to_timedelta(k, "ms"),
    "coordinates": lambda k: 151.2093 + 1e-7 * k,
    "tiny": lambda k: 1e-9 * k,
    "tiny in float32": lambda k: np.float32(1e-9 * k),
    "below float32": lambda k: 1e-60 * k,
    "huge": lambda k: 1e40 * (k + 1),
    "hugely negative": lambda k: -1e300 * (k + 1),
    "a zero for none": lambda k: np.where(k < 3, 0, 20240111 + k),
    "−999 for none": lambda k: np.where(k < 3, -999, 20240111 + k),
    "gaps": lambda k: np.where(k == 0, np.nan, 20240111 + k),
    "infinities": lambda k: np.select([k == 0, k == 9], [-np.inf, np.inf], 1e-9 * k),
    "tiny among huge": lambda k: np.where(k < 7, 1e-12 * k, 1e12 * k),
    "two far clusters": lambda k: np.where(k < 3, 10**9, 4 * 10**9) + k,
    "many magnitudes": lambda k: 10.0 ** (60 * k - 300),
}


def drawn(name, seed=0, rows=300):
    rng = np.random.default_rng(seed)
    steps = rng.integers(10, size=rows)
    return pd.DataFrame({"x": COLUMNS[name](steps), "z": rng.normal(size=rows)}), steps >= 5


def error(model, X, y):
    return np.mean(model.predict(X) != y)


def reopened(model):
    return load_model(io.BytesIO(saved(model)))


@pytest.mark.parametrize("name", COLUMNS)
def test_a_column_that_decides_the_label_is_learnt_and_saved(name):
    result = run(drawn(name), 5, max_features=2, groups=False)
    assert result.test_error() == 0
    assert error(result.model(), *drawn(name, 1)) == 0
    assert error(reopened(result.model()), *drawn(name, 1)) == 0


@pytest.mark.parametrize("name", ["seconds", "below float32", "huge"])
@pytest.mark.parametrize("kind", [*VOTER_KINDS, RandomForestClassifier(3)], ids=str)
def test_every_voter_of_every_kind_learns_it(kind, name):
    X, y = drawn(name, rows=600)
    votes = run((X[["x"]], y), 5, kind=kind, groups=False).test_votes
    errors = np.mean(votes.codes != votes.label_codes[:, None], axis=0)
    assert errors.max() < 0.03


@pytest.mark.parametrize("method", ["cross_fit", "blend"])
@pytest.mark.parametrize("form", [pd.DataFrame, sparse.csr_array])
@pytest.mark.parametrize("name", ["a zero for none", "tiny", "huge"])
def test_other_votes_and_sparse_tables_learn_it(name, form, method):
    (X, y), (new, truth) = drawn(name), drawn(name, 1)
    model = run((form(X), y), 6, max_features=2, groups=False).model(method)
    assert error(model, form(new), truth) == error(reopened(model), form(new), truth) == 0


@pytest.mark.parametrize("name", ["seconds", "below float32", "huge"])
def test_the_regression_learns_it(name):
    (X, y), new = drawn(name), Dataset(*drawn(name, 1))
    regression = reopened(run((X, y), 3, groups=False).model("blend")).voters[1]
    assert np.mean(regression.probabilities(new.inputs).argmax(axis=1) != new.y) < 0.03


@pytest.mark.parametrize("wrap", [MajorityVoteClassifier, CrossFitClassifier])
@pytest.mark.parametrize("form", [pd.DataFrame, np.array, sparse.csr_array])
@pytest.mark.parametrize("learner", [None, AdaBoostClassifier(n_estimators=2)], ids=str)
def test_the_estimators_learn_it(wrap, form, learner):
    (X, y), (new, truth) = drawn("a zero for none"), drawn("a zero for none", 1)
    fitted = wrap(learner, 5, random_state=0).fit(form(X[["x"]]), y, groups=False)
    for model in (fitted, reopened(fitted.model_)):
        assert error(model, form(new[["x"]]), truth) == 0


def test_other_learners_of_the_user_get_the_values_themselves():
    X, y = drawn("seconds")
    steps = FunctionTransformer(lambda rows: rows - [1_700_000_000, 0])
    for kind in (KNeighborsClassifier(1), make_pipeline(steps, DecisionTreeClassifier())):
        model = run((X, y), 3, kind=kind, groups=False).model()
        assert error(model, X, y) < 0.02
    kind = KNeighborsClassifier(1)
    [voter] = MajorityVoteClassifier(kind, 1).fit(X, y, groups=False).model_.voters
    assert set(voter.model._fit_X[:, 0]) == set(X["x"])
    kind = make_pipeline(StandardScaler(), LogisticRegression())
    model = reopened(run((X, y), 3, kind=kind, groups=False).model())
    assert error(model, *drawn("seconds", 1)) < 0.02


def test_given_test_rows_and_unlabelled_rows_are_kept_apart():
    (X, y), test, (spare, truth) = (drawn("seconds", seed) for seed in range(3))
    result = run((X, y), 5, max_features=2, test=test, unlabelled=spare, groups=False)
    assert result.test_error() == 0
    assert (result.votes.unlabelled_codes == truth[:, None]).all()


def test_test_rows_that_copy_training_are_refused_whatever_holds_them():
    X = pd.DataFrame({"x": np.r_[0.1, np.arange(1, 100) / 2], "z": np.arange(100) * 37 % 101 / 4})
    y = np.arange(100) % 2
    for form in (pd.DataFrame, sparse.csr_array):
        with pytest.raises(InputError, match="equal to a training row"):
            run((form(X), y), 3, test=(form(X[1:]), y[1:]))


@pytest.mark.parametrize("kind", [*VOTER_KINDS, LogisticRegression(tol=1e9)], ids=str)
@pytest.mark.parametrize(
    "column",
    [
        lambda k: 1e9 + k,
        lambda k: k / 2**40,  # which float32 holds, unless a scored row says otherwise
        lambda k: 4.0 * k,  # which only the scored rows will blur
    ],
)
def test_scored_rows_do_not_shape_their_voter(kind, column):
    rng = np.random.default_rng(0)
    steps, counts = rng.integers(10, size=120), rng.poisson(size=120)
    X = np.column_stack([column(steps), rng.integers(50, size=120)])
    y = (steps >= 5) ^ (rng.random(120) < 0.2)
    asked = np.column_stack([column(rng.uniform(-5, 15, 500)), rng.uniform(0, 50, 500)])

    def answers(scored):
        table = X.copy()
        table[counts == 0, 0] = scored
        bagger = make_bagger(Dataset(table, y), Settings(kind=kind), np.arange(120))
        with quiet(bagger.learners):
            voters = [bagger.fit_on(learner, counts, 0) for learner in bagger.learners]
            return [voter.probabilities(asked, 2) for voter in voters]

    own = X[counts == 0, 0]
    for scored in (-1e200, own + column(0.3) - column(0), 4 + 1e-9 * rng.random(len(own))):
        np.testing.assert_array_equal(answers(scored), answers(own))


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_what_the_table_merges_has_no_say_in_a_bag(form):
    rng = np.random.default_rng(0)
    table = rng.integers(40, size=(200, 60)) * np.geomspace(1e-9, 1e-6, 60)
    table[:, ::2] = 1e9 + rng.random((200, 30)) * np.geomspace(1e2, 1e7, 30)
    table = form(table * (rng.random((200, 60)) < 0.8))
    everywhere = Merging(np.full(60, 200), np.full(60, 200))
    for size in (3, 10, 50, 200):
        bag = table[rng.permutation(200)[:size]]
        found, expected = Narrowing.of(bag, Merging.of(table)), Narrowing.of(bag, everywhere)
        assert 0 < len(set(expected.columns)) < 60
        np.testing.assert_array_equal(found.values, expected.values)


def test_chance_and_arithmetic_noise_leave_a_column_as_it_is():
    rng = np.random.default_rng(0)
    sums = rng.integers(1, 9, 100_000) / 10 + rng.integers(1, 9, 100_000) / 10
    table = np.column_stack([rng.normal(size=100_000), sums])
    assert all(len(set(np.float32(column))) < len(set(column)) for column in table.T)
    np.testing.assert_array_equal(Narrowing.of(table).apply(table), np.float32(table))


def test_a_stretch_keeps_order_and_signs_with_few_knots():
    rng = np.random.default_rng(0)
    values = np.unique(np.r_[0, rng.choice([-1, 1], 20_000) * 10 ** rng.uniform(-300, 300, 20_000)])
    narrowing = Narrowing.of(values[:, None])
    placed = narrowing.apply(values[:, None])[:, 0]
    assert (np.diff(placed) >= 0).all()
    assert (np.diff(placed[::8]) > 1e-7).all()
    assert placed[values == 0] == 0
    offset = 1.7e9 + rng.permutation(20_000)
    assert len(Narrowing.of(np.append(offset, -999)[:, None]).values) <= 5


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_the_forecast_counts_float64_and_the_stretching_of_many_columns(form):
    counts = np.random.default_rng(0).poisson(0.1, (100, 2000))
    plain, tiny = (
        cost_of(Dataset(form(X), np.arange(100) % 2), Settings()) for X in (counts, counts * 1e-9)
    )
    assert tiny.slowest_voter > 0.1 > plain.slowest_voter
    assert tiny.bytes_per_thread > 1.4 * plain.bytes_per_thread


def test_the_training_range_has_every_digit():
    X, y = drawn("seconds")
    model = run((X, y), 3, groups=False).model()
    with pytest.warns(GuaranteeWarning, match="outside"):
        model.predict(X.assign(x=X["x"] + 30))


def test_a_rounded_constant_is_within_the_training_range():
    X, y = drawn("tiny")
    model = run((X.assign(dose=np.float32(0.1)), y), 3, groups=False).model()
    assert not model.prepared(X.assign(dose=0.1))[1]


@pytest.mark.parametrize("form", [pd.DataFrame, sparse.csr_array])
def test_the_digest_tells_blurred_values_apart_and_is_float32s_otherwise(form):
    X, y = drawn("seconds")
    assert (
        Dataset(form(X), y).digest != Dataset(form(X.assign(x=X["x"].to_numpy()[::-1])), y).digest
    )
    assert Dataset(form(X[["z"]]), y).digest == Dataset(form(X[["z"]].astype("f4")), y).digest


def test_a_model_of_an_earlier_release_still_gets_rounded_rows():
    X, y = drawn("tiny")
    kind = LogisticRegression()
    content = saved(run((X[["z"]], y), 1, kind=kind, groups=False).model())
    for values, name in list(fields_in(stored := records_in(content))):
        if name in ("narrowing", "rounds"):
            del values[name]
    [(_, rows, _)] = load_model(with_records(content, stored)).fitted_learners(X)
    assert rows.tolist() == X[["z"]].to_numpy("f4").tolist()


@pytest.mark.parametrize("method", ["tnd", "blend"])
@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("columns", lambda columns: columns + 2),
        ("values", lambda values: values[::-1]),
        ("places", lambda places: places[:-1]),
        ("places", lambda places: places * np.nan),
    ],
)
def test_damaged_knots_are_refused(name, edit, method):
    content = saved(run(drawn("seconds"), 3, groups=False).model(method))
    stored = records_in(content)
    last = stored["state"]["voters"][-1]
    values = next(values for values, field in fields_in(last) if field == "places")
    values[name] = edit(values[name])
    with pytest.raises(InputError, match="damaged"):
        load_model(with_records(content, stored))
