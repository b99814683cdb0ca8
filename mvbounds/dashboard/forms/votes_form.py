"""The Data page for predictions made anywhere: a votes table, or networks' saved outputs."""

import pandas as pd
import streamlit as st

from mvbounds.checks.finding import serious
from mvbounds.dashboard.forms.file_form import FileForm, preview, show_notes
from mvbounds.dashboard.internals import uploads
from mvbounds.dashboard.state import sources
from mvbounds.dashboard.state.sources import EXAMPLES, OWN_SOURCES, VOTES
from mvbounds.dashboard.views import safe_text, steps
from mvbounds.dashboard.views.tables import show_rows
from mvbounds.dashboard.views.widgets import download
from mvbounds.io.network_outputs import is_arrays
from mvbounds.runs.result import Result
from mvbounds.text import counted, listing, shortened

_EXAMPLE_TITLES = ("An example", "Its test rows", "Ten networks")


def draw(delta: float) -> None:
    st.markdown(
        "A votes table has a **label** column and one column of predicted classes per voter. Leave "
        "a cell empty where that voter trained on that row: the bounds are false otherwise. "
        "Networks' classes, probabilities or logits on a validation set can come as `.npy` or "
        "`.npz`. Each voter's top class is what votes."
    )
    with st.container(horizontal=True):
        paths = [path for files in EXAMPLES.values() for path in files]
        for title, path in zip(_EXAMPLE_TITLES, paths, strict=True):
            download(title, path.read_bytes, path.name, type="tertiary")
    upload = uploads.uploader(VOTES, "A votes table, or saved outputs", selects=OWN_SOURCES[VOTES])
    if upload is None:
        return
    form = FileForm(upload, VOTES)
    if is_arrays(upload.content) or uploads.kept("labels"):  # kept labels need their Remove
        labels = uploads.uploader("labels", "The labels as .npy or CSV, if the outputs lack them")
        preview(sources.votes_sheet_of(upload, form.reading.options, labels))
    else:
        preview(sheet := form.sheet(sources.votes_sheet_of))
        names, target = list(sheet.columns), form.reading.target
        if target and target not in names:
            names.append(target)
        st.selectbox(
            "Label column",
            names,
            names.index(target) if target else None,
            shortened,
            placeholder="Automatic",
            **form.control("target", shown=names),
        )
    test = uploads.uploader("test_votes", "Optional: the same voters on separate test rows")
    if test and not is_arrays(test.content):
        FileForm(test, "test_votes").sheet(sources.votes_sheet_of)
    ensemble = sources.uploaded_votes().record
    assert ensemble
    votes = ensemble.votes
    size = f"{counted(votes.n_rows, 'row')} and {counted(votes.n_voters, 'voter')}"
    st.success(safe_text.escape_markdown(f"{size}: {listing(votes.names)}."))
    if ensemble.test_votes is None:
        st.info("Without separate test rows, the pages show bounds but no test error.")
    if findings := serious(Result(ensemble, delta).findings):
        steps.before_going_on()
    safe_text.findings(findings)
    show_notes(ensemble.notes)
    with st.expander("Every voter and class"), st.grid(2, min_column_width=300):
        show_rows(pd.DataFrame({"Voter": votes.names}))
        show_rows(pd.DataFrame({"Class": list(map(str, votes.classes))}))
    steps.after_data(VOTES, findings)
