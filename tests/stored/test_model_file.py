"""A saved model is the same vote with the same certificate, and a bad file is named as such."""

import io
import json
import warnings
import zipfile
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import mvbounds
from mvbounds import GuaranteeWarning, InputError, load_dataset, load_model, run
from mvbounds.training.kinds import VOTER_KINDS
from tests.helpers import file


def saved(model):
    model.save(content := io.BytesIO())
    return content.getvalue()


def with_header(content, **changes):
    with zipfile.ZipFile(file(content)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for name in old.namelist():
            entry = old.read(name)
            new.writestr(
                name, json.dumps(json.loads(entry) | changes) if name == "mvbounds.json" else entry
            )
    return out.getvalue()


@pytest.fixture(scope="module")
def model():
    return run(load_dataset("moons", rows=2000), 7).model("tightest")


@pytest.mark.slow
@pytest.mark.parametrize("method", ["tnd", "cross_fit", "holdout"])
@pytest.mark.parametrize("kind", VOTER_KINDS)
def test_a_loaded_model_is_the_saved_one(kind, method, people):
    X = people.iloc[:, :-1]
    model = run((X, people.iloc[:, -1]), 15 if kind == "mixed" else 4, kind=kind).model(method)
    again = load_model(file(saved(model)))
    np.testing.assert_array_equal(again.predict_proba(X), model.predict_proba(X))
    assert again.predict(X).tolist() == model.predict(X).tolist()
    assert again.certificate.to_dict() == model.certificate.to_dict()
    assert again.certificate.rows_needed(0.3) == model.certificate.rows_needed(0.3)


class Mine(GaussianNB):
    pass


@pytest.mark.parametrize("wrap", [mvbounds.MajorityVoteClassifier, mvbounds.CrossFitClassifier])
def test_an_estimators_model_saves_and_a_users_learner_needs_trust(wrap, moons, tmp_path):
    X, y, path = moons.data.X[:300].to_numpy(), moons.data.y[:300], tmp_path / "model"
    for learner, trusted in ((None, ()), (LogisticRegression(), ()), (Mine(), [Mine])):
        fitted = wrap(learner, 3, random_state=0).fit(X, y)
        fitted.model_.save(path)
        assert (load_model(path, trusted).predict(X.tolist()) == fitted.predict(X)).all()
    with pytest.raises(InputError, match=r"test_model_file\.Mine.*trusted"):
        load_model(path)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: content[: len(content) // 2], "damaged"),
        (lambda content: content[:200] + bytes(50) + content[250:], "damaged"),
        (lambda content: b"a,b\n1,2\n", "no model that mvbounds saved"),
        (lambda content: with_header(content, format_version=4), "format “4”.*Upgrade"),
    ],
)
def test_a_bad_file_is_named(damage, cause, model):
    with pytest.raises(InputError, match=cause):
        load_model(file(damage(saved(model))))


@pytest.mark.parametrize("as_scikit_learns", [False, True])
@pytest.mark.parametrize(
    ("part", "value"), [("children_right", 2**32 + 2), ("children_left", 0), ("feature", 2)]
)
def test_a_tree_that_points_outside_itself_is_refused(part, value, as_scikit_learns, monkeypatch):
    model = run(load_dataset("moons", rows=200), 2).model()
    if as_scikit_learns:
        monkeypatch.setattr("mvbounds.stored.model_file.as_arrays", lambda learner: learner)
    else:
        model, value = load_model(file(saved(model))), min(value, 10**6)
    getattr(model.voters[0].model.tree_, part)[0] = value
    content = saved(model)
    monkeypatch.undo()
    with pytest.raises(InputError, match="out of range"):
        load_model(file(content))


class MyTree(DecisionTreeClassifier):
    pass


def voted(learner):
    data = load_dataset("moons", rows=200)
    return mvbounds.CrossFitClassifier(learner, random_state=0).fit(data.X, data.y).model_


def test_a_damaged_tree_that_stays_scikit_learns_is_refused_too():
    model = voted(MyTree())
    model.voters[0].model.tree_.children_right[0] = 10**6
    with pytest.raises(InputError, match="out of range"):
        load_model(file(saved(model)), [MyTree])


def from_release_0_1(model):
    return file(with_header(saved(model), versions={"scikit-learn": "0.1"}))


@pytest.mark.filterwarnings("error")
def test_another_scikit_learn_draws_a_warning_only_if_the_model_depends_on_it(model):
    load_model(from_release_0_1(model))
    with pytest.warns(GuaranteeWarning, match="scikit-learn==0.1"):
        load_model(from_release_0_1(voted(LogisticRegression())))


def test_a_learner_that_opens_but_cannot_answer_names_its_release():
    model = voted(GaussianNB())
    del model.voters[0].model.var_
    with pytest.raises(InputError, match=r"Install scikit-learn==0\.1"):
        load_model(from_release_0_1(model))


def test_a_learner_that_cannot_open_names_its_release(monkeypatch):
    content = from_release_0_1(voted(GradientBoostingClassifier(n_estimators=1)))
    monkeypatch.setattr("skops.io._sklearn.TreeNode._construct", lambda node: int("other layout"))
    with pytest.raises(InputError, match=r"Install scikit-learn==0\.1"):
        load_model(content)


@pytest.mark.parametrize("flipped", [0, 0.03, 0.06, 0.3])
def test_check_is_the_exact_binomial_test(model, flipped):
    fresh = load_dataset("moons", rows=700)
    labels = fresh.y.where(np.arange(700) >= flipped * 700, 1 - fresh.y)
    mistakes = int((is_wrong := model.predict(fresh.X) != labels).sum())
    found = model.check(fresh.X, labels.astype(str))
    one_sided = binomtest(mistakes, 700, model.certificate.guarantee.value, "greater")
    by_class = (
        binomtest(is_wrong[labels == code].sum(), (labels == code).sum(), limit, "greater").pvalue
        for code, limit in enumerate(model.certificate.per_class()["bound"])
    )
    is_broken = one_sided.pvalue < 0.05 / 2 or min(by_class) < 0.05 / 4
    assert (found.error, found.contradicted) == (mistakes / 700, is_broken)
    assert found.interval == pytest.approx(tuple(binomtest(mistakes, 700).proportion_ci()))


def test_check_says_what_it_left_out_and_refuses_other_labels(model):
    fresh = load_dataset("moons", rows=100)
    assert "Left out 10 rows" in model.check(fresh.X, fresh.y.mask(fresh.y.index < 10)).statement
    with pytest.raises(InputError, match="No row is labelled"):
        model.check(fresh.X, ["up"] * 100)


def test_check_counts_a_group_once():
    data = load_dataset("patients", rows=2400)
    is_old = data.X["patient_id"].isin(data.X["patient_id"].unique()[:200])
    model = run((data.X[is_old], data.y[is_old]), 3, groups="patient_id").model()
    X, y = data.X[~is_old], data.y[~is_old]
    assert "of 200 groups" in model.check(X, y).statement
    with pytest.raises(InputError, match="needs its group"):
        model.check(X.drop(columns="patient_id"), y)


def test_rows_far_outside_draw_a_warning_and_heavy_tails_do_not():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.standard_cauchy((5500, 2)), columns=["a", "b"])
    model = run((X[:500], X["a"][:500] > 0), 3).model()
    assert len(model.predict(X[500:])) == 5000
    with pytest.warns(GuaranteeWarning, match="“b” lie far outside the training range in 1 row"):
        model.predict(X[:1].assign(b=1e9))


def test_a_column_that_lost_its_values_draws_a_warning_and_usual_gaps_do_not():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.random(900), "b": rng.choice(["x", "y"], 900), "c": rng.random(900)})
    X["c"] = X["c"].mask(rng.random(900) < 0.6)
    model = load_model(file(saved(run((X[:500], X["a"][:500] > 0.5), 3).model())))
    for usual in (X[500:], X[500:].reindex(range(900)), X[:1].assign(a=np.nan)):
        assert model.prepared(usual)[1] == []
    for name in X:
        with pytest.warns(GuaranteeWarning, match=f"“{name}” are missing .* in [0-9]+ rows"):
            model.predict(X[500:].assign(**{name: np.nan}))


def test_check_takes_spaces_for_no_label(model):
    fresh = load_dataset("moons", rows=100)
    labels = fresh.y.astype(str).mask(fresh.y.index < 10, " ")
    assert model.check(fresh.X, labels).error == (model.predict(fresh.X) != fresh.y)[10:].mean()


def test_check_says_that_a_vacuous_guarantee_guards_nothing():
    X, fresh = np.random.default_rng(0).random((2, 60, 2))
    model = run((X, np.arange(60) % 2), 5).model()
    found = model.check(fresh, 1 - model.predict(fresh))
    assert (found.error, found.contradicted) == (1, False)
    assert "guarantees nothing" in found.statement


def test_a_path_for_rows_a_text_file_and_a_class_for_a_model_are_named(model):
    with pytest.raises(InputError, match="read_csv"):
        model.predict("new.csv")
    with pytest.raises(InputError, match="wb"):
        model.save(io.StringIO())
    with pytest.raises(InputError, match="is a class"):
        mvbounds.certify_model(GaussianNB, [[0], [1]], [0, 1])


DAYS = pd.to_datetime(["2020-01-01 00:00", "2021-06-01 12:30"])
LABELS = {
    "times": DAYS,
    "times in a zone": DAYS.tz_localize("Europe/Rome"),
    "times at an offset": DAYS.tz_localize("+02:00"),
    "durations": DAYS - DAYS[0],
    "dates": DAYS.date,
    "months": DAYS.to_period("M"),
    "ranges": pd.cut([1, 9], 2),
    "decimals": [Decimal("0.1"), Decimal("2")],
}


@pytest.mark.parametrize("classes", LABELS.values(), ids=LABELS)
def test_classes_of_any_usual_type_come_back(classes):
    data = load_dataset("moons", rows=200)
    model = run((data.X, y := pd.Series(classes)[data.y].reset_index(drop=True)), 2).model()
    again = load_model(file(saved(model)))
    assert again.predict(data.X).tolist() == model.predict(data.X).tolist()
    assert again.certificate.to_dict() == model.certificate.to_dict()
    assert set(again.predict(data.X)) == set(y)


def test_an_estimator_of_times_saves_and_checks():
    data, fresh = (load_dataset("moons", rows=200, seed=seed) for seed in (0, 1))
    fitted = mvbounds.MajorityVoteClassifier(None, 2).fit(data.X, DAYS[data.y].to_numpy())
    model, y = load_model(file(saved(fitted.model_))), DAYS[fresh.y].to_numpy()
    assert model.check(fresh.X, y).error == (fitted.predict(fresh.X) != y).mean()


def test_columns_with_two_levels_train_save_and_predict():
    data, fresh = (load_dataset("patients", rows=300, seed=seed) for seed in (0, 1))
    names = pd.MultiIndex.from_product([data.X.columns, ["mean"]])
    X, new = (table.X.set_axis(names, axis=1) for table in (data, fresh))
    with pytest.warns(GuaranteeWarning):
        models = [run((X, data.y), 2).model()]
        models.append(mvbounds.MajorityVoteClassifier(None, 2).fit(X, data.y).model_)
    for model in models:
        with pytest.warns(GuaranteeWarning, match="no guarantee"):
            again = load_model(file(saved(model)))
        assert again.certificate.findings == model.certificate.findings
        with warnings.catch_warnings(action="ignore"):
            assert (again.predict(new) == model.predict(new)).all()
