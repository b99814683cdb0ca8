"""`certify_model`, and learners with needs of their own inside the estimators."""

import numpy as np
import pytest
from scipy.stats import beta
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mvbounds
from mvbounds import CrossFitClassifier, InputError, MajorityVoteClassifier, certify_model

BOTH = pytest.mark.parametrize("wrap", [MajorityVoteClassifier, CrossFitClassifier])
DATA = mvbounds.load_dataset("moons", rows=1500, noise=0.2)
X, y, X_new, y_new = DATA.X[:1000], DATA.y[:1000], DATA.X[1000:], DATA.y[1000:]


class Threshold:
    def predict(self, X):
        return (X["x2"] < 0.25).astype(int)


@pytest.mark.parametrize(
    "make",
    [
        Threshold,
        lambda: HistGradientBoostingClassifier(max_iter=5).fit(X, y),
        lambda: make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y),
        lambda: CrossFitClassifier(GaussianNB()).fit(X, y),
        lambda: mvbounds.run((X, y), 5).model(),
    ],
)
def test_the_guarantee_is_the_exact_limit_on_the_count_of_mistakes(make):
    model = make()
    mistakes = int((model.predict(X_new) != y_new).sum())
    certificate = certify_model(model, X_new, y_new, 0.01)
    assert certificate.guarantee.value == pytest.approx(
        beta.ppf(0.99, mistakes + 1, 500 - mistakes)
    )
    assert (certificate.scope.predictor, certificate.scope.target) == ("model", "class")


@pytest.mark.parametrize(
    "make",
    [
        lambda: RandomForestClassifier(20, random_state=0).fit(X, y),
        lambda: MajorityVoteClassifier(n_estimators=20, random_state=0).fit(X, y),
        lambda: mvbounds.run((X, y), 21).model("cross_fit"),
    ],
)
def test_training_rows_are_refused_or_warned_of(make):
    model = make()
    with pytest.raises((InputError, mvbounds.GuaranteeWarning), match="fitted on"):
        certify_model(model, X, y)


@pytest.mark.parametrize(
    ("predict", "cause"),
    [
        (lambda X: np.full((len(X), 2), 0.5), "one class for each"),
        (lambda X: np.full(len(X), 0.7), "probabilities or scores"),
        (lambda X: np.where(X["x1"] > 0, "0", "1"), "mix text"),
    ],
)
def test_predictions_that_are_not_the_classes_are_refused(predict, cause):
    model = type("Model", (), {"predict": staticmethod(predict)})()
    with pytest.raises(InputError, match=cause):
        certify_model(model, X_new, y_new)
    with pytest.raises(InputError, match=cause):
        mvbounds.votes_from_ensemble([model, model], X_new, y_new, held_out=True)


def test_only_a_fitted_classifier_is_taken():
    for model, cause in (
        (LinearRegression(), "regressor"),
        (GaussianNB(), "not fitted"),
        (3, "no predict"),
    ):
        with pytest.raises(InputError, match=cause):
            certify_model(model, X_new, y_new)


class FromZero(ClassifierMixin, BaseEstimator):
    """Takes the labels 0 to C − 1 and no others, as some boosters do."""

    def fit(self, X, y):
        self.classes_ = np.arange(len(np.unique(y)))
        if not np.array_equal(np.unique(y), self.classes_):
            raise ValueError("Invalid classes inferred from unique values of y.")
        self.inner_ = GaussianNB().fit(X, y)
        return self

    def predict(self, X):
        return self.inner_.predict(X)


@BOTH
def test_a_learner_that_needs_labels_from_zero_answers_like_one_that_does_not(wrap):
    labels = np.array(["b", "c"])[y]
    labels[0] = "a"  # so that most bags lack a class
    ours, plain = (wrap(m, 3, random_state=0).fit(X, labels) for m in (FromZero(), GaussianNB()))
    assert ours.bound_ == plain.bound_
    assert (ours.predict(X_new) == plain.predict(X_new)).mean() > 0.99


@BOTH
def test_a_learner_can_name_the_columns(wrap, people):
    booster = HistGradientBoostingClassifier(max_iter=20, categorical_features=["town"])
    rows, labels = people.iloc[:, :-1], people.iloc[:, -1]
    model = wrap(booster, 3, random_state=0).fit(rows[:500], labels[:500])
    assert model.score(rows[500:], labels[500:]) > 0.9
    assert model.predict(rows[:1].assign(town="Paris"))[0] in set(labels)


@BOTH
def test_shares_of_the_vote_agree_with_predict_and_rank_the_rows(wrap):
    model = wrap(
        random_state=0,
        **({"n_estimators": 4, "weighting": "uniform"} if wrap is MajorityVoteClassifier else {}),
    )
    shares = model.fit(X, y).predict_proba(X_new)
    np.testing.assert_array_equal(model.classes_[shares.argmax(axis=1)], model.predict(X_new))
    assert shares.sum(axis=1) == pytest.approx(1)
    assert cross_val_score(model, X, y, cv=2, scoring="roc_auc").min() > 0.65


@pytest.mark.parametrize("method", ["fo", "cross_fit"])
def test_shares_without_a_model_in_memory_are_the_models(method):
    result = mvbounds.run((X, y), 8)
    streamed = result.certified(method).passing_model().predict_proba(X_new)
    np.testing.assert_array_equal(streamed, result.model(method).predict_proba(X_new))
