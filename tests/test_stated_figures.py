"""The figures that the README and the quick start state come from their sources."""

import re

import pytest

import mvbounds
from mvbounds.dashboard.forms.table_form import _sample
from mvbounds.paths import STORED_STUDY
from mvbounds.text import at_most, percent
from scripts import reproduction_table
from scripts.browser_harness import ROOT
from tests.helpers import file


def percentages(name):
    return [p for p in re.findall(r"[\d.]+%", (ROOT / name).read_text("utf-8")) if p != "95%"]


@pytest.fixture(scope="module")
def means():
    study = mvbounds.read_study(STORED_STUDY)
    return study.groupby(["dataset", "weighting"])[["test_error", "guarantee"]].mean()


def test_the_multi_class_bound_is_as_tight_as_promised_and_keeps_the_test_error(means):
    for name, target in {"letter": 0.31, "pendigits": 0.13, "satimage": 0.44}.items():
        assert means["guarantee"][name, "mtnd"] <= target
        assert means["test_error"][name, "mtnd"] <= 1.02 * means["test_error"][name, "uniform"]
    assert reproduction_table.beyond_the_paper() in (ROOT / "docs/reproduction.md").read_text(
        "utf-8"
    )


@pytest.fixture(scope="module")
def sample():
    """The figures of the quick start's table, as the manual words them."""
    result = mvbounds.run(mvbounds.read_table(file(_sample()), "income"))
    best, model = result.certificate("tightest"), result.model(mvbounds.Defer(0.1))
    adult = mvbounds.load_dataset("adult")
    answers = zip(model.predict(adult.X[3000:]), adult.y[3000:], strict=True)
    mistakes = [answer != label for answer, label in answers if answer is not None]
    return {
        "all": at_most(best.guarantee.value),
        "baseline": percent(best.scope.baseline_error),
        "rule": [f"{model.certificate.share:.0%}", at_most(model.certificate.guarantee.value)],
        "later": percent(sum(mistakes) / len(mistakes)),
    }


@pytest.mark.slow
def test_the_quick_starts_percentages_are_the_samples(sample):
    expected = [sample["all"], sample["baseline"], *sample["rule"], sample["later"]]
    assert percentages("docs/quick-start.md") == expected


@pytest.mark.slow
def test_the_readmes_percentages_are_the_first_screens_the_samples_and_the_studys(sample, means):
    first = at_most(mvbounds.run("pendigits").certificate("tnd").guarantee.value)
    error, bound = means.loc["letter", "tnd"]
    expected = [first, *sample["rule"], sample["all"], f"{error:.1%}", at_most(bound)]
    assert percentages("README.md") == expected
