"""The vote that the visitor last chose. Its controls' keys and labels are part of shared links."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from mvbounds.checks.finding import in_order
from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import chosen_rule, controls
from mvbounds.dashboard.forms.chosen_rule import WEIGHTED
from mvbounds.dashboard.state import address, results
from mvbounds.dashboard.state.choices import CONTROLS
from mvbounds.dashboard.state.results import View
from mvbounds.dashboard.views.glossary import explain
from mvbounds.dashboard.views.widgets import pick_weighting
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.runs.methods.decisions import DECISIONS
from mvbounds.runs.methods.method import Method
from mvbounds.runs.methods.tightest import TIGHTEST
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
    shown = {TIGHTEST.id: "Answer every case (Tightest)", **chosen_rule.RULES}
    options = {i: options[i] for i in (*shown, *options) if i in options}
    look: dict[str, Any] = {"shown": shown, "help": explain(*labels.values()), "width": 280}
    with (row := st.container(horizontal=True, vertical_alignment="bottom", gap="medium")):
        chosen = controls.select("Method", options, "method", chosen_rule.usual_method(), **look)
    if chosen in DECISIONS:
        view = chosen_rule.ready(view)
    method: Method
    with row:
        if chosen in DECISIONS:
            method = chosen_rule.with_controls(view, chosen)
        else:
            method = pick_weighted(view) if chosen == WEIGHTED else METHODS[chosen]
    return of(view, method)
