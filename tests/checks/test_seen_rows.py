import numpy as np
import pandas as pd
import pytest
from sklearn import config_context, get_config
from sklearn.ensemble import BaggingClassifier, ExtraTreesClassifier, RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from mvbounds import GuaranteeWarning, InputError, certify, votes_from_ensemble
from mvbounds.datasets.catalog import _stored
from mvbounds.models.fitted_parts import seen_rows

rng = np.random.default_rng(0)
X, y = rng.normal(size=(1000, 5)), rng.integers(2, size=1000)
OLD, NEW, PART, MIX = np.s_[:500], np.s_[500:], np.s_[:200], np.s_[250:650]


def forest(**options):
    return RandomForestClassifier(20, random_state=0, **options)


DEEP = {
    "forest": lambda X, y: forest().fit(X, y),
    "in a list": lambda X, y: [forest().fit(X, y)],
    "its trees": lambda X, y: forest().fit(X, y).estimators_,
    "pipeline in a list": lambda X, y: [make_pipeline(StandardScaler(), forest()).fit(X, y)],
    "bagging": lambda X, y: BaggingClassifier(max_features=3, random_state=0).fit(X, y),
}
OTHERS = {
    "shallow": lambda X, y: forest(min_samples_leaf=5).fit(X, y),
    "extra trees": lambda X, y: ExtraTreesClassifier(10, random_state=0).fit(X, y),
    "neighbours": lambda X, y: [KNeighborsClassifier(1).fit(X, y)],
    "machine": lambda X, y: [make_pipeline(StandardScaler(), SVC()).fit(X, y)],
}


@pytest.mark.parametrize("name", DEEP)
@pytest.mark.parametrize("rows", [OLD, np.s_[:]])
def test_the_whole_training_set_is_refused(name, rows):
    with pytest.raises(InputError, match="not held-out"):
        votes_from_ensemble(DEEP[name](X[OLD], y[OLD]), X[rows], y[rows], held_out=True)


@pytest.mark.slow
@pytest.mark.parametrize("name", DEEP | OTHERS)
def test_some_training_rows_draw_a_warning_that_reaches_the_certificate(name):
    fitted = (DEEP | OTHERS)[name](X[OLD], y[OLD])
    assert not seen_rows(fitted, X[NEW], y[NEW])
    for rows in (PART, MIX):
        with pytest.warns(GuaranteeWarning, match="fitted on some"):
            certificate = certify(votes_from_ensemble(fitted, X[rows], y[rows], held_out=True))
        assert [(f.kind, f.consequence) for f in certificate.findings] == [
            ("seen rows", "withheld")
        ]


@pytest.mark.parametrize("learner", [SVC(), KNeighborsClassifier(1)], ids=type)
def test_stored_rows_are_recognised_when_they_are_sparse(learner):
    codes = (4 * X).round()
    model = make_pipeline(OneHotEncoder(handle_unknown="ignore"), learner).fit(codes[OLD], y[OLD])
    assert [f.consequence for f in seen_rows([model], codes[MIX], y[MIX])] == ["withheld"]
    assert not seen_rows([model], codes[NEW], y[NEW])


def test_stored_rows_are_recognised_where_many_repeat_by_chance():
    codes = np.where(np.arange(1000)[:, None] % 3, X, X > 0)
    model = KNeighborsClassifier(1).fit(codes[OLD], y[OLD])
    assert seen_rows([model], codes[OLD], y[OLD])
    assert not seen_rows([model], codes[NEW], y[NEW])


def test_rare_but_exact_rules_draw_no_warning():
    X, y = _stored("mushroom")
    order = np.random.default_rng(0).permutation(len(y))[:3000]
    X, y = pd.get_dummies(X.iloc[order]).to_numpy(float), np.asarray(y)[order]
    fitted = RandomForestClassifier(10, random_state=0).fit(X[:2000], y[:2000])
    assert not seen_rows(fitted, X[2000:], y[2000:])


@pytest.mark.slow
def test_fresh_rows_seldom_draw_a_warning():
    rng, alarms = np.random.default_rng(1), 0
    for draw in range(100):
        rows = rng.normal(size=(rng.choice([200, 300, 900]), 2 + draw % 4))
        labels = rows.sum(axis=1) + draw % 3 * rng.normal(size=len(rows)) > 0
        rows = rows.round([0, 1, 2, 3, 9][draw % 5])
        models = RandomForestClassifier(4, random_state=0), KNeighborsClassifier()
        fitted = [model.fit(rows[:150], labels[:150]) for model in models]
        alarms += len(seen_rows(fitted, rows[150:], labels[150:]))
    assert alarms <= 3


@pytest.mark.slow
@pytest.mark.parametrize(("at_fit", "later"), [(False, True), (True, False), (True, True)])
def test_bagging_under_metadata_routing(at_fit, later):
    with config_context(enable_metadata_routing=True):
        leaking = make_pipeline(
            StandardScaler().set_fit_request(sample_weight=False),
            DecisionTreeClassifier().set_fit_request(sample_weight=True),
        )
    with config_context(enable_metadata_routing=at_fit):
        *sound, leaking = (
            BaggingClassifier(member, 3, random_state=0).fit(X, y)
            for member in (None, make_pipeline(StandardScaler(), SVC()), leaking)
        )
    with config_context(enable_metadata_routing=later):
        if at_fit and "enable_metadata_auto_requests" in get_config():  # its scaler gets every row
            with pytest.raises(InputError, match="every row"):
                votes_from_ensemble(sound.pop(), X, y)
        for fitted in sound:
            votes = votes_from_ensemble(fitted, X, y)
            assert votes.statistics.errors.loss == pytest.approx(0.5, abs=0.1)
            with pytest.raises(InputError, match="order"):
                votes_from_ensemble(fitted, X[::-1], y[::-1])
        with pytest.raises(InputError, match="every row"):
            votes_from_ensemble(leaking, X, y)
