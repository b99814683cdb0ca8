"""Every method is a whole result: its model is the vote that its certificate is about."""

import numpy as np
import pytest
from scipy.stats import beta

from mvbounds import InputError, Result, run
from mvbounds.runs.ensemble import Ensemble
from mvbounds.runs.training import Split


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
    assert certificate.guarantee.label.endswith("the tightest of 3 at δ/3 each")


def test_delta_is_split_only_among_the_methods_that_apply(moons):
    untested = run(moons.data, 15, test_share=0)
    half = run(moons.data, 15, test_share=0, delta=0.025)
    assert (
        untested.certificate("tightest").guarantee.value
        == half.certificate("cross_fit").guarantee.value
    )
    votes_alone = Result(Ensemble(moons.votes), 0.05)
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
