"""Each finding has its consequence, whichever way the rows come in."""

import json
import warnings
from itertools import cycle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import mvbounds
from mvbounds import Dataset, GuaranteeWarning, InputError
from mvbounds.datasets.checked import checked
from tests.checks.tables import kinds, noisy, quietly, visits
from validity.dependent_tables import sensor_log

X, Y, PERSON = visits(150, 6)
LOG = sensor_log(np.random.default_rng(0), 1500)
PEOPLE = X.assign(patient_id=PERSON)
TREE = DecisionTreeClassifier(random_state=0)


def stranger(rows):
    """A model that has learnt nothing of these rows."""
    table = pd.DataFrame(
        np.random.default_rng(5).normal(size=(50, rows.shape[1])), columns=rows.columns
    )
    return LogisticRegression().fit(table, np.arange(50) % 2)


def vote(rows, y, groups=None, **options):
    return mvbounds.MajorityVoteClassifier(n_estimators=5, random_state=0, **options).fit(
        rows, y, groups
    )


WAYS = {
    "run": lambda X, y, by: mvbounds.run((X, y), 5, groups=by).certificate("holdout"),
    "vote": lambda X, y, by: vote(X, y, by).certificate_,
    "cross-fit": lambda X, y, by: mvbounds.CrossFitClassifier(TREE).fit(X, y, by).certificate_,
    "model": lambda X, y, by: mvbounds.certify_model(stranger(X), X, y, groups=by),
    "members": lambda X, y, by: quietly(
        mvbounds.certify, mvbounds.votes_from_ensemble([stranger(X)], X, y, True, groups=by)
    ),
}


@pytest.mark.parametrize(
    ("way", "key"), [*zip(WAYS, cycle(["patient_id", "equal rows"])), ("run", "equal rows")]
)
def test_rows_that_share_a_key_are_grouped_unless_the_user_overrules(way, key):
    rows = PEOPLE if key == "patient_id" else X.groupby(PERSON).transform("first")
    with pytest.warns(GuaranteeWarning) as caught:
        certificate = WAYS[way](rows, Y, None)
    assert [str(warning.message) for warning in caught] == certificate.warnings
    assert caught[0].filename == __file__
    said = json.loads(json.dumps(certificate.to_dict()))
    assert (said["groups"], said["groups_decided_by"]) == (key, "check")
    assert [finding["consequence"] for finding in said["findings"]] == ["repaired"]
    assert certificate.n_rows == (30 if way == "run" else 150)
    assert certificate.guarantee.value > 0.4  # the labels are coin tosses
    for groups, count in ((False, 900), (PERSON // 2, 75)):
        own = WAYS[way](rows, Y, groups)
        assert (own.to_dict()["groups_decided_by"], own.warnings) == ("user", [])
        assert own.n_rows == (count / 5 if way == "run" else count)


@pytest.mark.parametrize("way", WAYS)
def test_rows_in_order_get_no_guarantee(way):
    with pytest.warns(GuaranteeWarning):
        certificate = WAYS[way](LOG.X.drop(columns="step"), LOG.y, None)
    [finding] = certificate.findings
    assert (finding.kind, certificate.guarantee.reason) == ("order", finding.facts)
    assert {bound.value for bound in certificate.bounds.values()} <= {1, None}
    assert (set(certificate.per_class()["bound"]), certificate.rows_needed(0.9)) == ({1}, None)


@pytest.mark.parametrize("way", WAYS)
def test_honest_rows_are_left_alone(way):
    said = WAYS[way](*noisy(600), None).to_dict()
    assert (said["groups"], said["groups_decided_by"], said["findings"]) == (None, None, [])


def test_a_runs_own_data_can_be_run_again_or_overruled():
    first = quietly(mvbounds.run, (PEOPLE, Y), 3)
    assert quietly(mvbounds.run, first.data, 3).to_dict() == first.to_dict()
    assert (first.leak.column, list(first.data.X)) == ("patient_id", list(X))
    assert mvbounds.run(first.data, 3, groups=False).votes.n_rows == 720
    named = mvbounds.run(first.data, 3, groups="patient_id")
    assert named.certificate().scope.groups_decided_by == "user"


def test_a_study_and_a_sweep_warn_once_and_keep_the_consequence():
    log = Dataset(LOG.X, LOG.y)
    for work in (
        lambda: mvbounds.study(log, 2, n_voters=3, n_jobs=1),
        lambda: mvbounds.sweep(log, "rows", [0.5, 1], n_voters=3, n_jobs=1),
    ):
        with pytest.warns(GuaranteeWarning) as caught:
            assert set(work()["fo"]) == {1}
        assert len(caught) == 1


def test_a_forests_own_bags_cannot_be_repaired():
    forest = RandomForestClassifier(5, random_state=0).fit(PEOPLE, Y)
    certificate = quietly(lambda: mvbounds.certify(mvbounds.votes_from_ensemble(forest, PEOPLE, Y)))
    assert [(f.kind, f.consequence) for f in certificate.findings] == [("key", "withheld")]
    assert certificate.bounds["fo"].value == 1
    overruled = mvbounds.votes_from_ensemble(forest, PEOPLE, Y, groups=False)
    assert mvbounds.certify(overruled).bounds["fo"].value < 1
    with pytest.raises(InputError, match="single rows"):
        mvbounds.votes_from_ensemble(forest, PEOPLE, Y, groups="patient_id")


def test_grouping_does_not_vouch_for_a_model_that_has_met_the_groups():
    booster = HistGradientBoostingClassifier(
        learning_rate=0.5, max_iter=20, min_samples_leaf=2
    ).fit(PEOPLE[:500], Y[:500])
    certificate = quietly(mvbounds.certify_model, booster, PEOPLE[500:], Y[500:])
    assert kinds(certificate) == [("known groups", "patient_id")]
    assert certificate.guarantee.value == 1


def numbered():
    """Sorted by its label and then numbered, with wide gaps. New customers have higher numbers."""
    (rows, y), (new, labels), rng = noisy(1000), noisy(2000, 1), np.random.default_rng(0)
    numbers, order = np.cumsum(rng.integers(1, 9000, 3000)), np.argsort(y, kind="stable")
    rows = rows.take(order).reset_index(drop=True)
    named = ({"Customer number": part} for part in (numbers[:1000], numbers[1000:]))
    return rows.assign(**next(named)), y[order], new.assign(**next(named)), labels


def test_an_identifier_is_left_out_of_a_frame_as_out_of_a_file(tmp_path):
    rows, y, new, labels = numbered()
    rows.assign(label=y).to_csv(tmp_path / "table.csv", index=False)
    results = [mvbounds.run(data, 9, kind="bagged") for data in ((rows, y), tmp_path / "table.csv")]
    for result in results:
        assert list(result.data.X) == list("abcd")
        assert [(f.kind, f.names) for f in result.findings] == [
            ("identifier", ("Customer number",))
        ]
    for model in (results[0].model("holdout"), vote(rows, y), vote(rows, y).model_):
        said = model.predict(new)
        assert (said != labels).mean() < 0.33
        assert (model.predict(new.drop(columns="Customer number")) == said).all()
    assert (results[0].model().predict(new.to_numpy()) == results[0].model().predict(new)).all()


def test_a_running_number_is_left_out_of_an_array():
    rows, y, new, labels = numbered()
    cells, fresh = (np.c_[t[[*"abcd"]], np.arange(len(t)) + n] for t, n in ((rows, 0), (new, 1000)))
    for model in (mvbounds.run((cells, y), 9).model(), vote(cells, y), vote(cells, y).model_):
        assert (model.predict(fresh) != labels).mean() < 0.33


def test_an_identifier_that_is_named_as_a_feature_stays_and_the_statement_says_so():
    rows, y, *_ = numbered()
    result = quietly(mvbounds.run, (rows, y), 5, features=["a", "Customer number"])
    assert list(result.data.X) == ["a", "Customer number"]
    for certificate in (
        result.certificate(),
        quietly(vote, rows, y, features=list(rows)).certificate_,
    ):
        assert [(f.kind, f.consequence) for f in certificate.findings] == [
            ("identifier", "overruled")
        ]
    with pytest.raises(InputError, match="no feature column “z”"):
        mvbounds.run((rows, y), features=["z"])


@pytest.mark.parametrize("used", [["a"], ["a", "Customer number"]])
def test_a_model_that_cannot_do_without_an_identifier_gets_no_guarantee(used):
    rows, y, *_ = numbered()
    shallow = DecisionTreeClassifier(max_depth=2)
    pipeline = make_pipeline(make_column_transformer(("passthrough", used)), shallow)
    for certificate in (
        quietly(mvbounds.CrossFitClassifier(pipeline).fit, rows, y).certificate_,
        quietly(mvbounds.certify_model, pipeline.fit(rows[::2], y[::2]), rows[1::2], y[1::2]),
    ):
        assert (certificate.guarantee.value == 1) == (len(used) == 2)


def test_nor_does_a_sparse_table_with_one():
    rows, y, *_ = numbered()
    cells = sparse.csr_matrix(np.c_[rows[[*"abcd"]], 1 + np.arange(1000)])
    assert quietly(mvbounds.run, (cells, y), 5).certificate("holdout").guarantee.value == 1


@pytest.mark.parametrize("kind", [pl.from_pandas, pa.Table.from_pandas])
@pytest.mark.parametrize("method", [None, mvbounds.Defer(0.3)])
def test_a_fitted_model_is_certified_on_polars_and_arrow_tables(kind, method):
    (rows, y), (new, labels) = noisy(500), noisy(500, 1)
    model, new = LogisticRegression().fit(rows, y), new.assign(site=np.arange(500) // 2)
    for table, groups in ((new.drop(columns="site"), None), (new, "site")):
        expected = mvbounds.certify_model(model, table, labels, groups=groups, method=method)
        said = mvbounds.certify_model(
            model, kind(table), pl.Series(labels), groups=groups, method=method
        )
        assert (said.guarantee, said.n_rows) == (expected.guarantee, expected.n_rows)


def test_but_not_another_table_under_such_a_name():
    data = mvbounds.load_dataset("breast_cancer")
    twice = Dataset(pd.concat([data.X] * 2), pd.concat([data.y] * 2), "breast_cancer")
    assert kinds(checked(twice)) == [("copies", None)]


def test_a_warning_as_an_error_stops_a_run_before_it_trains():
    steps = []
    with warnings.catch_warnings(action="error"), pytest.raises(GuaranteeWarning):
        mvbounds.run((PEOPLE, Y), progress=steps.append)
    assert not steps


@pytest.mark.parametrize("way", WAYS)
def test_groups_of_one_row_each_do_not_overrule(way):
    own_ids = pd.Series([f"{who}_{row}" for row, who in enumerate(PERSON)], name="sample")
    said = quietly(WAYS[way], X, Y, own_ids).to_dict()
    assert (said["groups"], said["groups_decided_by"]) == ("the stem of sample", "check")
    assert said["guarantee"]["value"] > 0.4


@pytest.mark.parametrize("way", ["run", "vote", "cross-fit"])
def test_rows_without_the_key_cost_the_guarantee_unless_they_are_a_stray_few(way):
    def with_blanks(count):
        rows = X.assign(patient_id=np.where(np.arange(900) < count, np.nan, PERSON))
        return quietly(WAYS[way], rows, Y, None)

    assert kinds(with_blanks(1)) == [("key", "patient_id")]
    many = with_blanks(150)
    assert (kinds(many), many.guarantee.value) == ([("blank keys", "patient_id")], 1)


def test_a_model_that_seems_to_know_the_named_groups_says_so():
    tree = DecisionTreeClassifier(random_state=0).fit(X[:600], Y[:600])
    known = quietly(mvbounds.certify_model, tree, X[600:], Y[600:], groups=PERSON[600:])
    assert [(f.kind, f.consequence) for f in known.findings] == [("known groups", "overruled")]
    is_new = PERSON >= 75
    tree.fit(X[~is_new], Y[~is_new])
    assert not mvbounds.certify_model(tree, X[is_new], Y[is_new], groups=PERSON[is_new]).findings


def test_a_column_of_lists_is_refused_by_name():
    with pytest.raises(InputError, match="“tags”"):
        mvbounds.run((X.assign(tags=[["a"]] * len(X)), Y), 2)


def test_a_model_does_not_check_new_rows_without_its_key():
    model, (rows, y, _) = quietly(mvbounds.run, (PEOPLE, Y), 3).model(), visits(150, 6, seed=1)
    with pytest.raises(InputError, match="needs its group"):
        model.check(rows, y)
