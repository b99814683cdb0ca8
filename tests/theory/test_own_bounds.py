"""A user's bound stands beside the built-in ones, labelled as theirs, and breaks nothing."""

import json
import math
import pickle
from dataclasses import replace
from operator import attrgetter

import numpy as np
import pytest

from mvbounds import BoundRule, Evidence, InputError, certify, kl_upper, load_model, run
from mvbounds.runs.methods.catalog import METHODS
from tests.helpers import make_votes

VOTES = make_votes(errors=(0.1, 0.12, 0.2, 0.3), scored=1)


def from_moments(evidence, delta):
    budget = (2 * evidence.kl + math.log(2 * evidence.pair_rows**0.5 / delta)) / evidence.pair_rows
    return 4 * kl_upper(evidence.tandem, budget)


def from_votes(evidence, delta):
    wrong = (evidence.votes.predictions != evidence.votes.labels[:, None]) @ evidence.weights
    budget = (2 * evidence.kl + math.log(2 * evidence.rows**0.5 / delta)) / evidence.rows
    return 4 * kl_upper(float((wrong**2).mean()), budget)


@pytest.mark.parametrize("formula", [from_moments, from_votes])
def test_a_rule_is_a_bound_and_a_weighting(formula):
    mine, built_in = certify(VOTES, BoundRule("mine", formula, label="Mine")), certify(VOTES, "tnd")
    assert mine.guarantee.value == pytest.approx(mine.bounds["tnd"].value)
    assert built_in.guarantee.value - 1e-3 < mine.guarantee.value <= built_in.guarantee.value + 1e-7
    assert "“Mine (your own)”, which mvbounds has not proved" in mine.statement


def test_a_rule_joins_the_tightest_only_when_it_is_named():
    certificate = certify(VOTES, bounds=[BoundRule("bold", lambda evidence, delta: 0.001)])
    assert certificate.tightest() == certify(VOTES).tightest()
    assert certificate.tightest(["bold", "fo"]).label.startswith("bold (your own)")
    assert pickle.loads(pickle.dumps(certificate)).bounds["bold"].value == 0.001
    result = run("moons", 5, bounds=[BoundRule("bold", lambda evidence, delta: 0.001)])
    assert result.certificate("tightest").guarantee.value > 0.01
    assert result.to_frame()["bold"].eq(0.001).all()


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        (lambda evidence, delta: 1 / 0, "raised ZeroDivisionError: “division by zero”"),
        (lambda evidence, delta: None, "raised TypeError"),
        (lambda evidence, delta: math.nan, "gave nan"),
        (lambda evidence, delta: -0.2, "gave -0.2"),
    ],
)
def test_a_failing_rule_is_shown_and_breaks_nothing(formula, shown):
    certificate = certify(VOTES, BoundRule("mine", formula))
    assert shown in certificate.statement
    assert certificate.bounds["tnd"] == certify(VOTES, "uniform").bounds["tnd"]
    assert json.loads(json.dumps(certificate.to_dict(), allow_nan=False))["bounds"]["mine"] == 1


@pytest.mark.parametrize("ids", [["tnd"], ["test_error"], ["a", "a"], *([i] for i in METHODS)])
def test_an_id_that_is_taken_is_refused(ids):
    with pytest.raises(InputError, match="is taken"):
        certify(VOTES, bounds=[BoundRule(i, lambda evidence, delta: 0.5) for i in ids])


def test_a_saved_model_keeps_the_figure_and_not_the_code(tmp_path):
    rule = BoundRule("mine", from_moments)
    model = run("moons", 5, validation_share=0.3, prior=[1, 2, 3, 0, 1]).model(rule)
    model.save(tmp_path / "model")
    assert load_model(tmp_path / "model").certificate.to_dict() == model.certificate.to_dict()


def test_the_public_matrices_are_plain_counts():
    votes = make_votes(rows=200)
    wrong = votes.mask & (votes.predictions != votes.labels[:, None])
    shared = votes.mask[:, 0] & votes.mask[:, 2]
    assert votes.pair_counts[0, 2] == shared.sum()
    assert votes.tandem_losses[0, 2] == (wrong[:, 0] & wrong[:, 2]).sum() / shared.sum()
    assert votes.losses[1] == wrong[:, 1].sum() / votes.mask[:, 1].sum()


def test_no_field_lets_a_rule_pass_as_built_in():
    claimed = BoundRule("mine", lambda evidence, delta: 1 / 0, label="TND", is_own=True)
    certificate = certify(VOTES, bounds=[claimed])
    edited = replace(certificate.formulas["mine"], label="TND", formula=claimed.formula)
    for bound in (certificate.bounds["mine"], certify(VOTES, edited).guarantee):
        assert (bound.label, bound.status) == ("TND (your own)", "vacuous")


def test_a_copy_of_a_built_in_rule_minimises_its_new_formula():
    copy = replace(certify(VOTES).formulas["fo"], id="mine", formula=from_moments)
    assert certify(VOTES, copy).weights == pytest.approx(certify(VOTES, "tnd").weights, abs=0.02)


def test_an_exception_in_an_obstacle_breaks_nothing():
    rule = BoundRule("mine", from_moments, obstacle=lambda evidence: 1 / 0)
    assert "ZeroDivisionError" in certify(VOTES, bounds=[rule]).bounds["mine"].reason


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"label": "one"}, "Two bounds are"), ({"count": "n"}, "count"), ({"marker": "o"}, "marker")],
)
def test_a_rule_that_could_not_be_shown_is_refused(fields, cause):
    with pytest.raises(InputError, match=cause):
        certify(
            VOTES, BoundRule("two", from_moments, **fields), bounds=[BoundRule("one", from_votes)]
        )


@pytest.mark.parametrize(
    "part", ["codes", "label_codes", "statistics.errors.loss", "statistics.errors.both"]
)
def test_a_formula_cannot_change_what_the_built_in_bounds_read(part):
    def spoil(evidence, delta):
        attrgetter(part)(evidence.votes)[:] = 0
        return 0.5

    certificate = certify(VOTES, "uniform", bounds=[BoundRule("x", spoil)])
    assert "read-only" in certificate.bounds["x"].reason


def test_a_bound_can_read_whole_rows_and_the_prior():
    votes, prior = make_votes(), np.array([0.5, 0.5, 0])
    evidence, is_whole = Evidence.of(votes, prior, prior), votes.mask[:, :2].all(axis=1)
    assert evidence.whole_rows == is_whole.sum()
    assert (evidence.votes.codes[votes.whole_rows(evidence.prior)] == votes.codes[is_whole]).all()
