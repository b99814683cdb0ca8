"""A rule's pictures and words hold the counts of a plain loop over the test rows."""

from collections import Counter

import numpy as np
import pytest

import mvbounds
from mvbounds.plots.decisions import thousand_cases
from mvbounds.reporting.classes import rows_advice
from mvbounds.reporting.decisions import (
    estimates_per_thousand,
    limits_per_thousand,
    outcomes,
    target_at,
)

RULES = [mvbounds.Defer(0.11), mvbounds.Flag(1, 0.15)]


@pytest.fixture(scope="module")
def result():
    return mvbounds.run(mvbounds.load_dataset("moons", rows=2500), 10)  # it holds out 1,000


def outcome(rule, answer, label):
    if isinstance(rule, mvbounds.Flag):
        if answer == 1:
            return "Caught" if label == 1 else "False alarms"
        return "Missed" if label == 1 else "Rightly not flagged"
    if answer is None:
        return "Left to a person"
    return "Answered rightly" if answer == label else "Answered wrongly"


@pytest.mark.parametrize("rule", RULES)
def test_a_thousand_cases_are_the_test_rows(result, rule):
    certificate, rows = result.certificate(rule), result.held_out(rule)
    said = result.model(rule).predict(result.data.X.loc[rows])
    pairs = zip(said, result.data.y[rows], strict=True)
    counted = Counter(outcome(rule, *pair) for pair in pairs)
    assert outcomes(certificate) == counted
    squares = np.bincount(np.ravel(thousand_cases(certificate).data[0].z))
    assert squares.tolist() == list(outcomes(certificate).values())
    limit = int(limits_per_thousand(certificate).split("at most ")[1].split()[0])
    assert limit - 1 < 1000 * certificate.guarantee.value <= limit


@pytest.mark.parametrize("rule", RULES)
def test_the_trade_off_marks_the_guarantee_and_a_click_keeps_its_limit(result, rule):
    certificate = result.certificate(rule)
    figure = mvbounds.plot_decisions(certificate)
    traces = {trace.name: trace for trace in figure.data}
    assert list(traces["Chosen"].y) == [certificate.guarantee.value]
    [target] = figure.layout.shapes
    assert (target.y0, target.showlegend, target.label.text) == (certificate.target, True, None)
    assert ("Flagging at random" in traces) == isinstance(rule, mvbounds.Flag)
    assert all(traces["Measured"].y < traces["Limit"].y)
    for limit in traces["Measured"].customdata:
        assert limit <= target_at(limit) < 1.01 * limit


def test_a_thousand_cases_say_how_they_are_drawn():
    """One row of each group is counted. Over all rows, large and hard groups would weigh more."""
    data = mvbounds.load_dataset("moons", rows=400)
    grouped = mvbounds.run((data.X, data.y), 3, groups=np.arange(400) // 2)
    given = mvbounds.run(data, 3, test=mvbounds.load_dataset("moons", rows=150, seed=1))
    for run, words in ((grouped, "one from each new group"), (given, "as the given test rows")):
        for rule in RULES:
            assert words in estimates_per_thousand(run.certificate(rule))
            assert words in limits_per_thousand(run.certificate(rule))


def test_no_measured_miss_is_not_a_promise_of_none():
    labels = np.arange(200) % 2
    perfect = mvbounds.result_from_votes(mvbounds.Votes(np.c_[labels, labels], labels))
    words = estimates_per_thousand(perfect.certificate(mvbounds.Flag(1, 0.2)))
    assert "missed none of the 100 held-out cases of the class “1”, but may miss" in words
    words = estimates_per_thousand(perfect.certificate(mvbounds.Defer(0.2)))
    assert "erred on none of the 200 held-out cases that it answered, but may err" in words


def test_a_long_class_name_stays_off_the_axis():
    labels = np.array(["no", "yes, and at great length"])[np.arange(200) % 2]
    result = mvbounds.result_from_votes(mvbounds.Votes(np.c_[labels, labels], labels))
    figures = [
        mvbounds.plot_decisions(result.certificate(mvbounds.Flag(c, 0.2))) for c in labels[:2]
    ]
    titles = [figure.layout.yaxis.title.text for figure in figures]
    assert titles == ["Missed share of the class “no”", "Share of the class missed"]


def test_another_certificate_is_refused(result):
    with pytest.raises(mvbounds.InputError, match="Defer"):
        mvbounds.plot_decisions(result.certificate())


def test_a_given_test_file_is_what_must_grow():
    train, test = (mvbounds.load_dataset("moons", rows=rows) for rows in (400, 150))
    certificate = mvbounds.run(train, 3, test=test).certificate("holdout")
    advice = rows_advice(certificate, (certificate.floor + certificate.guarantee.value) / 2)
    assert ("test rows" in advice, "table" in advice) == (True, False)
