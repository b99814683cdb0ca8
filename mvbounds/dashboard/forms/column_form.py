"""The controls for what each column of an uploaded table is: label, feature, group or left out."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import streamlit as st

from mvbounds.dashboard.forms import readings
from mvbounds.dashboard.forms.file_form import FileForm
from mvbounds.dashboard.forms.readings import Reading
from mvbounds.dashboard.running import jobs
from mvbounds.dashboard.state.sources import TABLE
from mvbounds.dashboard.views import safe_text, steps
from mvbounds.dashboard.views.glossary import explain
from mvbounds.datasets.dataset import Dataset
from mvbounds.io.formats.sheet import Sheet
from mvbounds.io.inference.cells import Cells
from mvbounds.io.inference.labels import as_text
from mvbounds.io.label_choice import guess_target, likelier_targets
from mvbounds.text import listing, quoted, shortened

T = TypeVar("T")

_MOST_LABELS = 200
_MOST_PILL_LETTERS = 750  # about six lines of them


def label(form: FileForm, sheet: Sheet) -> Reading:
    """The label's control, and the reading that it shows."""
    reading, names = form.reading.within(sheet), list(sheet.columns)
    if not reading.target:
        guess = _about(form, guess_target, sheet, reading.groups or None)
        reading = replace(form.reading, target=guess).within(sheet)

    def choose(chosen: str) -> None:
        _confirm(form, replace(form.reading, target=chosen, missing_labels=None))

    st.selectbox(
        "Label: the column to predict",
        names,
        names.index(str(reading.target)),
        shortened,
        width=260,
        **form.control("target", choose, (reading.target, *names)),
    )
    return reading


def ask_to_confirm(form: FileForm, sheet: Sheet, reading: Reading) -> None:
    target = str(reading.target)
    if lost := form.reading.lacking_in(sheet):
        safe_text.warning(f"You chose {listing(lost)}, which this table does not have.")
    sheet.check_saved(target)
    is_guess = target != form.reading.target
    if is_guess and (likelier := likelier_targets(sheet, target)):
        safe_text.warning(
            f"{quoted(target)} is only a guess at the label, and {listing(likelier)} may be "
            "likelier. Pick the right column above."
        )
    with steps.bar("data"):
        _, values = _about(form, _values, sheet, target)
        question = f"Is {quoted(target)} the column to predict? It holds {values}."
        st.markdown(
            f"{safe_text.escape_markdown(question)} If not, change **Label**.", width="content"
        )
        st.button("Yes, this is the label", type="primary", on_click=_confirm, args=(form, reading))


def in_use(form: FileForm, sheet: Sheet, reading: Reading, data: Dataset | None) -> None:
    """The columns to learn from, each of which a click leaves out.

    `data` is None if the table was refused, for which leaving a column out may be the remedy.
    """
    left = reading.leave_out or ()
    if data:
        used = set(data.feature_names)
    else:
        used = {*(reading.features or sheet.columns)} - {reading.target, reading.groups, *left}
    names = [name for name in sheet.columns if name in used or name in left]
    shown = (*names, None, *left)
    if sheet.sparse is not None or sum(len(name) + 4 for name in names) > _MOST_PILL_LETTERS:
        listed = listing(data.feature_names if data else [n for n in names if n in used], 12)
        st.markdown(f"**Columns in use.** {safe_text.escape_markdown(listed)}.")
        if sheet.sparse is None:
            control = form.control("leave_out", shown=shown)
            st.multiselect("Columns to leave out", names, left, shortened, **control)
        return

    def keep(kept: tuple[str, ...] | None) -> None:
        form.choose(leave_out=tuple(name for name in names if name not in (kept or ())) or None)

    st.container(key="columns").pills(
        "Columns in use. Click one to leave it out, such as one that new cases will not have yet.",
        names,
        selection_mode="multi",
        default=[name for name in names if name in used],
        format_func=safe_text.escape_markdown,
        **form.control("columns", keep, shown),
    )


def more(form: FileForm, sheet: Sheet, reading: Reading) -> None:
    """The choices that few tables need."""
    target = str(reading.target)
    others = [name for name in sheet.columns if name != target]
    labels, _ = _about(form, _values, sheet, target)
    with st.grid(3):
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
            "Use only these columns",
            usable := [name for name in others if name != reading.groups],
            reading.features,
            shortened,
            placeholder="All that are usable",
            help="A column that you name here is used even if it looks like an identifier.",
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
    # A left-out column that is the label for a while must not come back as a feature.
    left = tuple(name for name in form.reading.leave_out or () if name in sheet.columns)
    readings.remember(form.upload, TABLE, replace(reading.within(sheet), leave_out=left or None))
    readings.confirm(TABLE, sheet)
