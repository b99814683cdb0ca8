"""Printed on A4 or Letter, a report's first page holds all that a committee needs."""

import re
from dataclasses import replace

import numpy as np
import pytest

import mvbounds
from mvbounds.checks.finding import Finding
from mvbounds.reporting.statements.guarantees import promise
from mvbounds.theory.votes.column_use import ColumnUse
from mvbounds.theory.votes.scope import Scope

WARNING = "The column “patient” looks like an identifier that repeats, so the limit can be false. "


class Scores:
    def predict_proba(self, rows):
        return rows

    def predict(self, rows):
        return rows.argmax(axis=1)


def certificate_of(classes, method, warnings):
    rng = np.random.default_rng(0)
    labels = rng.integers(classes, size=2000)
    scores = np.exp(2 * rng.normal(size=(2000, classes)) + 6 * np.eye(classes)[labels])
    scores /= scores.sum(axis=1, keepdims=True)
    found = mvbounds.certify_model(Scores(), scores, labels, groups=False, method=method)
    stored = (f"{i}. {WARNING * 5}" for i in range(warnings))
    findings = tuple(Finding("stored warning", "unanswered", detail=words) for words in stored)
    names = tuple(f"MonthlyCharge{i}" for i in range(20))
    use = ColumnUse(names, rows=2000, ranking=0.9, losses=dict.fromkeys(names, 0.1))
    scope = Scope("outcome", findings=findings, column_use=use)
    return replace(found, scope=scope.with_baseline(found.classes, labels))


@pytest.fixture(scope="module")
def reader(browser):
    """One for all the reports, so that Chromium compiles Plotly's script only once."""
    with browser.new_context() as context:
        yield context.new_page()


def sheets(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


@pytest.mark.filterwarnings("ignore::mvbounds.exceptions.GuaranteeWarning")
@pytest.mark.parametrize(
    ("classes", "method", "warnings"),
    [
        (4, mvbounds.Flag(1, 0.001), 0),
        (4, mvbounds.Defer(0.001), 1),
        (4, mvbounds.Defer(0.001), 2),
        (4, mvbounds.Defer(0.001), 3),
        (26, mvbounds.Flag(1, 0.001), 3),
        (26, None, 3),
    ],
    ids=str,
)
def test_the_first_page_holds_it_all(classes, method, warnings, reader, tmp_path):
    certificate, asked = certificate_of(classes, method, warnings), []
    certificate.report(path := tmp_path / "report.html")
    reader.on("request", lambda request: asked.append(request.url))
    reader.goto(path.as_uri())
    first = reader.locator("main")
    first.locator(".scatterlayer .point" if method else ".bars i").first.wait_for()
    assert promise(certificate) in first.inner_text()
    assert first.locator(".warnings li").count() == warnings
    assert first.locator(".classes tbody tr").count() == classes
    assert [url for url in asked if not url.startswith(("data:", "blob:"))] == [path.as_uri()]

    # With the appendix cut to its title, a first page that fits makes two sheets.
    reader.add_style_tag(content="aside section { display: none }")
    assert sheets(reader, "Letter") == 2  # the shorter paper
    reader.add_style_tag(content="aside { display: none }")
    assert sheets(reader, "A4") == 1  # the narrower one
