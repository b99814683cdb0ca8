"""The members of fitted ensembles vote in the user's own labels."""

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, StackingClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

import mvbounds

DATA = mvbounds.load_dataset("moons", rows=600)
X, X_new = DATA.X[:400], DATA.X[400:]
y, y_new = np.split(np.array([7, 3])[DATA.y], [400])


def members():
    return [("linear", LogisticRegression()), ("bayes", GaussianNB())]


def fitted():
    return [(name, member.fit(X, y)) for name, member in members()]


@pytest.mark.parametrize(
    "make",
    [
        lambda: VotingClassifier([*members(), ("gone", "drop")]).fit(X, y),
        lambda: StackingClassifier(members()).fit(X, y),
        lambda: StackingClassifier(fitted(), cv="prefit").fit(X, y),
        lambda: dict(fitted()),
    ],
)
def test_members_keep_their_names_and_answers(make):
    votes = mvbounds.votes_from_ensemble(ensemble := make(), X_new, y_new, held_out=True)
    expected = np.column_stack([member.predict(X_new) for _, member in fitted()])
    assert (votes.names, votes.predictions.tolist()) == (("linear", "bayes"), expected.tolist())
    if isinstance(ensemble, dict):
        ensemble = dict(reversed(ensemble.items()))
    certificate = mvbounds.certify(votes, [0, 1])
    assert (mvbounds.predict_with_ensemble(ensemble, X_new, certificate) == expected[:, 1]).all()


def test_adaboosts_own_weights_give_its_own_vote():
    booster = AdaBoostClassifier(n_estimators=9, random_state=0).fit(X, y)
    votes = mvbounds.votes_from_ensemble(booster, X_new, y_new, held_out=True)
    certificate = mvbounds.certify(votes, booster.estimator_weights_)
    assert (
        mvbounds.predict_with_ensemble(booster, X_new, certificate) == booster.predict(X_new)
    ).all()


def test_a_frozen_member_already_answers_in_labels():
    (_, linear), (_, bayes) = fitted()
    pair = [("frozen", FrozenEstimator(linear)), ("bayes", GaussianNB())]
    ensemble = VotingClassifier(pair, voting="soft").fit(X, y)
    votes = mvbounds.votes_from_ensemble(ensemble, X_new, y_new, held_out=True)
    assert votes.predictions.T.tolist() == [m.predict(X_new).tolist() for m in (linear, bayes)]


def test_adaboost_takes_no_columns_in_another_order():
    booster = AdaBoostClassifier(n_estimators=3, random_state=0).fit(X, y)
    certificate = mvbounds.certify(mvbounds.votes_from_ensemble(booster, X_new, y_new, True))
    with pytest.raises(mvbounds.InputError, match="same order"):
        mvbounds.predict_with_ensemble(booster, X_new.iloc[:, ::-1], certificate)


def test_no_model_is_lost_to_a_like_name():
    models = dict(zip([1, "1"], dict(fitted()).values(), strict=True))
    with pytest.raises(mvbounds.InputError, match="written alike"):
        mvbounds.votes_from_ensemble(models, X_new, y_new, held_out=True)
