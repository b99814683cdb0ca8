"""Data: bring your own table, or predictions made anywhere."""

import streamlit as st

from mvbounds.dashboard import safe_text, shell, sources
from mvbounds.dashboard.file_form import FileForm, preview, show_notes
from mvbounds.dashboard.glossary import explain
from mvbounds.dashboard.uploads import uploader
from mvbounds.dashboard.widgets import download, pick
from mvbounds.datasets import Dataset
from mvbounds.io import Cells, as_text, guess_target, votes_options
from mvbounds.runs import Result
from mvbounds.text import counted, listing


def onward(source: str) -> None:
    """Lead to the bounds, once the sidebar is set to this upload."""
    if choices.data == source:
        shell.link("bounds", "See its bounds")
    else:
        st.button(
            "Use this file",
            type="primary",
            on_click=st.session_state.update,
            args=({"data": source},),
        )


def table() -> None:
    upload = uploader(
        sources.TABLE,
        "A table with one row per example: CSV, TSV, Excel, Parquet, ARFF or LIBSVM",
        help="It may be compressed with gzip or bzip2.",
        selects=sources.TABLE,
    )
    if upload is None:
        return
    form = FileForm(upload, sources.TABLE)
    sheet = form.sheet(form.options())
    preview(sheet)
    names, options = list(sheet.columns), form.reading.options
    with st.grid(4):
        target = st.selectbox(
            "Target",
            names,
            names.index(guess_target(sheet)),
            **form.state("target", names[0], options),
        )
        groups = st.selectbox(
            "Groups",
            [name for name in names if name != target],
            None,
            placeholder="None: rows are independent",
            help=explain("Groups"),
            **form.state("groups", options, target),
        )
        features = st.multiselect(
            "Features",
            [name for name in names if name not in (target, groups)],
            placeholder="All that are usable",
            **form.state("features", options, target, groups),
        )
        missing = st.multiselect(
            "Labels that mean “no label”",
            [
                label
                for label in Cells(as_text(sheet.columns[target])).values.unique()[:200]
                if label
            ],
            placeholder="Automatic",
            **form.state("missing", options, target),
        )
    drop = st.toggle(
        "Drop equal rows",
        help="Right if equal rows are copies, as after oversampling or a join: kept, they make the "
        "bounds false. Harmful if they repeat naturally, as with a few coarse features: dropping "
        "them changes the distribution, and the bounds are then false for the real one.",
        **form.state("drop"),
    )
    form.choose(
        target=target,
        features=tuple(features) or None,
        missing_labels=tuple(missing) or None,
        drop_equal_rows=drop,
        groups=groups,
    )
    data = sources.table_of(upload, form.reading)
    within = "" if data.groups is None else f" in {counted(data.groups.nunique(), 'group')}"
    size = f"{counted(len(data.y), 'row')}{within}, {counted(data.X.shape[1], 'feature')}"
    st.success(
        safe_text.escape_markdown(
            f"{size} and {len(data.classes)} classes: {listing(data.classes, 10)}."
        )
    )
    for warning in data.warnings:
        safe_text.warning(warning)
    show_notes([note for note in data.notes if note not in data.warnings])
    onward(sources.TABLE)
    if len(data.classes) == 2:
        unlabelled(data)


def unlabelled(data: Dataset) -> None:
    st.subheader("Unlabelled rows", anchor=False, help=explain("DIS"))
    upload = uploader(
        "unlabelled", "Optional: further rows from the same source, for the DIS bound"
    )
    if upload:
        rows, notes = sources.rows_of(upload, data, FileForm(upload, "unlabelled").options())
        st.success(f"DIS uses {counted(len(rows), 'unlabelled row')}. It is among “All bounds”.")
        show_notes(notes)


def votes() -> None:
    st.markdown(
        "A votes table has a **label** column and one column of predicted classes per voter. Leave "
        "a cell empty where that voter trained on that row: the bounds are false otherwise."
    )
    with st.container(horizontal=True):
        for title, path in zip(("An example", "Its test rows"), sources.EXAMPLE_FILES, strict=True):
            download(title, path.read_bytes, path.name, type="tertiary")
    upload = uploader(sources.VOTES, "A votes table", selects=sources.VOTES)
    if upload is None:
        return
    form = FileForm(upload, sources.VOTES)
    sheet = form.sheet(votes_options(form.options()))
    preview(sheet)
    state = form.state("target", form.reading.options)
    form.choose(
        target=st.selectbox("Label column", sheet.columns, None, placeholder="Automatic", **state)
    )
    if test := uploader("test_votes", "Optional: the same voters on separate test rows"):
        FileForm(test, "test_votes").options()
    ensemble = sources.uploaded_votes().ensemble
    assert ensemble
    found = ensemble.votes
    st.success(
        safe_text.escape_markdown(
            f"{counted(found.n_rows, 'row')} and "
            f"{counted(found.n_voters, 'voter')}: {listing(found.names)}."
        )
    )
    if ensemble.test_votes is None:
        st.info("Without separate test rows, the pages show bounds but no test error.")
    for warning in (warnings := Result(ensemble, choices.delta).warnings):
        safe_text.warning(warning)
    show_notes([note for note in ensemble.notes if note not in warnings])
    onward(sources.VOTES)


choices = shell.enter()
st.title("Bring your own data")
st.caption("A file stays in the server's memory, for your session alone. No link carries it.")
kind = pick("I have", {"table": "A table", "votes": "Predictions"}, "have")
(table if kind == "table" else votes)()
