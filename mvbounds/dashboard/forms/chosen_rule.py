"""The rule that Decide and Export share. Its controls' keys and labels are part of shared links."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from mvbounds import text
from mvbounds.certificates.kinds import Certificate, DecisionCertificate
from mvbounds.dashboard import shell
from mvbounds.dashboard.forms.sidebar import IN_URL
from mvbounds.dashboard.state import results
from mvbounds.dashboard.state.results import View
from mvbounds.dashboard.views import safe_text
from mvbounds.dashboard.views.widgets import pick
from mvbounds.reporting.decisions import class_to_catch, suggested_target, target_at
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.methods.decisions import DecisionMethod, Defer, Flag

RULES = {Defer.id: "Leave unsure cases to a person", Flag.id: "Catch one class"}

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
    rule = pick("Rule", RULES, "rule", on_change=lambda: choose_method(st.session_state["rule"]))
    return controls(view, rule)


def controls(view: View, rule: str) -> DecisionMethod:
    """The rule's class and target, for a view that is `ready`.

    While they are empty they follow the result. A default that moved would not be in the link.
    """
    result = view.result
    chooses: dict[str, Any] = {"on_change": choose_method, "args": (rule,), **IN_URL}
    with_target: Callable[[float], DecisionMethod] = Defer
    if rule == Flag.id:
        classes = {text.shortened(name): name for name in result.votes.classes.tolist()}
        first = text.shortened(class_to_catch(result.certificate()))
        look: dict[str, Any] = {"placeholder": f"{first} (suggested)", "width": 200}
        name = st.selectbox("Class", classes, None, key="class", **look, **chooses)
        with_target = partial(Flag, classes[first if name is None else name])
    untargeted = with_target(_ANY_TARGET)
    suggested = result.remember(
        ("suggested target", untargeted),
        lambda: suggested_target(certificate_of(untargeted.certified(result))),
    )
    key, label = _TARGETS[rule]
    typed = st.number_input(
        label,
        0.0001,
        99.9,
        None,
        1.0,
        "%g",
        key=key,
        placeholder=f"{100 * suggested:g} (suggested)",
        width=220,
        **chooses,
    )
    return with_target(suggested if typed is None else round(typed / 100, 10))


def certificate_of(vote: CertifiedVote) -> DecisionCertificate:
    assert isinstance(vote.certificate, DecisionCertificate)
    return vote.certificate


def take_point(rule: str, limit: float) -> None:
    """Make a clicked point's limit the target."""
    st.session_state[_TARGETS[rule][0]] = round(100 * target_at(limit), 8)
    choose_method(rule)


def offer(view: View, certificate: Certificate) -> None:
    """One click to Decide, set up for the class that is mostly missed, or else for deferring."""
    known = view.result.votes.classes.tolist()  # test rows may have others, which no rule catches
    if missed := [name for name in certificate.mostly_missed if name in known]:
        label = f"Catch more of {safe_text.escape_markdown(text.quoted(missed[0]))}"
        decide_button(label, Flag.id, {"class": text.shortened(missed[0])})
    elif not certificate.rule.may_defer:
        decide_button(RULES[Defer.id], Defer.id, {})


def decide_button(label: str, rule: str, values: dict[str, str]) -> None:
    """One click to Decide, with this rule and these other controls set."""
    if st.button(
        label,
        on_click=lambda: st.session_state.update(values, rule=rule),
        icon=":material/alt_route:",
    ):
        shell.go_to("decide", rule=RULES[rule], **values)


def choose_method(method: str) -> None:
    """Make this the method that Export offers."""
    st.session_state.update(method=method, _method_chosen_for=st.session_state.get("data"))
