"""A voter answers a scored row exactly as it would answer that row arriving new."""

from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB

from mvbounds import CrossFitClassifier, Dataset, GuaranteeWarning, MajorityVoteClassifier, run
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import make_bagger
from mvbounds.training.kinds import VOTER_KINDS
from mvbounds.training.warning_filters import quiet


def postcodes(rows, seed):
    rng = np.random.default_rng(seed)
    k = rng.integers(6000, size=rows)
    return pd.DataFrame({"postcode": [f"P{i:05}" for i in k], "noise": rng.random(rows)}), k < 3000


def test_a_run_on_many_categories_holds_on_fresh_rows():
    result = run(postcodes(5000, 0), 30, cross_fit=True, groups=False)
    X, y = postcodes(20_000, 1)
    error = (result.model().predict(X) != y).mean()
    assert error <= result.certificate().guarantee.value
    assert result.test_error() == pytest.approx(error, abs=0.04)
    crossed = result.model("cross_fit")
    assert (crossed.predict(X) != y).mean() <= crossed.certificate.guarantee.value < 0.6


@pytest.mark.parametrize(
    ("wrap", "learner"),
    [(MajorityVoteClassifier, LogisticRegression()), (CrossFitClassifier, MultinomialNB())],
)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_estimators_on_many_categories_hold_on_fresh_rows(wrap, learner):
    model = wrap(learner, 9, random_state=0).fit(*postcodes(3000, 0), groups=False)
    assert 1 - model.score(*postcodes(10_000, 1)) <= model.bound_


@pytest.mark.parametrize("kind", VOTER_KINDS)
def test_taking_a_scored_row_out_of_the_table_changes_no_answer_on_it(kind):
    rng = np.random.default_rng(0)
    k = rng.integers(40, size=90)
    spelled = [rng.choice([f"town {i:02}", f"TOWN {i:02}", f"Town{i:02}"]) for i in k]
    X = pd.DataFrame({"town": spelled, "code": [f"c{i:02}" for i in k], "x": rng.random(90)})
    X.loc[::11, "town"] = None
    settings, whole = Settings(kind=kind), Dataset(X, k < 20)
    bagger = make_bagger(whole, settings, np.arange(90))
    with quiet(bagger.learners):
        for seed, learner in enumerate(bagger.learners):
            counts = np.bincount(rng.integers(90, size=90), minlength=90)
            voter = bagger.fit_on(learner, counts, seed)
            assert voter.model is not None
            for row in np.flatnonzero(counts == 0)[:8]:
                rest = Dataset(X.drop(row), np.delete(k < 20, row))
                source = make_bagger(rest, settings, np.arange(89))
                again = source.fit_on(learner, np.delete(counts, row), seed)
                scored, new = np.zeros((1, 2)), np.zeros((1, 2))
                voter.add_probabilities(whole.matrix[[row]], scored)
                again.add_probabilities(rest.encoder.transform(X.loc[[row]]), new)
                np.testing.assert_array_equal(scored, new)


@pytest.mark.parametrize(
    "spell", [lambda k: Decimal(k) / 8, lambda k: date(1990, 1, 1) + timedelta(k)]
)
def test_decimals_and_dates_are_not_categories(spell):
    def draw(seed):
        k = np.random.default_rng(seed).integers(100_000, size=1000)
        return pd.DataFrame({"amount": [spell(int(i)) for i in k]}), k < 50_000

    result, (X, y) = run(draw(0), 10), draw(1)
    assert (result.model().predict(X) != y).mean() < 0.01


def test_pandas_output_changes_no_voter(people):
    data = (people.iloc[:, :-1], people.iloc[:, -1])
    with sklearn.config_context(transform_output="pandas"):
        configured = run(data, 5, kind="mixed").to_dict()
    assert configured == run(data, 5, kind="mixed").to_dict()


def test_a_learner_that_fails_is_reported(monkeypatch, people):
    def fail(*_):
        raise ValueError("no fit today")

    monkeypatch.setattr(LogisticRegression, "fit", fail)
    with pytest.warns(GuaranteeWarning, match="no fit today"):
        result = run((people.iloc[:, :-1], people.iloc[:, -1]), 10, kind="mixed")
    assert [(f.kind, f.rows) for f in result.certificate().findings] == [("failed voters", 2)]
    assert result.head(4).findings[0].rows == 1
