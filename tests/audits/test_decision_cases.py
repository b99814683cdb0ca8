"""A rule's limits hold wherever the point is picked, and fail at α = δ."""

import numpy as np
import pandas as pd
import pytest

from mvbounds import Defer, Flag
from mvbounds.audits.counting import allowed_violations, count_violations
from validity.decision_cases import DECISION_CASES, UNSPLIT, WORLDS

DRAWS, DELTA = 60, 0.2
ALLOWED = allowed_violations(DRAWS, DELTA)


@pytest.mark.slow
@pytest.mark.parametrize("name", DECISION_CASES)
def test_they_hold_with_little_slack(name):
    found = count_violations({name: DECISION_CASES[name]}, DRAWS, DELTA, seed=0)
    assert list(found["draws"]) == [DRAWS] * (3 if name.startswith("Defer") else 4)
    assert (found["violations"] <= ALLOWED).all()
    assert (found["mean_bound"] - found["mean_error"] < 0.03).all()


@pytest.mark.slow
@pytest.mark.parametrize("name", UNSPLIT)
def test_with_no_band_and_no_split_they_break(name):
    found = count_violations({name: UNSPLIT[name]}, DRAWS, DELTA, seed=0)
    assert (found["violations"] > ALLOWED).all()


@pytest.mark.parametrize("name", WORLDS)
def test_the_true_rates_are_what_the_rule_does_to_a_large_sample(name):
    world, rng = WORLDS[name], np.random.default_rng(0)
    counted, (X, y) = world.draw(rng), world.draw(rng, 400_000)
    scores = world.predict_proba(X)
    assert (len(np.unique(scores[:1000, 1])) < 1000) == ("tied" in name)
    if name.startswith("Defer"):
        certificate = world.certify(*counted, DELTA, Defer(0.3))
        said = certificate.apply(scores)
        rates = [(said != y)[pd.notna(said) & (y == code)].mean() for code in (0, 1)]
        truths = [world.error_among_answers(certificate.threshold)] * 2
    else:
        certificate = world.certify(*counted, DELTA, Flag(1, 0.03))
        said, threshold = certificate.apply(scores), certificate.threshold
        rates = [(said != y)[rows].mean() for rows in (y == 0, y == 1, said == 1)]
        truths = [*world.missed(threshold), float(world.false_flags(threshold))]
    assert rates == pytest.approx(truths, rel=0.04)
