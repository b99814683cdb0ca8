"""What the checks did about an uploaded table, and the clicks by which a visitor overrules them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import streamlit as st

from mvbounds.checks.finding import DEPENDENCE, Finding, serious
from mvbounds.dashboard.forms import readings
from mvbounds.dashboard.forms.readings import Reading
from mvbounds.dashboard.internals import uploads
from mvbounds.dashboard.state.sources import TABLE
from mvbounds.dashboard.views import safe_text, steps
from mvbounds.datasets.dataset import Dataset
from mvbounds.text import quoted

_IF_SAME_VALUES = "If new cases will have these same values"
_IF_INDEPENDENT = {
    "copies": "If these are separate cases that happen to be equal",
    "order": "If new cases will lie among these rows and not after them",
    "near copies": "If the test rows are new cases all the same",
    "related test rows": "If new cases will lie among the training rows too",
}


def ask(data: Dataset, findings: Iterable[Finding]) -> None:
    """Show the findings, each with the answers that it can take."""
    if shown := serious(findings):
        steps.before_going_on()
    for place, finding in enumerate(shown):
        with st.container(border=finding.kind in DEPENDENCE):
            safe_text.warning(finding.facts)
            if finding.kind in DEPENDENCE and finding.consequence != "overruled":
                _answers(finding, data, f"answer-{place}")


def show_answers(reading: Reading) -> None:
    """What the visitor has said about the rows, each with a way back."""
    said = {}
    if reading.groups:
        said["groups"] = f"Rows that share {quoted(reading.groups)} are one group."
    elif reading.groups is False:
        said["groups"] = "You said that the rows are independent. The guarantee rests on that."
    if reading.drop_equal_rows:
        said["drop_equal_rows"] = "Copies of a row are dropped."
    for choice, sentence in said.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f":material/check: {safe_text.escape_markdown(sentence)}", width="content")
            _button("Undo", "undo", choice, None if choice == "groups" else False)


def _answers(finding: Finding, data: Dataset, key: str) -> None:
    if finding.kind == "order":
        st.markdown("If the table has such a column, choose it under **Groups** above.")
    if data.groups is not None and not data.grouping:  # the visitor has named the groups
        return
    case = _IF_INDEPENDENT.get(finding.kind, _IF_SAME_VALUES)
    st.caption(f"{case}, you can overrule the check. The guarantee then rests on your word.")
    with st.container(horizontal=True):
        _button("The rows are independent", f"{key}-none", "groups", False)
        if finding.kind == "copies" and data.equal_rows and not data.test:
            _button("Drop the copies", key, "drop_equal_rows", True)


def _button(label: str, key: str, choice: str, value: Any) -> None:
    """No answer is the primary one: only the visitor knows which is true."""

    def choose() -> None:
        if upload := uploads.kept(TABLE):
            reading = readings.reading_of(upload, TABLE)
            readings.remember(upload, TABLE, replace(reading, **{choice: value}))

    st.button(safe_text.escape_markdown(label), key=f"{key}-{choice}", on_click=choose)
