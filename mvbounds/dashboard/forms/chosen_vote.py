"""The vote that the visitor last chose. Its controls' keys and labels are part of shared links."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from mvbounds import text
from mvbounds.checks.finding import in_order
from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import chosen_rule, controls
from mvbounds.dashboard.forms.chosen_rule import WEIGHTED
from mvbounds.dashboard.state import address, results
from mvbounds.dashboard.state.choices import CONTROLS
from mvbounds.dashboard.state.results import View
from mvbounds.dashboard.views import advice, safe_text
from mvbounds.dashboard.views.glossary import explain
from mvbounds.dashboard.views.widgets import pick_weighting
from mvbounds.reporting.captions import cost_of_picking
from mvbounds.reporting.statements.guarantees import context, promise, quantity
from mvbounds.reporting.tables import measured_error
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.runs.methods.decisions import DECISIONS
from mvbounds.runs.methods.method import Method
from mvbounds.runs.methods.weighted import Weighted


@dataclass(frozen=True, eq=False)
class ChosenVote:
    """A method, the view that is ready for it, and its vote."""

    view: View
    method: Method
    vote: CertifiedVote


def of(view: View, method: Method) -> ChosenVote:
    """Train what the method still needs, and show any findings that this raises."""
    ready = results.ready_for(view, method)
    vote = method.certified(ready.result)
    findings = in_order([*ready.result.findings, *vote.certificate.findings])
    shell.warn(f for f in findings if f not in view.result.findings)
    return ChosenVote(ready, method, vote)


def pick_weighted(view: View) -> Weighted:
    """A weighting, and the bounds to quote from. Touching either control chooses that vote."""
    choose = partial(chosen_rule.choose_method, WEIGHTED)
    weighting = pick_weighting(view.weightings, on_change=choose)
    quotes = (view.show_all or address.word("tightest")) and controls.toggle(
        CONTROLS["tightest"][0],
        "tightest",
        help="Picking the lowest of k bounds after seeing them is valid only with each at δ/k. "
        "This does that, for the built-in bounds on the Bounds page. TND and MTND count as one.",
        on_change=choose,
    )
    return Weighted.of(view.result, weighting, view.quotable if quotes else None)


def pick_any(view: View) -> ChosenVote:
    """Any method or rule that applies."""
    known: dict[str, Any] = {**METHODS, **DECISIONS}
    labels = {i: method.label for i, method in known.items() if not method.why_not(view.result)}
    if view.is_withheld(test_rows=True):  # no rule could meet any target
        labels = {i: label for i, label in labels.items() if i not in DECISIONS}
    options = {
        i: word for i, word in chosen_rule.method_words().items() if i in (WEIGHTED, *labels)
    }
    usual = chosen_rule.usual_method()
    with (row := st.container(horizontal=True, vertical_alignment="bottom", gap="medium")):
        chosen = controls.pick("Method", options, "method", usual, help=explain(*labels.values()))
    if chosen in DECISIONS:
        view = chosen_rule.ready(view)
    method: Method
    with row:
        if chosen in DECISIONS:
            method = chosen_rule.with_controls(view, chosen)
            chosen_rule.decide_button("See the trade-off", chosen, {})
        else:
            method = pick_weighted(view) if chosen == WEIGHTED else METHODS[chosen]
    return of(view, method)


def headline(view: View, vote: CertifiedVote, to_export: Method | None = None) -> None:
    """The sentence to quote, the rest of the statement, what it rests on, and where to go next."""
    certificate = vote.certificate
    sentence = promise(certificate).removesuffix(reason := certificate.guarantee.reason or " ")
    st.container(key="statement").markdown(safe_text.escape_markdown(sentence))
    rest = f"{reason if sentence != promise(certificate) else ''} {context(certificate)}"
    if certificate.scope.withheld:  # the reason stands above, among the findings
        rest = f"The warning above says why, and what you can do. {context(certificate)}"
    st.markdown(safe_text.escape_markdown(rest), help=explain("Baseline"))
    basis = f"{vote.label}. Bound: {certificate.guarantee.label}."
    if vote.test_error is not None:
        interval = ""
        if vote.test_interval:
            low, high = map(text.percent, vote.test_interval)
            interval = f" ({low} to {high})"
        basis += f" {quantity(certificate)}: {measured_error(vote, interval)}."
        if view.is_withheld(test_rows=True):
            basis += " The test rows failed a check, so it may be far too low."
    if certificate.delta_parts > 1 and not certificate.scope.withheld:
        basis += f" {cost_of_picking(vote)}"
    st.caption(safe_text.escape_markdown(basis), help=explain("Bound", "True error", "Test error"))
    advice.ways_out(view, vote)
    defers_and_misses = certificate.rule.may_defer and certificate.mostly_missed
    has_remedy = certificate.calls_for_a_rule or defers_and_misses
    if to_export or has_remedy:
        with st.container(horizontal=True):
            if to_export:
                export_button(to_export, primary=True)
            if has_remedy:
                chosen_rule.offer(view, certificate)


def export_button(method: Method, *, primary: bool = False) -> None:
    """One click to the Export page, with this method chosen."""
    is_listed = method.id in METHODS or method.id in DECISIONS
    if st.button(
        "Take this rule away" if method.id in DECISIONS else "Take this vote away",
        on_click=chosen_rule.choose_method,
        args=(method.id if is_listed else WEIGHTED,),
        type="primary" if primary else "secondary",
        icon=":material/arrow_forward:",
    ):
        shell.go_to("export")
