"""The Data page's questions about rows that may belong together. Each answer is one click."""

from dataclasses import replace
from typing import Any

import streamlit as st

from mvbounds.dashboard import safe_text, steps
from mvbounds.dashboard.forms import readings
from mvbounds.dashboard.forms.readings import Reading
from mvbounds.dashboard.internals import uploads
from mvbounds.dashboard.row_questions import Question, questions_of, worded
from mvbounds.dashboard.sources import TABLE
from mvbounds.datasets.dataset import Dataset
from mvbounds.io.formats.sheet import Sheet
from mvbounds.runs.methods.holdout import HOLDOUT
from mvbounds.runs.result import Result
from mvbounds.text import quoted


def ask(data: Dataset, result: Result | None, sheet: Sheet) -> int:
    """Show and count the warnings, with their answers. `result` is None if training was refused."""
    questions = questions_of(data, result)
    mistakes = {}
    if result and data.test and data.test.keys:
        mistakes = data.test.mistake_warnings(HOLDOUT.certified(result).test_mistakes)
    questions |= {warning: Question(column, True) for warning, column in mistakes.items()}
    if warnings := [*(result or data).warnings, *mistakes]:
        steps.before_going_on()
    for place, warning in enumerate(warnings):
        if warning not in questions:
            safe_text.warning(warning)
            continue
        with st.container(border=True):
            safe_text.warning(worded(warning, result))
            with st.container(horizontal=True):
                _answers(questions[warning], data, sheet, place)
    return len(warnings)


def show_answers(reading: Reading, slot: str = TABLE) -> None:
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
            _button("Undo", f"undo-{slot}", slot, choice, None if choice == "groups" else False)


def _answers(question: Question, data: Dataset, sheet: Sheet, place: int) -> None:
    key, column = f"answer-{place}", question.column
    if column is None:
        if question.is_about_test_rows:
            st.caption("If the test rows are copies, upload a file of separate ones.")
        elif data.equal_rows:
            _button("Drop the copies", key, TABLE, "drop_equal_rows", True)
        else:
            st.caption("To drop copies, first leave any ids and dates out of the features above.")
    elif column in sheet.columns:
        _button(f"Use {quoted(column)} as the groups", key, TABLE, "groups", column)
    elif question.is_about_test_rows and data.groups is None:
        _button(f"Use {quoted(column)} as the groups", key, "test_rows", "groups", column)
    if data.groups is None:
        _button("The rows are independent", f"{key}-none", TABLE, "groups", False)


def _button(label: str, key: str, slot: str, choice: str, value: Any) -> None:
    """No answer is the primary one: only the visitor knows which is true."""

    def choose() -> None:
        if upload := uploads.kept(slot):
            reading = readings.reading_of(upload, slot)
            readings.remember(upload, slot, replace(reading, **{choice: value}))

    st.button(safe_text.escape_markdown(label), key=f"{key}-{choice}", on_click=choose)
