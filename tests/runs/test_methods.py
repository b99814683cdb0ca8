"""Every method is a whole result: its model is the vote that its certificate is about."""

import numpy as np
import pytest
from scipy.stats import beta

import mvbounds
from mvbounds import InputError, Result, run, text
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.runs.training import Split
from mvbounds.runs.vote_record import VoteRecord
from mvbounds.theory.bounds.catalog import BOUNDS
from mvbounds.theory.bounds.rule import BoundRule


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["forest", "mixed"])
@pytest.mark.parametrize(
    "method", ["fo", "cross_fit", "holdout", "tightest", np.arange(10)], ids=str
)
def test_the_model_makes_the_mistakes_that_were_counted(method, kind, people):
    X, y = people.iloc[:, :-1], people.iloc[:, -1]
    result = run((X, y), 10, kind=kind)
    model, test = result.model(method), Split.of(600, result.settings).test
    assert (model.predict(X.iloc[test]) != y.iloc[test]).mean() == result.test_error(method)
    assert model.certificate.statement == result.certificate(method).statement


def test_the_tightest_is_the_least_of_three_at_a_third_of_delta(moons):
    third = run(moons.data, 15, delta=0.05 / 3)
    mistakes = round(moons.test_error("tnd") * 600)
    values = [
        beta.ppf(1 - 0.05 / 3, mistakes + 1, 600 - mistakes),
        third.certificate("cross_fit").guarantee.value,
        third.certificate(moons.certificate("tnd").weights).guarantee.value,
    ]
    certificate = moons.certificate("tightest")
    assert certificate.guarantee.value == pytest.approx(min(values))
    assert certificate.statement.startswith("With 95% confidence")
    assert certificate.guarantee.label.endswith("the lowest of 3 at δ/3 each")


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


def test_a_frame_takes_any_method(moons):
    frame = moons.to_frame(["tnd", "cross_fit", "tightest"])
    assert frame["guarantee"].tolist() == [
        moons.certificate(m).guarantee.value for m in frame["weighting"]
    ]


@pytest.mark.parametrize("method", ["fo", *METHODS])
def test_every_way_to_ask_takes_every_method(method, moons):
    certificate = moons.certificate(method=method)
    assert certificate is moons.certificate(weighting=method) is moons.certificate(method)
    assert moons.test_error(method=method) == moons.test_error(weighting=method)
    assert moons.model(method=method).certificate is certificate
    value = certificate.guarantee.value
    assert text.at_most(value).replace("%", r"\%") in moons.to_latex(["tnd", method])
    drawn = mvbounds.plot_bounds(moons, ["tnd", method]).data
    assert any(value in list(trace.y) for trace in drawn)
    assert certificate.floor / 2 < certificate.tightest().value < 1


def test_two_names_for_the_method_at_once_are_refused(moons):
    with pytest.raises(InputError, match="Give only one"):
        moons.certificate("fo", weighting="uniform")


def test_a_new_bound_does_not_loosen_the_tightest(moons, monkeypatch):
    before = moons.certificate().tightest()
    monkeypatch.setitem(BOUNDS, "later", BoundRule("later", lambda evidence, delta: 0.99))
    assert mvbounds.certify(moons.votes).tightest() == before
