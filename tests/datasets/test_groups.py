"""Groups and indexes, as they come from everyday pandas and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold

import mvbounds
from mvbounds import Dataset, GuaranteeWarning, InputError
from mvbounds.datasets.checked import checked

RNG = np.random.default_rng(0)
PERSON = np.arange(700) // 7
X = pd.DataFrame(RNG.normal(size=(700, 3)), columns=list("abc"))
Y = pd.Series(RNG.integers(2, size=100)[PERSON], name="ill")
PANEL = X.assign(patient_id=PERSON, ill=Y)


def test_series_are_matched_by_index_or_refused():
    named = PANEL.set_axis(PANEL.index + 1000)
    rows = named.sample(frac=1, random_state=0)
    data = Dataset(rows[[*"abc"]], named.ill).with_groups(named.patient_id)
    assert (data.groups.tolist(), data.y.tolist()) == (rows.patient_id.tolist(), rows.ill.tolist())
    rows = PANEL.sample(frac=1, random_state=0)
    with pytest.raises(InputError, match="different indexes"):
        mvbounds.run((rows.drop(columns="ill"), rows.ill), groups=PANEL.patient_id)
    with pytest.raises(InputError, match="different indexes"):
        mvbounds.CrossFitClassifier().fit(rows[[*"abc"]], rows.ill, groups=PANEL.patient_id)
    with pytest.raises(InputError, match="unclear which label"):
        Dataset(rows[[*"abc"]], Y)
    lagged = Dataset(X[1:-1], Y[2:])
    assert (lagged.y.tolist(), lagged.findings[0].kind) == (Y[2:].tolist(), "label order")


@pytest.mark.parametrize("features", [[*"abc"], [*"abc", "patient_id"]])
def test_finer_groups_do_not_hide_an_identifier(tmp_path, features):
    PANEL.assign(visit=np.arange(700).clip(max=690)).to_csv(
        path := tmp_path / "panel.csv", index=False
    )
    data = mvbounds.read_table(path, "ill", features=features, groups="visit")
    assert (checked(data).findings[0].column, checked(data).findings[0].consequence) == (
        "patient_id",
        "overruled",
    )


def test_the_index_is_searched_and_can_give_the_groups():
    rows = PANEL.assign(day=pd.date_range("2020", periods=700)).set_index(["patient_id", "day"])
    data = Dataset(rows[[*"abc"]], rows.ill)
    assert [finding.column for finding in checked(data).findings] == ["patient_id", "day"]
    assert data.with_groups("patient_id").groups.tolist() == PERSON.tolist()


def test_a_search_routes_the_groups():
    search = GridSearchCV(mvbounds.MajorityVoteClassifier(n_estimators=4), {}, cv=GroupKFold(2))
    with sklearn.config_context(enable_metadata_routing=True):
        search.fit(X, Y, groups=PANEL.patient_id)
    assert search.best_estimator_.certificate_.to_dict()["groups"] == "patient_id"


def test_a_forests_members_are_refused():
    forest = RandomForestClassifier(3, random_state=0).fit(X.values[:350], Y[:350] + 1)
    with pytest.raises(InputError, match="Pass the forest itself"):
        mvbounds.votes_from_ensemble(forest.estimators_, X.values[350:], Y[350:] + 1, True)


@pytest.mark.parametrize("spare", [X, X * np.nan], ids=["training", "blank"])
def test_a_run_leaves_unfit_unlabelled_rows_out_of_dis(spare):
    with pytest.warns(GuaranteeWarning, match="left out of DIS"):
        mvbounds.run((X, Y), n_voters=10, n_jobs=1, unlabelled=spare).certificate()


def test_unlabelled_rows_follow_the_groups_that_a_check_chose():
    spare = (X + 0.001).assign(patient_id=PERSON + 50)
    for rows, count in ((spare, 50), (spare[[*"abc"]], 0)):
        with pytest.warns(GuaranteeWarning):
            result = mvbounds.run((PANEL.drop(columns="ill"), Y), 3, unlabelled=rows)
        assert len(result.votes.unlabelled_codes) == count
