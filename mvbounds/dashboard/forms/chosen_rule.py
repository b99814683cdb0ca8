"""The rule that Decide and Export share. Its controls' keys and labels are part of shared links."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from mvbounds import text
from mvbounds.certificates.kinds import Certificate, DecisionCertificate
from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import controls
from mvbounds.dashboard.state import address, results, sources
from mvbounds.dashboard.state.results import View
from mvbounds.dashboard.views import safe_text
from mvbounds.reporting.decisions import class_to_catch, suggested_target, target_at
from mvbounds.reporting.statements.rules import of_class
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.runs.methods.decisions import DECISIONS, DecisionMethod, Defer, Flag
from mvbounds.runs.methods.tightest import TIGHTEST

RULES = {Defer.id: "Leave unsure cases to a person", Flag.id: "Catch one class"}
WEIGHTED = "weighted"  # the method that stands for all the weightings

_ANY_TARGET = 0.5  # the curve is the same for every target
# Each rule's target: its link parameter, and its control's label.
_TARGETS = {
    Defer.id: ("max_error", "Target error, in percent"),
    Flag.id: ("max_missed", "Target missed share, in percent"),
}


def ready(view: View) -> View:
    """The view, with the vote that rules build on. No class or target then trains anything."""
    trained = results.ready_for(view, Defer(_ANY_TARGET))
    shell.warn(f for f in trained.result.findings if f not in view.result.findings)
    return trained


def pick_rule(view: View) -> DecisionMethod:
    """Either rule, with its controls. Touching any of them chooses that rule for Export."""
    rule = controls.pick(
        "Rule", RULES, "rule", on_change=lambda: choose_method(st.session_state["rule"])
    )
    return with_controls(view, rule)


def with_controls(view: View, rule: str) -> DecisionMethod:
    """The rule's class and target, for a view that is `ready`. Empty, they follow the result."""
    result = view.result
    choose = partial(choose_method, rule)
    with_target: Callable[[float], DecisionMethod] = Defer
    if rule == Flag.id:
        classes = {name: text.shortened(name) for name in result.votes.classes.tolist()}
        first = class_to_catch(result.certificate())
        look: dict[str, Any] = {"placeholder": f"{text.shortened(first)} (suggested)", "width": 240}
        cases = f"Catch cases where {text.quoted(result.votes.scope.target or 'label')} is"
        cases = safe_text.escape_markdown(cases)
        name = controls.select(cases, classes, "class", None, on_change=choose, **look)
        with_target = partial(Flag, first if name is None else name)
    untargeted = with_target(_ANY_TARGET)
    suggested = result.remember(
        ("suggested target", untargeted),
        lambda: suggested_target(certificate_of(untargeted.certified(result))),
    )
    key, label = _TARGETS[rule]
    typed: float | None = controls.number(
        label,
        key,
        0.0001,
        99.9,
        None,
        step=1.0,
        format="%g",
        placeholder=f"{100 * suggested:g} (suggested)",
        width=220,
        on_change=choose,
    )
    return with_target(suggested if typed is None else round(typed / 100, 10))


def certificate_of(vote: CertifiedVote) -> DecisionCertificate:
    assert isinstance(vote.certificate, DecisionCertificate)
    return vote.certificate


def take_point(rule: str, limit: float) -> None:
    """Make a clicked point's limit the target."""
    address.change(**{_TARGETS[rule][0]: f"{100 * target_at(limit):.10g}"})
    choose_method(rule)


def offer(view: View, certificate: Certificate) -> None:
    """One click to Decide, set up for the class that is mostly missed, or else for deferring."""
    known = view.result.votes.classes.tolist()  # test rows may have others, which no rule catches
    if missed := [name for name in certificate.mostly_missed if name in known]:
        which = of_class(certificate.scope.target, missed[0])
        label = safe_text.escape_markdown(f"Catch more cases {which}")
        decide_button(label, Flag.id, {"class": text.shortened(missed[0])})
    elif not certificate.rule.may_defer:
        decide_button(RULES[Defer.id], Defer.id, {})


def decide_button(label: str, rule: str, values: dict[str, str]) -> None:
    """One click to Decide, with this rule and these other controls set."""
    if st.button(label, icon=":material/alt_route:"):
        address.change(rule=RULES[rule], **values)
        shell.go_to("decide")


def usual_method() -> str:
    """What Export offers at first: the tightest for a visitor's file, or else the paper's vote."""
    own = (sources.OWN_SOURCES[sources.TABLE], sources.OWN_SOURCES[sources.VOTES])
    return TIGHTEST.id if address.word("data") in own else WEIGHTED


def method_words() -> dict[str, str]:
    """How a link spells each method."""
    known: dict[str, Any] = {**METHODS, **DECISIONS}
    return {WEIGHTED: "Weighted vote"} | {i: method.label for i, method in known.items()}


def choose_method(method: str) -> None:
    """Make this the method that Export offers."""
    address.change(method=None if method == usual_method() else method_words()[method])
