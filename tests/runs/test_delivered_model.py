"""The delivered model answers every scored and test row as it did when it was counted."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

import mvbounds
from mvbounds.runs.training import split_of
from mvbounds.training.kinds import VOTER_KINDS

pytestmark = pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(300, 3)).round(3), columns=["a", "b", "c"])
X["town"] = RNG.choice(["Oslo", "Rome", "Lima"], 300)
Y = np.where(X["a"] + (X["town"] == "Rome") + RNG.normal(size=300) > 0.3, "yes", "no")
THREE = np.array(["low", "mid", "top"])[np.digitize(X["a"] + X["b"], [-0.6, 0.6])]
NUMBERS = X[["a", "b", "c"]]
THRESHOLDED = FixedThresholdClassifier(LogisticRegression(), threshold=0.85)


class Column(GaussianNB):
    """It predicts a column of shape (n, 1) and has a repr of its own, as CatBoost does."""

    def predict(self, X):
        return super().predict(X)[:, None]

    def __repr__(self):
        return object.__repr__(self)


class Reversed(GaussianNB):
    """Its classes are not in sorted order."""

    def fit(self, X, y):
        self.inner_ = GaussianNB().fit(X, y)
        self.classes_ = self.inner_.classes_[::-1]
        return self

    def predict(self, X):
        return self.inner_.predict(X)

    def predict_proba(self, X):
        return self.inner_.predict_proba(X)[:, ::-1]


def assert_delivers_what_was_counted(result, method, test_rows=None):
    split, data = split_of(result.data, result.settings), result.data
    vote = result.certified(method)
    if test_rows is None:
        rows = result.held_out(method) if vote.method == "blend" else split.test
        test_rows = data.X[rows] if data.sparse_names else data.X.iloc[rows]
    for model in (result.model(method, n_jobs=1), vote.passing_model(1)):
        assert (model.predict(test_rows) == data.classes[vote.test_answers.codes]).all()


@pytest.mark.parametrize(
    "kind",
    [*VOTER_KINDS, THRESHOLDED, Column(), [THRESHOLDED, Reversed()]],
    ids=lambda k: str(k)[:12],
)
def test_for_every_kind_of_voter(kind):
    result = mvbounds.run((X, Y), 5, kind=kind, n_jobs=1)
    for method in ("tnd", "cross_fit", "blend"):
        assert_delivers_what_was_counted(result, method)


@pytest.mark.parametrize("way", ["file", "sparse", "groups", "validation", "test", "unlabelled"])
def test_for_every_way_in(way, tmp_path):
    X.assign(label=Y).to_csv(tmp_path / "table.csv", index=False)
    data, options = {
        "file": (tmp_path / "table.csv", {"target": "label"}),
        "sparse": ((sparse.csr_matrix(NUMBERS), THREE), {}),
        "groups": ((X, Y), {"groups": np.arange(300) // 2}),
        "validation": ((X, THREE), {"validation_share": 0.3}),
        "test": ((X[:200], Y[:200]), {"test": (X[200:], Y[200:])}),
        "unlabelled": ((X, Y), {"labelled_share": 0.5}),
    }[way]
    result = mvbounds.run(data, 4, n_jobs=1, **options)
    for method in ("fo", "cross_fit", "tightest"):
        assert_delivers_what_was_counted(result, method, X[200:] if way == "test" else None)


def test_each_voter_of_the_model_answers_its_scored_rows_as_counted():
    result = mvbounds.run((X, THREE), 5, kind="mixed", n_jobs=1)
    model, rows = result.model(), split_of(result.data, result.settings).train
    codes = model.ballots(model.prepared(X.iloc[rows])[0]).codes
    assert (codes == result.votes.codes)[result.votes.mask].all()


@pytest.mark.parametrize(("method", "test_share"), [("tnd", 0), ("cross_fit", 0), ("tnd", 0.2)])
def test_voters_with_randomness_that_the_seed_does_not_reach_are_refused(method, test_share):
    search = GridSearchCV(
        Pipeline([("tree", GaussianNB())]), {"tree": [ExtraTreeClassifier()]}, cv=2
    )
    result = mvbounds.run((X, Y), 3, kind=search, test_share=test_share, n_jobs=1)
    with pytest.raises(mvbounds.InputError, match="Give every such part a random_state"):
        result.model(method)
    with pytest.raises(mvbounds.InputError, match="does not cover them"):
        result.certified(method).passing_model().predict(X)
    search.param_grid["tree"][0].random_state = 0
    assert_delivers_what_was_counted(mvbounds.run((X, Y), 3, kind=search, n_jobs=1), method)


@pytest.mark.parametrize("learner", [Column(), Reversed()], ids=["column", "reversed"])
@pytest.mark.parametrize("wrap", [mvbounds.CrossFitClassifier, mvbounds.MajorityVoteClassifier])
def test_the_form_of_a_learners_output_changes_nothing(wrap, learner):
    odd, plain = (wrap(e, 3, random_state=0).fit(NUMBERS, THREE) for e in (learner, GaussianNB()))
    assert odd.bound_ == plain.bound_
    assert (odd.predict(NUMBERS) == plain.predict(NUMBERS)).all()


def test_a_learner_with_its_own_repr_is_recorded_by_its_parameters():
    settings = mvbounds.run((X, Y), 2, kind=Column(var_smoothing=0.1)).to_dict()["settings"]
    assert settings["kind"] == "Column(priors=None, var_smoothing=0.1)"


@pytest.mark.parametrize(
    ("predict", "cause"),
    [
        (lambda self, X: self.predict_proba(X), "one class for each"),
        (lambda self, X: np.full(len(X), "maybe"), "gave “maybe”, but its classes"),
    ],
)
def test_output_that_is_no_class_is_refused(predict, cause):
    learner = type("Odd", (GaussianNB,), {"predict": predict})()
    with pytest.raises(mvbounds.InputError, match=cause):
        mvbounds.run((X, Y), 2, kind=learner)
    with pytest.raises(mvbounds.InputError, match=cause):
        mvbounds.CrossFitClassifier(learner).fit(NUMBERS, Y)


def test_the_hold_out_baseline_is_that_of_the_test_rows():
    rare = np.where(np.arange(100) < 5, "yes", "no")
    result = mvbounds.run(
        (X[:200], Y[:200]), 3, test=(X[200:], rare), kind=DecisionTreeClassifier()
    )
    assert result.certificate("holdout").to_dict()["baseline_error"] == 0.05
    assert result.certificate("tnd").to_dict()["baseline_error"] > 0.4
