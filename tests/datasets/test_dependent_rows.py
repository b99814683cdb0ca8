"""Groups, indexes and repeated exports, as they come from everyday pandas and scikit-learn."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold

import mvbounds
from mvbounds import Dataset, GuaranteeWarning, InputError
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import train

RNG = np.random.default_rng(0)
PERSON = np.arange(700) // 7
X = pd.DataFrame(RNG.normal(size=(700, 3)), columns=list("abc"))
Y = pd.Series(RNG.integers(2, size=100)[PERSON], name="ill")
PANEL = X.assign(patient_id=PERSON, ill=Y)


@pytest.mark.parametrize("name", ["batch_id", "export"])
@pytest.mark.parametrize("stamps", [[1, 2, 3], ["jan", "feb"], pd.date_range("2024", periods=4)])
def test_repeated_exports_are_found(name, stamps):
    table = pd.concat([PANEL.assign(**{name: stamp}) for stamp in stamps])
    data = Dataset(table[[*"abc", name]], table.ill)
    assert f"apart from “{name}”" in data.warnings[0]
    assert train(data, Settings(8)).leak.column == "a"


@pytest.mark.parametrize("tag", [np.repeat(["jan", "feb"], 700), RNG.random(1400)])
def test_tagged_copies_are_found_by_the_ways_in_without_bags(tag):
    rows = pd.concat([X, X], ignore_index=True).assign(tag=pd.factorize(tag)[0] / 7)
    labels = rows.a > 0  # so easy that no trial tree gains from a copy
    forest = RandomForestClassifier(3, random_state=0).fit(rows[:50] + 0.1, labels[:50])
    for way_in in (
        lambda: mvbounds.CrossFitClassifier(forest).fit(rows, labels),
        lambda: mvbounds.certify_model(forest, rows, labels),
        lambda: mvbounds.votes_from_ensemble(forest, rows, labels, True),
    ):
        with pytest.warns(GuaranteeWarning, match="700 of 1,400 rows .* apart from “tag”"):
            way_in()


def test_series_are_matched_by_index_or_warned_of():
    named = PANEL.set_axis(PANEL.index + 1000)
    rows = named.sample(frac=1, random_state=0)
    data = Dataset(rows[[*"abc"]], named.ill).with_groups(named.patient_id)
    assert (data.groups.tolist(), data.y.tolist()) == (rows.patient_id.tolist(), rows.ill.tolist())
    rows = PANEL.sample(frac=1, random_state=0)
    with pytest.raises(InputError, match="different indexes"):
        mvbounds.run((rows.drop(columns="ill"), rows.ill), groups=PANEL.patient_id)
    with pytest.raises(InputError, match="different indexes"):
        mvbounds.CrossFitClassifier().fit(rows[[*"abc"]], rows.ill, groups=PANEL.patient_id)
    assert "matched by position" in Dataset(rows[[*"abc"]], Y).warnings[0]


@pytest.mark.parametrize("features", [[*"abc"], [*"abc", "patient_id"]])
def test_finer_groups_do_not_hide_an_identifier(tmp_path, features):
    PANEL.assign(visit=range(700)).to_csv(path := tmp_path / "panel.csv", index=False)
    data = mvbounds.read_table(path, "ill", features=features, groups="visit")
    assert "“patient_id” looks like an identifier that repeats across" in data.warnings[0]


def test_the_index_is_searched_and_can_give_the_groups():
    rows = PANEL.assign(day=pd.date_range("2020", periods=700)).set_index(["patient_id", "day"])
    data = Dataset(rows[[*"abc"]], rows.ill)
    assert ["patient_id" in data.warnings[0], "future" in data.warnings[1]] == [True, True]
    grouped = data.with_groups("patient_id")
    assert (grouped.groups.tolist(), grouped.warnings) == (PERSON.tolist(), data.warnings[1:])


def test_a_search_routes_the_groups():
    search = GridSearchCV(mvbounds.MajorityVoteClassifier(n_estimators=4), {}, cv=GroupKFold(2))
    with sklearn.config_context(enable_metadata_routing=True):
        search.fit(X, Y, groups=PANEL.patient_id)
    assert search.best_estimator_.certificate_.to_dict()["groups"] == "patient_id"


def test_natural_repeats_draw_no_warning():
    rng = np.random.default_rng(0)
    sex, plan, coin, quantity = rng.integers([2, 3, 2, 8], size=(3000, 4)).T
    spend = rng.gamma(2, 50, 3000).round(2) * (rng.random(3000) > 0.4)
    price, code = rng.choice([9.99, 19.99, 4.5, 7.25, 30], 3000), rng.integers(1000, size=12_000)
    orders = np.c_[quantity + 1, price, (quantity + 1) * price]
    for rows, labels in [
        (np.c_[sex, plan, spend], coin),
        (orders, coin),
        (orders, price > 9),
        ({"postcode": [f"P{k}" for k in code]}, code < 500),
    ]:
        assert Dataset(rows, labels).warnings == []


@pytest.mark.parametrize(
    "name", ["patient_id_hash", "ID#", "Patient ID (anon)", "email", "USUBJID", "date"]
)
def test_identifiers_and_dates_under_other_names(name):
    values = 20200101 + PERSON % 28
    assert f"“{name}”" in Dataset(X.assign(**{name: values}), Y).warnings[0]


def test_a_forests_members_and_copies_are_explained_by_the_real_labels():
    forest = RandomForestClassifier(3, random_state=0).fit(X.values[:350], Y[:350] + 1)
    with pytest.raises(InputError, match="Pass the forest itself"):
        mvbounds.votes_from_ensemble(forest.estimators_, X.values[350:], Y[350:] + 1, True)
    rows = np.r_[:700, :20, :20]
    labels = np.where(rows < 20, "fraud", "fine")
    with pytest.warns(GuaranteeWarning, match="labelled “fraud”"):
        mvbounds.votes_from_ensemble(forest.fit(X.values[rows], labels), X.values[rows], labels)


@pytest.mark.parametrize("spare", [X, X * np.nan], ids=["training", "blank"])
def test_a_run_leaves_unfit_unlabelled_rows_out_of_dis(spare):
    with pytest.warns(GuaranteeWarning, match="left out of DIS"):
        mvbounds.run((X, Y), n_voters=10, n_jobs=1, unlabelled=spare).certificate()


def test_the_catalog_is_light_to_import():
    code = "import sys, mvbounds.datasets.catalog; print({'sklearn', 'pandas'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
