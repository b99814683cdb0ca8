"""The Data page for a table: its label and features, what was read, and the files beside it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import pandas as pd
import streamlit as st

from mvbounds.checks.finding import Finding
from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import questions, readings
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
from mvbounds.io.inference.cells import Cells
from mvbounds.io.inference.labels import as_text
from mvbounds.io.label_choice import guess_target, likelier_targets
from mvbounds.io.writing import to_csv
from mvbounds.text import counted, listing, quoted, shortened

T = TypeVar("T")

_SAMPLE, _SAMPLE_ROWS = "adult-sample.csv", 3000
_MOST_LABELS = 200


def draw() -> None:
    upload = uploads.uploader(
        TABLE,
        "A table with one row per example: CSV, TSV, Excel, Parquet, Stata, ARFF or LIBSVM",
        help="It may be in a zip, gzip or bzip2 file.",
        selects=OWN_SOURCES[TABLE],
    )
    if upload is None:
        _offer_sample()
        return
    form = FileForm(upload, TABLE)
    sheet = form.sheet()
    preview(sheet)
    reading = _columns(form, sheet)
    if not readings.is_settled(TABLE, form.reading, sheet):
        _ask_to_confirm(form, sheet, reading)
        return
    table = sources.table_of(upload, reading)
    data = sources.alone(table).data
    assert data
    summary, *tables = jobs.compute(
        table.owner,
        ("details", table.key),
        lambda _: (_summary(data), _roles(data, sheet), _class_counts(data)),
        "Reading the columns",
    )
    st.success(safe_text.escape_markdown(summary))
    st.markdown(safe_text.escape_markdown(f"Features in use: {listing(data.feature_names, 15)}."))
    questions.show_answers(reading)
    asking = st.container()  # filled last, so that the page is there while the voters train
    show_notes(data.all_notes)
    with st.expander("Every column and class"), st.grid(2, min_column_width=300):
        for rows in tables:
            show_rows(rows)
    _test_rows(table)
    if len(data.classes) == 2:
        _unlabelled_rows(sources.alone(table))
    with asking:
        findings = _ask(table)
    steps.after_data(TABLE, findings)


def _ask(given: ChosenData) -> tuple[Finding, ...]:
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
    questions.ask(table.data, findings := tuple((result or table.data).findings))
    return findings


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


def _columns(form: FileForm, sheet: Sheet) -> Reading:
    """The controls for each column's role, and the reading that they show."""
    reading, names = form.reading.within(sheet), list(sheet.columns)
    if not reading.target:
        guess = _about(form, guess_target, sheet, reading.groups or None)
        reading = replace(form.reading, target=guess).within(sheet)
    target = str(reading.target)
    others = [name for name in names if name != target]
    labels, _ = _about(form, _values, sheet, target)

    def choose_target(chosen: str) -> None:
        _confirm(form, replace(form.reading, target=chosen, missing_labels=None))

    with st.grid(4):
        st.selectbox(
            "Target",
            names,
            names.index(target),
            shortened,
            help="The label: the column that the vote predicts.",
            **form.control("target", choose_target, (target, *names)),
        )
        st.selectbox(
            "Groups",
            others,
            others.index(reading.groups) if reading.groups else None,
            shortened,
            placeholder="Automatic",
            help=explain("Groups"),
            **form.control("groups", shown=(reading.groups, *others)),
        )
        st.multiselect(
            "Features",
            usable := [name for name in others if name != reading.groups],
            reading.features,
            shortened,
            placeholder="All that are usable",
            disabled=sheet.sparse is not None,
            **form.control("features", shown=usable),
        )
        st.multiselect(
            "Labels that mean “no label”",
            dict.fromkeys([*labels, *(reading.missing_labels or ())]),
            reading.missing_labels,
            shortened,
            placeholder="Automatic",
            **form.control("missing_labels", shown=(target,)),
        )
    st.toggle(
        "Drop equal rows",
        reading.drop_equal_rows,
        help="Right if equal rows are copies, as after oversampling or a join. Harmful if they "
        "repeat naturally, as with a few coarse features: dropping them changes the distribution, "
        "and the bounds are then false for the real one.",
        **form.control("drop_equal_rows", shown=(reading.drop_equal_rows,)),
    )
    return reading


def _about(form: FileForm, work: Callable[..., T], sheet: Sheet, column: str | None) -> T:
    """Whatever reads a whole column is a job, and is not done again at the next click."""
    name = (work, form.upload.identity, form.reading.options, column)
    return jobs.compute(jobs.visitor(), name, lambda _: work(sheet, column), "Reading the columns")


def _values(sheet: Sheet, name: str) -> tuple[list[str], str]:
    """The column's first values as labels would be spelled, and its values in words."""
    column = sheet.columns[name]
    labels = Cells(as_text(column)).values.unique()[:_MOST_LABELS]
    return [label for label in labels if label], listing(column.dropna().unique())


def _confirm(form: FileForm, reading: Reading) -> None:
    sheet = readings.sheet_of(form.upload, reading.options)
    readings.remember(form.upload, TABLE, reading.within(sheet))
    readings.confirm(TABLE, sheet)


def _ask_to_confirm(form: FileForm, sheet: Sheet, reading: Reading) -> None:
    target = str(reading.target)
    if lost := form.reading.lacking_in(sheet):
        safe_text.warning(f"You chose {listing(lost)}, which this table does not have.")
    sheet.check_saved(target)
    is_guess = target != form.reading.target
    if is_guess and (likelier := likelier_targets(sheet, target)):
        safe_text.warning(
            f"{quoted(target)} is only a guess at the label, and {listing(likelier)} may be "
            "likelier. Pick the right column as the target."
        )
    with steps.bar("data"):
        _, values = _about(form, _values, sheet, target)
        question = f"Is {quoted(target)} the column to predict? It holds {values}."
        st.markdown(
            f"{safe_text.escape_markdown(question)} If not, change **Target**.", width="content"
        )
        st.button("Yes, this is the label", type="primary", on_click=_confirm, args=(form, reading))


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
