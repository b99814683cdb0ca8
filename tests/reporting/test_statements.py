"""The words of a statement, a finding and a piece of advice. Other tests hold no copy of them."""

import re
from dataclasses import replace

import numpy as np
import pytest

from mvbounds import Defer, Finding, Flag, HoldOutCertificate, Votes, certify, certify_model
from mvbounds.reporting.classes import per_class_caption, rows_advice
from mvbounds.reporting.plain_warnings import without_flags
from mvbounds.theory.votes.scope import Scope

KEY = Finding("key", "repaired", "who", seen_error=0.1, new_error=0.3)
ORDER = Finding("order", "withheld")


def counted(counts=((90, 10), (15, 5)), **scope):
    plain = HoldOutCertificate(np.array(counts), np.arange(len(counts)), 0.05)
    return replace(plain, scope=Scope(**scope))


@pytest.mark.parametrize(
    ("scope", "words"),
    [
        ({}, "With 95% confidence, this vote errs on at most 27.9% of new examples."),
        ({}, "The vote misses most of the class “1”: it finds 5 of the 20"),
        ({"predictor": "model"}, "this model errs"),
        ({"target": "ill"}, "The label is the column “ill”."),
        ({"groups": "who"}, "new groups (by “who”). Each group counts equally."),
        ({"groups": "who", "findings": (KEY,)}, "is about cases with a new value of “who”."),
        ({"findings": (replace(KEY, consequence="overruled"),)}, "does not cover cases with a new"),
        ({"findings": (Finding("known groups", "overruled"),)}, "false if the model was trained"),
        ({"findings": (Finding("stored warning", "unanswered"),)}, "guarantee may be false"),
        ({"findings": (ORDER,)}, f"The guarantee is withheld. {ORDER.facts}"),
        ({"declared_independent": True}, "The rows were declared independent."),
        ({"dropped_equal_rows": 3}, "about data without repeats"),
        ({"rows_given_apart": True}, "drawn as the given test rows were"),
        ({"has_given_test": True}, "drawn as the training rows were"),
        ({"commonest_class": 0, "baseline_error": 0.4}, "class, “0”, errs on an estimated 40%."),
        ({"commonest_class": 0, "baseline_error": 0.1}, "10%, so the guarantee is no better"),
    ],
)
def test_a_statement_says_what_it_is_about(scope, words):
    assert words in counted(**scope).statement
    assert not scope or words not in counted().statement


@pytest.mark.parametrize(
    ("finding", "words"),
    [
        (KEY, "erred on 10% of rows with a value that they had seen, but on 30%"),
        (replace(KEY, consequence="overruled"), "Your own choice stands"),
        (ORDER, "give each other away, in the file's order. So no guarantee is given."),
        (Finding("near copies", "withheld", about="test rows"), "no guarantee is given from the t"),
        (Finding("failed voters", "repaired", rows=2), "2 voters could not be fitted"),
        (Finding("repeated votes", "withheld"), "seem to repeat"),
        (Finding("flawless voters", "withheld", names=("a",)), "“a” never err"),
    ],
)
def test_a_finding_gives_its_facts(finding, words):
    assert words in finding.facts


@pytest.mark.parametrize("name", ["patient", "No. Of visit", "a=b", "x --groups", 'a "b". C()'])
@pytest.mark.parametrize("finding", [KEY, ORDER], ids=["key", "order"])
def test_without_its_flags_a_warning_is_its_facts(finding, name):
    finding = replace(finding, column=name)
    assert "groups=False or --no-groups" in finding.warning
    assert without_flags(finding.warning) == finding.facts


def test_the_first_sentence_stays_even_with_a_flag():
    assert without_flags("Give --test once. Or use --test-share.") == "Give --test once."


@pytest.mark.parametrize(
    ("certificate", "target", "words"),
    [
        (counted(), 0.1, "Train on more rows, or try a stronger learner"),
        (counted(), 0.2, "too few to tell"),  # below the measured 20.8%, but not clearly
        (counted(), 0.22, "too few to tell"),
        (counted(), 0.27, "Gather about"),
        (counted(), 0.5, "already meets"),
        (counted([[4, 2], [2, 4]]), 0.45, "too few to tell"),  # as a coin does one time in five
    ],
)
def test_advice_on_more_rows(certificate, target, words):
    assert words in rows_advice(certificate, target)


def test_the_advice_offers_a_tighter_bound_where_there_is_one(moons):
    for method in ("tnd", "cross_fit"):
        assert "Try the hold-out bound" in rows_advice(moons.certificate(method), 0.001)


def test_the_caption_spells_a_numbered_class_as_the_table_does():
    assert per_class_caption(counted()).startswith("“1” is missed")


def test_misses_of_a_part_of_the_vote_are_not_put_down_to_the_whole():
    labels = np.repeat(["a", "b"], 30)
    said = np.column_stack([labels, labels, np.full(60, "a")]).astype(object)
    said[0, 0] = said[1, 1] = "b"  # voters that never err would get no guarantee
    assert "The vote misses most" in certify(Votes(said, labels), [1, 1, 5]).statement
    scored = np.ones(said.shape, bool)
    scored[35:, :2] = False
    part = certify(Votes(said, labels, scored), "uniform").statement
    assert "Judged by the voters" in part and "they find 5 of the 30" in part


def scored(method):
    class Scores:
        def predict_proba(self, rows):
            return rows

        def predict(self, rows):
            return rows.argmax(axis=1)

    chance = (rng := np.random.default_rng(0)).random(3000)
    labels = (rng.random(3000) < chance).astype(int)
    found = certify_model(Scores(), np.c_[1 - chance, chance], labels, groups=False, method=method)
    return replace(found, scope=replace(found.scope, target="ill"))


@pytest.mark.parametrize("target", [0.07, 0.1, 0.123, 0.2])
def test_a_rules_first_sentence_is_short_and_rounded_the_safe_way(target):
    defer, flag = scored(Defer(target)), scored(Flag(1, target))
    wrong = re.match(
        r"This model decides about [\d.]+% of cases alone, and gets at most ([\d.]+)% of those "
        r"wrong\. That limit holds with 95% confidence",
        defer.statement,
    )
    caught = re.match(
        r"This model catches at least ([\d.]+)% of the cases where “ill” is “1”, by flagging",
        flag.statement,
    )
    assert 0 <= float(wrong[1]) - 100 * defer.guarantee.value < 0.1
    assert 0 <= 100 * (1 - flag.guarantee.value) - float(caught[1]) < 0.1
