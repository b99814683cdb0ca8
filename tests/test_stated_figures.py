"""The figures that the README and the quick start state come from their sources."""

import math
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
    return re.findall(r"[\d.]+%", (ROOT / name).read_text("utf-8"))


@pytest.fixture(scope="module")
def means():
    study = mvbounds.read_study(STORED_STUDY)
    return study.groupby(["dataset", "weighting"])[["test_error", "guarantee"]].mean()


def test_the_readmes_percentages_are_the_stored_studys(means):
    expected = ["95%"]
    for vote in ("uniform", "fo", "tnd", "mtnd", "cross_fit"):
        error, bound = means.loc["letter", vote]
        expected += [f"{error:.1%}", f"{math.ceil(1000 * bound) / 10}%"]
    assert percentages("README.md") == expected


def test_the_multi_class_bound_is_as_tight_as_promised_and_keeps_the_test_error(means):
    for name, target in {"letter": 0.31, "pendigits": 0.13, "satimage": 0.44}.items():
        assert means["guarantee"][name, "mtnd"] <= target
        assert means["test_error"][name, "mtnd"] <= 1.02 * means["test_error"][name, "uniform"]
    assert reproduction_table.beyond_the_paper() in (ROOT / "docs/reproduction.md").read_text(
        "utf-8"
    )


@pytest.mark.slow
def test_the_quick_starts_percentages_are_the_samples():
    result = mvbounds.run(mvbounds.read_table(file(_sample()), "income"))
    best, rule = result.certificate("tightest"), result.certificate(mvbounds.Defer(0.1))
    answered = rule.curve().set_index("threshold")["share"][rule.threshold]
    assert [p for p in percentages("docs/quick-start.md") if p != "95%"] == [
        at_most(best.guarantee.value),
        percent(best.scope.baseline_error),
        f"{answered:.0%}",
        at_most(rule.guarantee.value),
    ]
