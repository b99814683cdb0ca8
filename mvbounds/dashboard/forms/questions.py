"""What the checks did about an uploaded table, as questions that a visitor answers Yes or No.

Yes agrees with the check, whose repair is already in force. No overrules it.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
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

# By a finding's kind: the question, and what Yes and No say.
_QUESTIONS = {
    "copies": ("Are equal rows copies of one case?", "they are copies", "they are separate cases"),
    "order": (
        "Will new cases come from another time or place than these rows?",
        "new cases come later or from elsewhere",
        "they lie among these rows",
    ),
    "near copies": (
        "Were the test rows made from training rows?",
        "they are changed copies",
        "they are new cases",
    ),
    "related test rows": (
        "Will new cases come from other people or periods than the training rows?",
        "new cases are unrelated to them",
        "they lie among the training rows",
    ),
}
_OF_A_KEY = (
    "Will new cases be other people, or things, than those in {column}?",
    "new cases are other people",
    "they are these same people",
)


def ask(data: Dataset, findings: Iterable[Finding]) -> list[Finding]:
    """Show the findings with their questions, and give those that still call for attention."""
    shown, answers = serious(findings), _answers()
    asked = [f for f in shown if f.kind in DEPENDENCE and f.consequence != "overruled"]
    if data.groups is not None and not data.grouping:  # the visitor has named the groups
        asked = []
    pressing = [f for f in shown if not (answers.get(f) and f.consequence == "repaired")]
    if pressing:
        steps.before_going_on()
    for place, finding in enumerate(shown):
        with st.container(gap="xsmall"):
            if finding in pressing:
                safe_text.warning(finding.facts)
            else:
                st.info(safe_text.escape_markdown(finding.facts), icon=":material/build:")
            if finding.kind == "order":
                st.markdown("If the table has such a column, choose it under **Groups**, below.")
            if finding in asked:
                _question(finding, asked, data, f"answer-{place}")
    return pressing


def show_answers(reading: Reading) -> None:
    """What the visitor has said about the rows, each with a way back."""
    said = {}
    if reading.groups:
        said["groups"] = f"Rows that share {quoted(reading.groups)} are one group."
    elif reading.groups is False:
        said["groups"] = (
            "After your No, the rows count as independent. If they come from a few people or one "
            "period, the guarantee does not cover others."
        )
    if reading.drop_equal_rows:
        said["drop_equal_rows"] = "Copies of a row are dropped."
    for choice, sentence in said.items():
        unsaid = {choice: None if choice == "groups" else False}
        _said(sentence, f"undo-{choice}", partial(_choose, **unsaid))


def _question(finding: Finding, asked: list[Finding], data: Dataset, key: str) -> None:
    question, yes, no = _QUESTIONS.get(finding.kind, _OF_A_KEY)
    if (answer := _answers().get(finding)) is not None:
        waits = " That takes effect only if every question gets a No." * (not answer)
        undo = partial(_answers().pop, finding, None)
        _said(f"You said that {yes if answer else no}.{waits}", f"{key}-undo", undo)
        return
    agree: Callable[[], Any] = partial(_answer, finding, True, asked)
    if finding.kind == "copies" and data.equal_rows and not data.test:
        yes, agree = "drop the copies", partial(_choose, drop_equal_rows=True)
    st.markdown(f"**{safe_text.escape_markdown(question.format(column=quoted(finding.column)))}**")
    # Neither answer is the primary one: only the visitor knows which is true.
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(f"Yes: {yes}", key=f"{key}-yes", on_click=agree)
        st.button(f"No: {no}", key=f"{key}-no", on_click=_answer, args=(finding, False, asked))
        st.caption("After a No, the guarantee rests on your word.", width="content")


def _answers() -> dict[Finding, bool]:
    """They belong to the very files that were asked about."""
    files = [upload and upload.digest for upload in map(uploads.kept, (TABLE, "test_rows"))]
    if st.session_state.get("_answers", (None,))[0] != files:
        st.session_state["_answers"] = (files, {})
    answers: dict[Finding, bool] = st.session_state["_answers"][1]
    return answers


def _answer(finding: Finding, is_yes: bool, asked: list[Finding]) -> None:
    """Overruling turns off every check of dependence, so it takes a No to each of them."""
    (answers := _answers())[finding] = is_yes
    if all(answers.get(each) is False for each in asked):
        answers.clear()
        _choose(groups=False)


def _choose(**choices: Any) -> None:
    if upload := uploads.kept(TABLE):
        readings.remember(upload, TABLE, replace(readings.reading_of(upload, TABLE), **choices))


def _said(sentence: str, key: str, undo: Callable[[], Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":material/check: {safe_text.escape_markdown(sentence)}", width="content")
        st.button("Undo", key=key, on_click=undo)
