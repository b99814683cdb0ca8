"""The first screen says why its headline is not its lowest bar, and Errors which vote it means."""

import pytest

import mvbounds
from mvbounds.text import percent
from tests.dashboard.test_pages import visit, words

pytestmark = pytest.mark.slow


def test_the_headline_says_why_it_is_not_the_lowest_bar():
    bounds = mvbounds.run("letter", 8).certificate("tnd").bounds
    assert bounds["fo"].value < bounds["tnd"].value
    said = words(visit(data="Letter", voters="8"))
    for reason in ("paper's TND, which needs no test", "MTND goes beyond", "a lower bar costs"):
        assert reason in said
    said = words(visit(weighting="FO", test="0"))
    assert "The headline is the paper's FO, which needs no test rows.]" in said


@pytest.mark.parametrize(("link", "other"), [({}, "TND"), ({"weighting": "FO"}, "FO")])
def test_errors_says_that_its_vote_is_not_the_one_on_bounds(link, other):
    error = mvbounds.run("pendigits", 15).test_error("uniform")
    assert (
        f"With equal weights, not the {other} weights that Bounds shows, the vote errs on "
        f"{percent(error)}"
    ) in words(visit("errors", data="Pendigits", **link))
    assert "With equal weights, the vote" in words(visit("errors", weighting="Uniform"))
