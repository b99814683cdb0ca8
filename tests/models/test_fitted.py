import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context, get_config
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import (
    BaggingClassifier,
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from mvbounds import (
    InputError,
    certify,
    predict_with_ensemble,
    votes_from_ensemble,
)

ALL_X, codes = make_classification(700, 8, n_informative=5, n_classes=3, flip_y=0.1, random_state=0)
ALL_Y = np.array(["ant", "bee", "cat"])[codes]
X, y, X_NEW, Y_NEW = ALL_X[:400], ALL_Y[:400], ALL_X[400:], ALL_Y[400:]
SMALL = {"n_estimators": 6, "random_state": 0}

SOUND = {
    "forest": lambda: RandomForestClassifier(**SMALL),
    "shallow forest": lambda: RandomForestClassifier(max_depth=2, max_samples=0.5, **SMALL),
    "balanced within each bag": lambda: RandomForestClassifier(
        class_weight="balanced_subsample", **SMALL
    ),
    "extra trees": lambda: ExtraTreesClassifier(bootstrap=True, **SMALL),
    "feature subsets": lambda: BaggingClassifier(
        max_features=0.5, bootstrap_features=True, **SMALL
    ),
    "pasting": lambda: BaggingClassifier(bootstrap=False, max_samples=0.5, **SMALL),
    "neighbours": lambda: BaggingClassifier(KNeighborsClassifier(), max_features=5, **SMALL),
    "discriminant": lambda: BaggingClassifier(LinearDiscriminantAnalysis(), **SMALL),
    "pipelines": lambda: BaggingClassifier(make_pipeline(StandardScaler(), SVC()), **SMALL),
}


@pytest.mark.parametrize("name", SOUND)
def test_out_of_bag_votes_match_a_plain_loop_and_need_the_rows_in_order(name):
    fitted = SOUND[name]().fit(X, y)
    votes = votes_from_ensemble(fitted, X, y)
    columns = getattr(fitted, "estimators_features_", [slice(None)] * 6)
    for i, member in enumerate(fitted.estimators_):
        unseen = np.setdiff1d(np.arange(400), fitted.estimators_samples_[i])
        predicted = fitted.classes_[member.predict(X[unseen][:, columns[i]]).astype(int)]
        assert np.flatnonzero(votes.mask[:, i]).tolist() == unseen.tolist()
        assert votes.predictions[unseen, i].tolist() == predicted.tolist()
    order = np.random.default_rng(0).permutation(400)
    with pytest.raises(InputError, match=r"order.*held_out=True"):
        votes_from_ensemble(fitted, X[order], y[order])


@pytest.mark.skipif("enable_metadata_auto_requests" not in get_config(), reason="new in 1.10")
@pytest.mark.parametrize("later", [False, True])
def test_a_pipeline_that_was_routed_every_row_is_refused_even_if_its_first_member_hides_it(later):
    bagging = BaggingClassifier(make_pipeline(SelectKBest(k=4), SVC()), **SMALL)
    sound_member = bagging.fit(X, y).estimators_[0]
    with config_context(enable_metadata_routing=True):
        bagging.fit(X, y)
    bagging.estimators_[0] = sound_member
    with (
        config_context(enable_metadata_auto_requests=later),
        pytest.raises(InputError, match="metadata routing gave its members every row"),
    ):
        votes_from_ensemble(bagging, X, y)


def warm(model):
    model.set_params(warm_start=True).fit(X[::-1], y[::-1]).set_params(n_estimators=9).fit(X, y)
    return model


UNSOUND = {
    "bootstrap=False": lambda: ExtraTreesClassifier(**SMALL).fit(X, y),
    "class_weight made": lambda: RandomForestClassifier(class_weight="balanced", **SMALL).fit(X, y),
    "class_weight": lambda: RandomForestClassifier(
        class_weight={"ant": 9, "bee": 1, "cat": 1}, **SMALL
    ).fit(X, y),
    "sample_weight": lambda: BaggingClassifier(max_samples=400, **SMALL).fit(
        X, y, sample_weight=1 + (y == "ant")
    ),
    "SVC": lambda: BaggingClassifier(SVC(), **SMALL).fit(X, y),
    "HistGradient": lambda: BaggingClassifier(
        HistGradientBoostingClassifier(max_iter=2), **SMALL
    ).fit(X, y),
    "balance classes": lambda: BaggingClassifier(
        DecisionTreeClassifier(class_weight="balanced"), **SMALL
    ).fit(X, y),
    "after warm_start": lambda: warm(RandomForestClassifier(**SMALL)),
    "warm_start changed": lambda: warm(RandomForestClassifier(**SMALL)).set_params(
        warm_start=False
    ),
    "only some": lambda: warm(BaggingClassifier(**SMALL)).set_params(warm_start=False),
    "earlier steps": lambda: make_pipeline(StandardScaler(), RandomForestClassifier(**SMALL)).fit(
        X, y
    ),
    "keeps no bags": lambda: [LogisticRegression().fit(X, y), DecisionTreeClassifier().fit(X, y)],
}


@pytest.mark.slow
@pytest.mark.parametrize("cause", UNSOUND)
def test_unsound_bags_are_refused_but_held_out_rows_work(cause):
    fitted = UNSOUND[cause]()
    with pytest.raises(InputError, match=rf"{cause}.*held_out=True"):
        votes_from_ensemble(fitted, X, y)
    votes = votes_from_ensemble(fitted, X_NEW, Y_NEW, held_out=True)
    assert votes.mask.all()
    assert votes.statistics.errors.loss.max() < 0.6  # chance is 2/3


@pytest.mark.parametrize("depth", [1, 3, None])
def test_as_many_fresh_rows_as_training_rows_are_accepted(depth):
    forest = RandomForestClassifier(30, max_depth=depth, random_state=0).fit(X[:300], y[:300])
    assert votes_from_ensemble(forest, X_NEW, Y_NEW, held_out=True).n_rows == 300


def test_other_slips_are_refused():
    forest = RandomForestClassifier(**SMALL).fit(X, y)
    frozen = FrozenEstimator(KNeighborsClassifier().fit(X, codes[:400]))
    for arguments, cause in [
        ((forest, X_NEW, Y_NEW), "not the rows"),
        ((forest, X, np.roll(y, 1)), "not the rows"),
        ((forest, X[::-1], y[::-1], True), "not held-out"),
        ((UNSOUND["earlier steps"](), X, y, True), "not held-out"),
        ((ExtraTreesClassifier(warm_start=True, **SMALL).fit(X, y), X, y, True), "not held-out"),
        ((BaggingClassifier(frozen).fit(X, y), X, y), "before any bag"),
        ((forest, X[:, :3], y), "does not match"),
        ((RandomForestClassifier(), X, y), "not fitted"),
        ((KNeighborsClassifier().fit(X, y), X_NEW, Y_NEW, True), "Cannot find the voters"),
        (([LinearRegression().fit(X, codes[:400])], X_NEW, Y_NEW, True), "classifiers"),
    ]:
        with pytest.raises(InputError, match=cause):
            votes_from_ensemble(*arguments)


@pytest.mark.parametrize(
    "form", [pd.DataFrame, sparse.csr_array, lambda X: np.where(X > 2, np.nan, X)]
)
def test_frames_sparse_rows_and_gaps(form):
    rows = form(X)
    rows = rows.add_prefix("x") if isinstance(rows, pd.DataFrame) else rows
    forest = RandomForestClassifier(**SMALL).fit(rows, y)
    assert votes_from_ensemble(forest, rows, y).mask.mean() == pytest.approx(0.368, abs=0.03)


def test_the_certified_vote_is_the_hard_weighted_one():
    forest = RandomForestClassifier(max_depth=3, **SMALL).fit(X, y)
    certificate = certify(votes_from_ensemble(forest, X, y))
    totals = sum(
        weight * np.eye(3)[tree.predict(X_NEW).astype(int)]
        for weight, tree in zip(certificate.weights, forest.estimators_, strict=True)
    )
    predicted = predict_with_ensemble(forest, X_NEW, certificate)
    assert predicted.tolist() == forest.classes_[totals.argmax(axis=1)].tolist()
    assert (predicted != forest.predict(X_NEW)).any()
