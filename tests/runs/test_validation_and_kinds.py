"""Scoring on a validation set, and a user's own classifiers as voters."""

import json
import pickle

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB

from mvbounds import InputError, MajorityVoteClassifier, load_dataset, run
from mvbounds.runs.training import Split
from tests.models.test_estimators import Memoriser


@pytest.mark.filterwarnings("ignore:Numbers hardly ever repeat")
@pytest.mark.parametrize("replace", [True, False])
def test_no_voter_has_seen_a_validation_row(replace):
    data = (np.arange(500.0)[:, None], np.arange(500) % 2)
    result = run(data, 3, kind=Memoriser(), validation_share=0.25, replace=replace)
    assert (result.votes.n_rows, result.to_dict()["data"]["train_rows"]) == (100, 400)
    assert result.votes.mask.all()
    assert result.certificate("uniform").moments.gibbs == pytest.approx(1)


def test_the_model_is_the_vote_that_the_validation_rows_scored():
    data = load_dataset("patients", rows=3000).with_groups("patient_id")
    result = run(data, 7, validation_share=0.3)
    split = Split.of(3000, result.settings, data.group_codes)
    assert not set(data.groups[split.validation]) & set(data.groups[split.bagged])
    predicted = result.model("uniform").predict(data.X.iloc[split.validation])
    assert (predicted == result.certificate("uniform").predict(result.votes.predictions)).all()
    untested = run(data, 7, validation_share=0.3, test_share=0)
    assert [r.certificate("tightest").delta_parts for r in (result, untested)] == [2, 4]


def test_a_classifier_gives_the_voters_of_the_estimator(moons):
    result, rows = (
        run(moons.data, 5, kind=LogisticRegression()),
        Split.of(3000, moons.settings).train,
    )
    model = MajorityVoteClassifier(LogisticRegression(), 5, random_state=0)
    model.fit(moons.data.X.iloc[rows], moons.data.y.iloc[rows])
    assert result.certificate().guarantee.value == pytest.approx(model.bound_)


def test_a_list_of_classifiers_takes_turns(moons):
    result = run(moons.data, 3, kind=[LogisticRegression(C=2), GaussianNB()], cross_fit=True)
    assert result.votes.names == ("LogisticRegression 1", "GaussianNB 2", "LogisticRegression 3")
    recorded = json.loads(json.dumps(result.to_dict()))["settings"]["kind"]
    assert recorded == "LogisticRegression(C=2), GaussianNB()"
    assert len(pickle.loads(pickle.dumps(result.settings)).kind.estimators) == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"kind": LinearRegression()}, "regressor"),
        ({"kind": GaussianNB}, "must be a scikit-learn classifier"),
        ({"kind": []}, "empty"),
        ({"kind": GaussianNB(), "max_depth": 3}, "on your own classifiers"),
        ({"validation_share": 1}, "validation share"),
    ],
)
def test_bad_settings_name_the_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        run("moons", **options)
