"""The box at the top of a page: the sentence to quote, what qualifies it, and where to go next."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mvbounds.certificates.kinds import Certificate, DecisionCertificate
from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import chosen_rule
from mvbounds.dashboard.state.results import View
from mvbounds.dashboard.views import advice
from mvbounds.dashboard.views.glossary import explain
from mvbounds.dashboard.views.safe_text import escape_markdown
from mvbounds.reporting.basis import basis
from mvbounds.reporting.statements import rules
from mvbounds.reporting.statements.guarantees import background, promise, statement, terms
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.runs.methods.decisions import DECISIONS
from mvbounds.runs.methods.method import Method

_TERMS = ("Bound", "True error", "Test error")


def with_proof(view: View, vote: CertifiedVote) -> DeltaGenerator:
    """For Bounds, where the bound is the subject. More can be drawn in the box."""
    with (box := st.container(border=True, gap="xsmall")):
        _sentences(vote.certificate)
        st.caption(escape_markdown(basis(vote)), help=explain(*_TERMS))
        advice.ways_out(view, vote)
        if _has_remedy(vote.certificate):
            chosen_rule.offer(view, vote.certificate)
    return box


def plainly(view: View, vote: CertifiedVote) -> DeltaGenerator:
    """For the way to a model, with the proof behind a click. Its row takes more buttons."""
    certificate = vote.certificate
    with st.container(border=True, gap="xsmall", key="plain-headline"):
        _sentences(certificate)
        if certificate.scope.withheld:  # nothing was proved, but something was measured
            st.caption(escape_markdown(basis(vote)))
        advice.ways_out(view, vote)
        with (row := st.container(horizontal=True, vertical_alignment="center")):
            if not certificate.scope.withheld:
                _proof(vote)
            st.space("stretch")
            if _has_remedy(certificate):
                chosen_rule.offer(view, certificate)
    return row


def export_button(method: Method, *, primary: bool = False) -> None:
    """One click to the Export page, with this method chosen."""
    is_listed = method.id in METHODS or method.id in DECISIONS
    if st.button(
        "Take this rule away" if method.id in DECISIONS else "Take this vote away",
        on_click=chosen_rule.choose_method,
        args=(method.id if is_listed else chosen_rule.WEIGHTED,),
        type="primary" if primary else "secondary",
        icon=":material/arrow_forward:",
    ):
        shell.go_to("export")


def _proof(vote: CertifiedVote) -> None:
    with st.popover("How this was proved", type="tertiary"):
        st.markdown(escape_markdown(basis(vote)), help=explain(*_TERMS))
        st.markdown(f"**The whole statement.** {escape_markdown(statement(vote.certificate))}")


def _sentences(certificate: Certificate) -> None:
    """If there is no guarantee, the reason goes on the second line."""
    bound, lead, rest = certificate.guarantee, promise(certificate), terms(certificate)
    if certificate.scope.withheld:  # the reason stands above, among the findings
        lead, rest = "The guarantee is withheld.", "The warning above says why, and what to do."
    elif bound.status != "ok":
        lead, rest = f"{bound.label} guarantees nothing here.", bound.reason
    st.container(key="statement").markdown(escape_markdown(lead))
    with st.container(key="terms"):
        st.markdown(escape_markdown(f"{rest} {background(certificate)}"), help=explain("Baseline"))
    if isinstance(certificate, DecisionCertificate) and (short := rules.shortfall(certificate)):
        st.warning(escape_markdown(short), icon=":material/warning:")


def _has_remedy(certificate: Certificate) -> bool:
    defers_and_misses = certificate.rule.may_defer and bool(certificate.mostly_missed)
    return certificate.calls_for_a_rule or defers_and_misses
