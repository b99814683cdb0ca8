"""The Data page for a table: what was made of it, what was assumed, and the files beside it."""

from contextlib import suppress

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mvbounds.checks.finding import Finding
from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import column_form, questions, readings
from mvbounds.dashboard.forms.file_form import FileForm, preview, show_notes
from mvbounds.dashboard.forms.readings import Reading
from mvbounds.dashboard.internals import uploads
from mvbounds.dashboard.running import jobs
from mvbounds.dashboard.state import results, sources
from mvbounds.dashboard.state.sources import OWN_SOURCES, TABLE, ChosenData
from mvbounds.dashboard.views import safe_text, steps
from mvbounds.dashboard.views.glossary import explain
from mvbounds.dashboard.views.tables import show_rows
from mvbounds.dashboard.views.widgets import download
from mvbounds.datasets.catalog import load_dataset
from mvbounds.datasets.dataset import Dataset
from mvbounds.exceptions import InputError
from mvbounds.io.formats.sheet import Sheet
from mvbounds.io.writing import to_csv
from mvbounds.text import counted, listing

_SAMPLE, _SAMPLE_ROWS = "adult-sample.csv", 3000


def draw() -> None:
    upload = uploads.uploader(
        TABLE,
        "A table with one row per example: CSV, TSV, Excel, Parquet, Stata, ARFF or LIBSVM",
        help="It may be in a zip, gzip or bzip2 file.",
        selects=OWN_SOURCES[TABLE],
        is_compact=uploads.kept(TABLE) is not None,
    )
    if upload is None:
        _offer_sample()
        return
    form = FileForm(upload, TABLE)
    top, rows, options, bottom = (st.container() for _ in range(4))
    with top, safe_text.errors_in_place():
        sheet = form.sheet(options_in=options)
        with (beside_label := st.container(horizontal=True, vertical_alignment="bottom")):
            reading = column_form.label(form, sheet)
        with rows:
            with st.expander("Groups, and other choices of columns", icon=":material/group_work:"):
                column_form.more(form, sheet, reading)
            preview(sheet)
        if readings.is_settled(TABLE, form.reading, sheet):
            _what_was_read(form, sheet, reading, beside_label, bottom)
        else:
            column_form.ask_to_confirm(form, sheet, reading)


def _what_was_read(
    form: FileForm,
    sheet: Sheet,
    reading: Reading,
    beside_label: DeltaGenerator,
    bottom: DeltaGenerator,
) -> None:
    try:
        table = sources.table_of(form.upload, reading)
        data = sources.alone(table).data
    except InputError:
        column_form.in_use(form, sheet, reading, None)
        questions.show_answers(reading)
        raise
    assert data
    summary, *tables = jobs.compute(
        table.owner,
        ("details", table.key),
        lambda _: (_summary(data), _roles(data, sheet), _class_counts(data)),
        "Reading the columns",
    )
    beside_label.container(key="summary").markdown(safe_text.escape_markdown(summary))
    column_form.in_use(form, sheet, reading, data)
    questions.show_answers(reading)
    asking = st.container(gap="xsmall")  # filled last, so that the page is there during training
    show_notes(data.all_notes)
    with bottom:
        with st.expander("Every column and class"), st.grid(2, min_column_width=300):
            for rows in tables:
                show_rows(rows)
        _test_rows(table)
        if len(data.classes) == 2:
            _unlabelled_rows(sources.alone(table))
    with asking:
        findings = _ask(table)
    steps.after_data(TABLE, findings)


def _ask(given: ChosenData) -> list[Finding]:
    """Train as the other pages would, since that can be refused, and the votes are checked too."""
    table = sources.alone(given)
    with suppress(InputError):  # a second file's error stands beside that file
        table = sources.with_test_rows(given)
        table = sources.with_unlabelled_rows(table)
    choices, result = shell.enter(), None
    with safe_text.errors_in_place():
        prior = choices.prior(choices.settings.n_voters)
        result = results.result_of(table, choices.settings, choices.delta, prior)
    assert table.data
    return questions.ask(table.data, (result or table.data).findings)


def _sample() -> bytes:
    data = load_dataset("adult")
    return to_csv(data.X.join(data.y).head(_SAMPLE_ROWS)).encode()


def _offer_sample() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Try a sample file",
            on_click=lambda: uploads.keep(TABLE, _SAMPLE, _sample(), OWN_SOURCES[TABLE]),
        )
        download("Download it", _sample, _SAMPLE, type="tertiary")
    st.caption(
        f"The sample is {_SAMPLE_ROWS:,} rows of Adult, which Barry Becker and Ronny Kohavi drew "
        "from the 1994 US census."
    )


def _summary(data: Dataset) -> str:
    within = "" if data.groups is None else f" in {counted(data.groups.nunique(), 'group')}"
    size = f"{counted(len(data.y), 'row')}{within}, {counted(data.X.shape[1], 'feature')}"
    return f"{size} and {len(data.classes)} classes: {listing(data.classes, 10)}."


def _class_counts(data: Dataset) -> pd.DataFrame:
    return data.y.astype(str).value_counts().rename_axis("Class").rename("Rows").reset_index()


def _roles(data: Dataset, sheet: Sheet) -> pd.DataFrame:
    """Each column of the file, and what became of it."""
    roles = dict.fromkeys([*sheet.columns, *sheet.sparse_names], "Left out")
    roles |= dict.fromkeys(data.feature_names, "Feature: numbers")
    gaps = {}
    if not data.sparse_names:
        roles |= dict.fromkeys(data.X.select_dtypes("category"), "Feature: categories")
        roles |= dict.fromkeys(data.text_names, "Feature: free text")
        gaps = data.X.isna().sum().to_dict()
    roles[str(data.y.name)] = "Label"
    if data.group_column and data.group_column not in data.feature_names:
        roles[data.group_column] = "Groups"
    rows = [(name, role, gaps.get(name)) for name, role in roles.items()]
    return pd.DataFrame(rows, columns=["Column", "Used as", "Missing"]).astype({"Missing": "Int64"})


def _test_rows(table: ChosenData) -> None:
    st.subheader("Test rows", anchor=False, help=explain("Test error"))
    label = "Optional: a given test file, in place of the sidebar's test share"
    if upload := uploads.uploader("test_rows", label):
        with safe_text.errors_in_place():
            FileForm(upload, "test_rows").sheet()
            data, before = sources.with_test_rows(table).data, table.data
            assert data and data.test and before
            if not data.scope.withheld_on(test_rows=True):  # or the warning above tells of them
                rows = counted(len(data.test.label_codes), "given row")
                st.success(f"The vote is tested on {rows}.")
            show_notes([n for n in data.notes if n not in before.notes])


def _unlabelled_rows(table: ChosenData) -> None:
    st.subheader("Unlabelled rows", anchor=False, help=explain("DIS"))
    label = "Optional: further rows from the same source, for the DIS bound"
    if upload := uploads.uploader("unlabelled", label):
        with safe_text.errors_in_place():
            FileForm(upload, "unlabelled").sheet()
            table = sources.with_unlabelled_rows(table)
            assert table.unlabelled is not None
            rows = counted(table.unlabelled.shape[0], "unlabelled row")
            st.success(f"DIS uses {rows}. It is among “All bounds”.")
            show_notes(table.unlabelled_notes)
