"""Every method is a whole result: its model is the vote that its certificate is about."""

import numpy as np
import pytest
from scipy.stats import beta
from sklearn.naive_bayes import GaussianNB

import mvbounds
from mvbounds import InputError, Result, run, text
from mvbounds.cli.commands import main
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.runs.vote_record import VoteRecord
from tests.helpers import make_votes


def test_with_test_rows_the_tightest_is_the_lesser_of_two_counts_at_half_of_delta(moons):
    values = [
        beta.ppf(1 - 0.025, (mistakes := round(moons.test_error(method) * n)) + 1, n - mistakes)
        for method, n in (("holdout", 600), ("blend", 1200))
    ]
    certificate = moons.certificate("tightest")
    assert certificate.guarantee.value == pytest.approx(min(values))
    assert (certificate.delta, certificate.delta_parts) == (0.05, 2)
    assert certificate.guarantee.label.endswith("the lowest of 2 at δ/2 each")
    of_votes = Result(moons.record, 0.05).certificate("tightest")
    assert of_votes.guarantee == moons.certificate("holdout").guarantee


def test_delta_is_split_only_among_the_methods_that_apply(moons):
    untested = run(moons.data, 15, test_share=0)
    half = run(moons.data, 15, test_share=0, delta=0.025)
    assert (
        untested.certificate("tightest").guarantee.value
        == half.certificate("cross_fit").guarantee.value
    )
    votes_alone = Result(VoteRecord(moons.votes), 0.05)
    assert votes_alone.certificate("tightest").guarantee == moons.certificate("tnd").guarantee
    for method, cause in (("holdout", "needs test rows"), ("cross_fit", "needs a table")):
        with pytest.raises(InputError, match=cause):
            votes_alone.certificate(method)


def test_a_model_can_quote_the_least_of_several_bounds(moons):
    quoted = moons.model("tnd", quote=["fo", "c2", "tnd"]).certificate
    assert quoted.guarantee == moons.certificate("tnd").tightest(["fo", "c2", "tnd"])
    with pytest.raises(InputError, match="Only a weighting"):
        moons.certificate("tightest", quote=["fo"])


@pytest.mark.parametrize("method", ["fo", *METHODS])
def test_every_way_to_ask_takes_every_method(method, moons):
    certificate = moons.certificate(method=method)
    assert certificate is moons.certificate(method)
    assert moons.test_error(method=method) == moons.test_error(method)
    assert moons.model(method=method).certificate is certificate
    value = certificate.guarantee.value
    assert text.at_most(value).replace("%", r"\%") in moons.to_latex(["tnd", method])
    drawn = mvbounds.plot_bounds(moons, ["tnd", method]).data
    assert any(value in list(trace.y) for trace in drawn)
    assert moons.to_frame([method])["guarantee"].tolist() == [value]
    assert certificate.floor / 2 < certificate.tightest().value < 1


@pytest.mark.parametrize("ask", ["certificate", "test_error", "model"])
def test_the_method_has_one_name(ask, moons):
    with pytest.raises(InputError, match="It takes: method"):
        getattr(moons, ask)(weighting="uniform")


def test_mtnd_takes_the_place_of_tnd_at_no_cost_in_delta():
    votes = make_votes(rows=20_000, errors=[0.2] * 9, classes=10, scored=1)
    named = ["fo", "c2", "tnd", "mtnd"]
    lowest = mvbounds.certify(votes, "uniform").tightest(named)
    third = mvbounds.certify(votes, "uniform", 0.05 / 3).bounds
    assert lowest.value == third["mtnd"].value < third["tnd"].value

    sparse = make_votes(rows=20_000, errors=[0.2] * 30, classes=10)
    assert mvbounds.certify(sparse).tightest().id == "mtnd"
    alone = mvbounds.result_from_votes(sparse)
    assert alone.certificate("tightest").guarantee == alone.certificate("mtnd").guarantee


def test_a_second_pick_pays_for_both_and_claims_to_be_the_lowest_of_neither():
    votes = make_votes(rows=20_000, errors=[0.2] * 9, classes=10, scored=1)
    picked = mvbounds.result_from_votes(votes).certificate("uniform", quote=["fo", "c2", "tnd"])
    again = picked.tightest(["fo"])
    assert again.value == mvbounds.certify(votes, "uniform", 0.05 / 3).bounds["fo"].value
    assert again.value > picked.guarantee.value
    assert again.label == "FO, at δ/3"


def test_a_sweep_of_rows_names_no_other_sweep_when_it_refuses_a_value():
    with pytest.raises(InputError, match=r"^Each share of the training rows .* not 7"):
        mvbounds.sweep("moons", "rows", [0.5, 7])


@pytest.mark.parametrize(
    "start",
    [
        lambda: run("moons", 3, prior=[1, 2]),
        lambda: run("moons", 2, prior={"tree 1": 1, "voter 2": 1}),
        lambda: mvbounds.study("moons", 1, n_voters=3, prior=[1, -1, 1], n_jobs=1),
        lambda: mvbounds.sweep("moons", "bags", [0.5, 7]),
        lambda: mvbounds.sweep("moons", "delta", [0.5, 7]),
        lambda: mvbounds.sweep("moons", "depth", [2], kind=GaussianNB()),
        lambda: mvbounds.MajorityVoteClassifier(None, 3, "dis").fit(np.eye(9), [0, 1, 2] * 3),
        lambda: mvbounds.MajorityVoteClassifier(None, 3, [1, 2]).fit([[0], [1]] * 9, [0, 1] * 9),
    ],
)
def test_a_wrong_argument_is_refused_before_any_voter_grows(start, monkeypatch):
    monkeypatch.setattr("mvbounds.training.bagger.Bagger.grow", lambda *_, **__: pytest.fail())
    with pytest.raises(InputError):
        start()


@pytest.mark.parametrize(
    "flags", [["--method", "1,2"], ["--method", "holdout", "--test-share", "0"]]
)
def test_the_command_refuses_a_method_before_any_voter_grows(flags, monkeypatch):
    monkeypatch.setattr("mvbounds.training.bagger.Bagger.grow", lambda *_, **__: pytest.fail())
    assert main(["run", "moons", "--voters", "3", *flags]) == 2
