"""The vote that the visitor last chose. Its controls' keys and labels are part of shared links."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from mvbounds import text
from mvbounds.dashboard import results, safe_text, shell
from mvbounds.dashboard.glossary import explain
from mvbounds.dashboard.results import View
from mvbounds.dashboard.sidebar import IN_URL
from mvbounds.dashboard.widgets import pick, pick_weighting
from mvbounds.runs import CertifiedVote

WEIGHTED = "weighted"

_METHODS = {
    WEIGHTED: "Weighted vote",
    "cross_fit": "Cross-fit",
    "holdout": "Hold-out",
    "tightest": "Tightest",
}


@dataclass(frozen=True, eq=False)
class ChosenVote:
    """A method as the library takes it, the view that is ready for it, and its vote."""

    view: View
    method: str
    quote: tuple[str, ...] | None
    vote: CertifiedVote


def of(view: View, method: str, quote: tuple[str, ...] | None = None) -> ChosenVote:
    """Train what the method still needs, and show any doubts that this raises."""
    ready = results.ready_for(view, method)
    for warning in ready.result.warnings:
        if warning not in view.result.warnings:
            safe_text.warning(warning)
    return ChosenVote(ready, method, quote, ready.result.vote(method, quote))


def pick_weighted(view: View) -> tuple[str, tuple[str, ...] | None]:
    """A weighting, and the bounds to quote from. Touching either control chooses that vote."""
    chooses: dict[str, Any] = {"on_change": _choose, "args": (WEIGHTED,)}
    weighting = pick_weighting(view.weightings, **chooses)
    quotes = st.toggle(
        "Quote the tightest bound",
        key="tightest",
        help="Picking the least of k bounds after seeing them is valid only with each at δ/k. "
        "This does that, for the bounds on the Bounds page.",
        **(chooses | IN_URL),
    )
    return weighting, view.quotable if quotes else None


def pick_any(view: View) -> tuple[str, tuple[str, ...] | None]:
    """Any method that applies, and the bounds to quote from."""
    lacking = {"cross_fit": not view.result.data, "holdout": not view.result.test_votes}
    options = {method: label for method, label in _METHODS.items() if not lacking.get(method)}
    terms = explain("Cross-fit vote", "Hold-out bound", "Tightest")
    method = pick("Method", options, "method", help=terms)
    return pick_weighted(view) if method == WEIGHTED else (method, None)


def headline(vote: CertifiedVote) -> None:
    """The sentence to quote, the rest of the statement, and what it rests on."""
    certificate = vote.certificate
    st.container(key="statement").markdown(safe_text.escape_markdown(certificate.promise))
    st.markdown(safe_text.escape_markdown(certificate.context), help=explain("Baseline"))
    basis = f"{vote.label}. Bound: {certificate.guarantee.label}."
    if holdout := vote.holdout:
        low, high = map(text.percent, holdout.interval(certificate.delta))
        basis += f" Test error: {text.percent(holdout.error)} ({low} to {high})."
    st.caption(basis, help=explain("Bound", "True error", "Test error"))


def export_button(method: str, *, primary: bool = False) -> None:
    """One click to the Export page, with this method chosen."""
    if st.button(
        "Take this vote away",
        on_click=_choose,
        args=(method,),
        type="primary" if primary else "secondary",
        icon=":material/arrow_forward:",
    ):
        # Streamlit would leave a value out of the URL if its control has not been drawn yet.
        shell.go_to("export", **({} if method == WEIGHTED else {"method": _METHODS[method]}))


def _choose(method: str) -> None:
    st.session_state["method"] = method
