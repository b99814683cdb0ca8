"""A wrapper hides no forest's training rows from `certify_model`, and casts no doubt on others."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    RandomForestClassifier,
    StackingClassifier,
    VotingClassifier,
)
from sklearn.feature_selection import RFE, RFECV, SelectFromModel
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    TunedThresholdClassifierCV,
)
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier, OutputCodeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import SelfTrainingClassifier
from sklearn.tree import DecisionTreeClassifier

from mvbounds import GuaranteeWarning, InputError, certify_model
from mvbounds.models.fitted_parts import TREES, families_of, seen_rows

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(1000, 5)), columns=list("abcde"))
NOISY = X["a"].to_numpy() + rng.normal(size=1000)
LABELS = {
    "words": np.where(NOISY > 0, "yes", "no").astype(object),
    "from one": np.digitize(NOISY, [-0.6, 0.6]) + 1,
}
OLD, NEW, MIX = np.s_[:500], np.s_[500:], np.s_[250:650]


def forest():
    return RandomForestClassifier(10, random_state=0)


def frozen(y):
    return FrozenEstimator(forest().fit(X[OLD], y[OLD]))


def both(learner):
    return [("bayes", GaussianNB()), ("forest", learner)]


WRAPPERS = {
    "fixed threshold": lambda y: FixedThresholdClassifier(forest(), threshold=0.3),
    "tuned threshold": lambda y: TunedThresholdClassifierCV(forest(), cv=2, thresholds=5),
    "threshold, frozen": lambda y: FixedThresholdClassifier(frozen(y)),
    "calibrated": lambda y: CalibratedClassifierCV(forest()),
    "calibrated once": lambda y: CalibratedClassifierCV(forest(), cv=2, ensemble=False),
    "calibrated, frozen": lambda y: CalibratedClassifierCV(frozen(y)),
    "one against the rest": lambda y: OneVsRestClassifier(forest()),
    "one against one": lambda y: OneVsOneClassifier(forest()),
    "output code": lambda y: OutputCodeClassifier(forest(), code_size=3, random_state=0),
    "voting": lambda y: VotingClassifier([*both(forest()), ("none", "drop")]),
    "stacking": lambda y: StackingClassifier(both(forest()), forest(), cv=2),
    "stacking, prefit": lambda y: StackingClassifier([("forest", frozen(y))], cv="prefit"),
    "self-training": lambda y: SelfTrainingClassifier(forest()),
    "elimination": lambda y: RFE(forest(), n_features_to_select=3),
    "elimination by folds": lambda y: RFECV(forest(), step=2, cv=2),
    "selection": lambda y: make_pipeline(SelectFromModel(forest()), GaussianNB()),
    "boosting": lambda y: AdaBoostClassifier(forest(), n_estimators=2, random_state=0),
    "nested": lambda y: GridSearchCV(
        CalibratedClassifierCV(
            make_pipeline(StandardScaler(), VotingClassifier(both(forest()), voting="soft")),
            cv=2,
            ensemble=False,
        ),
        {},
        cv=2,
    ),
}
CASES = [(name, "words" if "threshold" in name else "from one") for name in WRAPPERS]
CASES += [(name, "words") for name in ("calibrated", "one against one", "voting", "self-training")]


@pytest.fixture(scope="module", params=CASES, ids=str)
def wrapped(request):
    name, labels = request.param
    y = LABELS[labels]
    model = WRAPPERS[name](y)
    if name == "self-training":  # it wants a row without a label
        return model.fit(X[OLD], np.r_[y[:499], -1]), y
    return model.fit(X[OLD], y[OLD]), y


def test_training_rows_are_refused_some_draw_a_warning_and_held_out_rows_pass(wrapped):
    model, y = wrapped
    with pytest.raises(InputError, match="not held-out"):
        certify_model(model, X[OLD], y[OLD])
    assert [finding.kind for finding in seen_rows(model, X[MIX], y[MIX])] == ["seen rows"]
    assert not seen_rows(model, X[NEW], y[NEW]) and not seen_rows(model, X[-1:], y[-1:])
    # A full tree is right on its bag, which is 63% of the rows, and on half of the others.
    parts = next(f for f in families_of(model, X[OLD], y[OLD]) if isinstance(f[0].learner, TREES))
    assert np.mean([tree.predict(rows) == labels for tree, rows, labels, _ in parts]) > 0.7


def test_a_threshold_that_was_never_fitted_itself():
    y = LABELS["words"]
    with pytest.raises(InputError, match="not held-out"):
        certify_model(FixedThresholdClassifier(frozen(y).estimator), X[OLD], y[OLD])


def test_wrapped_neighbours_draw_a_warning():
    y = LABELS["words"]
    model = CalibratedClassifierCV(KNeighborsClassifier()).fit(X[OLD], y[OLD])
    with pytest.warns(GuaranteeWarning):
        assert certify_model(model, X[OLD], y[OLD]).guarantee.value == 1
    assert not certify_model(model, X[NEW], y[NEW]).warnings


@pytest.mark.parametrize("form", [sparse.csr_matrix, np.ndarray.tolist])
def test_wrappers_in_a_bag_take_other_forms_of_rows(form):
    y, old, new = LABELS["from one"], *(form(X[part].to_numpy()) for part in (OLD, NEW))
    pairs = OneVsOneClassifier(DecisionTreeClassifier(random_state=0))
    model = BaggingClassifier(pairs, 10, random_state=0).fit(old, y[OLD])
    assert seen_rows(model, form(X[:400].to_numpy()), y[:400])
    assert not seen_rows(model, new, y[NEW])


class OwnWrapper(ClassifierMixin, BaseEstimator):
    """It gives its learner other columns than it gets."""

    def __init__(self, estimator):
        self.estimator = estimator

    def fit(self, X, y):
        self.estimator_ = self.estimator.fit(X[["a", "b"]].to_numpy(), y)
        return self

    def predict(self, X):
        return self.estimator_.predict(X[["a", "b"]].to_numpy())


@pytest.mark.parametrize("learner", [forest(), DecisionTreeClassifier(), KNeighborsClassifier()])
def test_a_wrapper_that_prepares_its_rows_in_its_own_way_is_still_certified(learner):
    y, rows = LABELS["words"], X.assign(note="text")
    model = OwnWrapper(learner).fit(rows[OLD], y[OLD])
    mistakes = (model.predict(rows[NEW]) != y[NEW]).sum()
    assert certify_model(model, rows[NEW], y[NEW]).to_dict()["mistakes"] == mistakes
