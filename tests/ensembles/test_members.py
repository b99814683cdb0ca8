"""The members of fitted ensembles vote in the user's own labels."""

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, StackingClassifier, VotingClassifier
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
