import pickle

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from mvbounds import CrossFitClassifier, InputError, MajorityVoteClassifier, load_dataset, run
from mvbounds.runs.training import Split
from mvbounds.theory.votes.decision_rule import POOLED_MAJORITY, Ballots

BOTH = pytest.mark.parametrize("wrap", [MajorityVoteClassifier, CrossFitClassifier])
MOONS = load_dataset("moons", rows=600)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")  # the checks' data repeat rows
@parametrize_with_checks(
    [
        MajorityVoteClassifier(n_estimators=5),
        CrossFitClassifier(RandomForestClassifier(3, bootstrap=False)),
    ]
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_the_estimator_is_the_model_of_a_run(moons):
    rows = Split.of(3000, moons.settings)
    X, y = moons.data.X, moons.data.y
    model = MajorityVoteClassifier(n_estimators=15, random_state=0, n_jobs=2)
    model.fit(X.iloc[rows.train], y.iloc[rows.train])
    assert model.bound_ == moons.certificate("tnd").bounds["tnd"].value
    assert 1 - model.score(X.iloc[rows.test], y.iloc[rows.test]) == pytest.approx(
        moons.test_error()
    )


@pytest.mark.slow
@BOTH
def test_pipeline_and_grid_search(wrap):
    pipeline = make_pipeline(StandardScaler(), wrap(SVC(), 3, random_state=0))
    grid = {f"{wrap.__name__.lower()}__estimator__C": [1e-4, 1]}
    search = GridSearchCV(pipeline, grid, cv=2).fit(MOONS.X[:200], MOONS.y[:200])
    assert list(search.best_params_.values()) == [1]
    assert search.score(MOONS.X[200:], MOONS.y[200:]) > 0.75


@BOTH
def test_categories_and_column_order(wrap, people):
    X, y = people.iloc[:, :-1], people.iloc[:, -1]
    model = wrap(random_state=0).fit(X[:500], y[:500])
    assert model.score(X[500:], y[500:]) > 0.9
    with pytest.raises(ValueError, match="same order"):
        model.predict(X.iloc[:, ::-1])


@pytest.mark.slow
@BOTH
def test_a_pipeline_gets_its_rows_as_they_are(wrap, people):
    by_name = make_column_transformer((OneHotEncoder(), ["town"]), ("passthrough", ["height"]))
    model = wrap(make_pipeline(by_name, RandomForestClassifier(2)), 5, random_state=0)
    assert model.fit(people.iloc[:, :-1], people.iloc[:, -1]).bound_ < 0.6
    texts = [f"{word} number{i}" for i, word in enumerate(["good", "bad"] * 40)]
    reader = wrap(make_pipeline(CountVectorizer(), MultinomialNB()), 3, random_state=0)
    assert reader.fit(texts, [1, 0] * 40).predict(["bad", "good"]).tolist() == [0, 1]


@pytest.mark.slow
@BOTH
def test_a_pickle_holds_no_training_rows(wrap):
    models = [
        wrap(LogisticRegression(), 3, random_state=0).fit(MOONS.X[:n], MOONS.y[:n])
        for n in (100, 600)
    ]
    small, large = map(pickle.dumps, models)
    assert len(large) < len(small) + 1000
    assert (pickle.loads(large).predict(MOONS.X) == models[1].predict(MOONS.X)).all()


@BOTH
def test_class_weights_name_the_real_labels(wrap):
    labels = np.array(["no", "yes"])[MOONS.y]
    model = wrap(LogisticRegression(class_weight={"no": 1, "yes": 1e6}), 3, random_state=0)
    assert (model.fit(MOONS.X, labels).predict(MOONS.X) == "yes").mean() > 0.9


class Memoriser(ClassifierMixin, BaseEstimator):
    """Right on every row that it was given, and wrong on every other."""

    def fit(self, X, y):
        self.classes_, self.seen_ = np.unique(y), set(X[:, 0])
        return self

    def predict(self, X):
        return np.array([(x + (x not in self.seen_)) % 2 for x in X[:, 0]]).astype(int)


@pytest.mark.filterwarnings("ignore:Numbers hardly ever repeat")  # the feature names the row
def test_no_voter_is_scored_on_a_row_that_it_saw():
    X, y = np.arange(300.0)[:, None], np.arange(300) % 2
    bagged = MajorityVoteClassifier(Memoriser(), 5, "uniform", random_state=0).fit(X, y)
    assert bagged.certificate_.moments.gibbs == pytest.approx(1)
    crossed = CrossFitClassifier(Memoriser(), 5, random_state=0).fit(X, y)
    assert (crossed.certificate_.fold_errors, crossed.bound_) == ((1.0,) * 5, 1)


def test_probabilities_break_ties_but_never_beat_a_majority():
    probabilities = np.array([[0.1, 0.2, 2.7], [0.5, 2.0, 0.5]])
    ballots = Ballots(np.array([[0, 0, 2], [0, 1, 2]]), probabilities)
    assert POOLED_MAJORITY.count(ballots, np.ones(3) / 3, 3).codes.tolist() == [0, 1]


@pytest.mark.slow
def test_the_default_cross_fit_classifier_agrees_with_a_run():
    result = run("pendigits", cross_fit=True, test_share=0)
    model = CrossFitClassifier(random_state=0, n_jobs=2).fit(result.data.X, result.data.y)
    assert model.bound_ == pytest.approx(result.certificate("cross_fit").guarantee.value, abs=0.004)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (CrossFitClassifier(n_folds=4), "odd"),
        (CrossFitClassifier(delta=2), "δ"),
        (CrossFitClassifier(make_pipeline(FrozenEstimator(SVC().fit(MOONS.X, MOONS.y)))), "Frozen"),
        (MajorityVoteClassifier(weighting="x"), "uniform, fo"),
        (MajorityVoteClassifier(replace=False), "Lower the bag fraction"),
    ],
)
def test_bad_parameters(model, cause):
    with pytest.raises(InputError, match=cause):
        model.fit(MOONS.X, MOONS.y)


@BOTH
def test_trees_that_many_classes_make_too_large_are_refused_first(wrap, monkeypatch):
    monkeypatch.setenv("MVBOUNDS_MAX_MODEL_MIB", "20")
    X, y = np.random.default_rng(0).random((1000, 2)), np.arange(1000) % 100
    with pytest.raises(InputError, match="trees on 100 classes"):
        wrap().fit(X, y)
