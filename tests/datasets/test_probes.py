"""Trial trees find groups that no bag leaves out, and leave ordinary features alone."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

import mvbounds
from mvbounds import Dataset, GuaranteeWarning
from mvbounds.dashboard.row_questions import Question, questions_of, worded
from mvbounds.datasets.row_checks import RowChecks, row_warnings


def visits(people, each, width=3):
    """Each person's label is a coin toss, so new people err 50%."""
    rng = np.random.default_rng(0)
    person = rng.permutation(np.arange(people * each) // each)
    rows = rng.normal(size=(people, width))[person] + rng.normal(0, 0.01, (len(person), width))
    return pd.DataFrame(rows).add_prefix("x"), rng.integers(2, size=people)[person], person


@pytest.mark.parametrize(("people", "each", "width"), [(300, 6, 3), (150, 10, 3), (60, 40, 12)])
def test_people_are_found_however_many_rows_they_have(people, each, width):
    X, y, person = visits(people, each, width)
    probe = RowChecks(X.assign(Name=person), y).probe
    assert probe.column == "Name"
    assert (probe.seen_error, probe.new_error) == pytest.approx((0, 0.5), abs=0.12)


def test_people_who_are_numbered_by_their_label_are_found():
    X, y, person = visits(100, 20)
    assert RowChecks(X.assign(Name=person + 100 * y), y).probe.column == "Name"


def test_every_way_in_asks_and_takes_the_answer():
    X, y, person = visits(60, 25)
    X, dummy = X.assign(Name=[f"n{i}" for i in person]), DummyClassifier().fit(X.values, y)
    for way_in in (
        lambda groups: mvbounds.run((X, y), 3, n_jobs=1, groups=groups),
        lambda groups: mvbounds.CrossFitClassifier(dummy).fit(X, y, groups).certificate_,
        lambda groups: mvbounds.certify_model(dummy, X, y, groups=groups),
    ):
        with pytest.warns(GuaranteeWarning, match="new values of “Name”"):
            assert len(way_in(None).warnings) == 1
        assert way_in("Name").warnings == way_in(False).warnings == []
    assert "across the groups" in row_warnings(X, y, np.arange(len(y)))[0]
    [(warning, question)] = questions_of(Dataset(X, y), None).items()
    assert question == Question("Name")
    assert worded(warning, None).endswith("If so, the bounds can be false.")


@pytest.mark.parametrize("values", [24, 50, 1000])
def test_a_feature_that_determines_the_label_is_no_leak(values):
    rng = np.random.default_rng(0)
    x = rng.integers(values, size=4000)
    for labels in (x > values / 2, x * 5 // values, np.sin(12 * x / values) > 0):
        assert row_warnings(np.c_[x, rng.normal(size=(4000, 3))], labels) == []
