"""Study: the paper's figures, from repeated runs."""

import os
import re
from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import controls
from mvbounds.dashboard.forms.study_form import new_studies
from mvbounds.dashboard.internals import uploads
from mvbounds.dashboard.running import jobs
from mvbounds.dashboard.views import safe_text
from mvbounds.dashboard.views.tables import show_table
from mvbounds.dashboard.views.widgets import chart, download, download_csv
from mvbounds.exceptions import InputError
from mvbounds.exports.latex import study_to_latex
from mvbounds.paths import STORED_STUDY, STUDY_VARIABLE
from mvbounds.plots import studies as plots
from mvbounds.reporting import study_captions as captions, study_frames as views
from mvbounds.reporting.plain_warnings import without_flags
from mvbounds.reporting.study_means import (
    all_warnings,
    caveats,
    descriptions,
    means_table,
    published_remarks,
)
from mvbounds.reporting.study_names import held_bounds, labels_in, study_bounds
from mvbounds.reporting.study_tables import study_weightings
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.studies.published import CREDIT
from mvbounds.studies.several import Studies, about, mixed_data, split_studies
from mvbounds.studies.table import by_settings, read_results
from mvbounds.text import quoted, shortened

SOURCES = {"stored": "The stored study", "new": "A new study", "file": "A results file"}
MOST_STUDIES, MOST_DATA_SETS = 12, 100
LARGE_ROWS = 5_000  # of results: a page about more waits for its turn in the pool


def stored_study() -> pd.DataFrame:
    """The study that ships, or the one that the operator named."""
    path = os.environ.get(STUDY_VARIABLE) or STORED_STUDY
    name = ("study", str(path))
    return jobs.compute(jobs.PUBLIC, name, lambda _: read_results(path), "Reading the study")


def read_upload(upload: uploads.Upload, _: object) -> pd.DataFrame:
    try:
        table = read_results(upload.open(), several=True)
    except InputError as error:
        raise type(error)(f"In {quoted(upload.name)}: {error}") from error
    return table.assign(dataset=table["dataset"].map(shortened))  # each point repeats its name


def uploaded_studies() -> list[pd.DataFrame]:
    label = "Results files, from this page or from `mvbounds study`. Several are set side by side."
    return [
        jobs.compute(
            jobs.visitor(),
            ("study", upload.identity),
            partial(read_upload, upload),
            "Reading the study",
        )
        for upload in uploads.uploader_of_several("study", label)
    ]


def studies_of(tables: list[pd.DataFrame]) -> Studies:
    """Studies are called by their settings, or numbered if one name stands for different data."""
    joined = pd.concat(tables, ignore_index=True)
    if (count := joined["dataset"].nunique()) > MOST_DATA_SETS:
        raise InputError(
            f"These results are about {count:,} data sets, and the page draws at most "
            f"{MOST_DATA_SETS}. Use the command mvbounds compare."
        )
    if (count := len(by_settings(joined))) > MOST_STUDIES:
        raise InputError(
            f"These are {count:,} studies, and the page sets at most {MOST_STUDIES} side by side. "
            "Remove a file, or use the command mvbounds compare."
        )
    if len(tables) > 1 and mixed_data(tables):
        return split_studies({f"Study {i}": table for i, table in enumerate(tables, 1)})
    return split_studies(tables)


def finding(frame: pd.DataFrame, caption: Callable[[pd.DataFrame], str]) -> str:
    """Each study's own finding, so that no figure in it mixes two. What all say is said once."""
    parts = frame.groupby("study", sort=False)
    said = {str(name): re.split(r"(?<=\.) (?=[A-Z])", caption(rows)) for name, rows in parts}
    shared = []
    if len(said) > 1:
        firsts = next(iter(said.values()))
        shared = [line for line in firsts if all(line in lines for lines in said.values())]
    own = {name: [line for line in lines if line not in shared] for name, lines in said.items()}
    findings = [about(name, " ".join(lines)) for name, lines in own.items() if lines]
    return " ".join([*findings, about("every study", " ".join(shared))] if shared else findings)


def against_uniform(studies: Studies, methods: list[str]) -> None:
    ratios = views.side_by_side(studies, lambda one: views.ratios_frame(one, methods))
    words = finding(ratios, captions.ratios) or captions.ratios(ratios)
    if ratios["ratio"].isna().all():
        st.info(safe_text.escape_markdown(words))
        return
    title = "Test error against uniform weights"
    chart(title, plots.ratio_boxes(ratios), words, ratios, ("Test error",), picture_first=True)


def bounds_at(studies: Studies, weighting: str, bounds: list[str], delta: float) -> None:
    points = views.side_by_side(studies, lambda one: views.points_frame(one, weighting, bounds))
    if points.empty:
        st.info("The file holds none of the bounds to show at these weights.")
        return
    means = views.side_by_side(studies, lambda one: views.means_frame(one, weighting, bounds))
    with st.grid(2, min_column_width=380):
        chart(
            "Each bound against test error",
            plots.bound_points(points),
            captions.points(points, delta),
            points,
            terms=("Bound", "True error"),
        )
        chart(
            "Mean bounds and test error",
            plots.mean_bars(means),
            finding(means, captions.means),
            means,
            ("FO", "C-bound", "TND"),
        )


def against_published(studies: Studies) -> bool:
    """It gives whether any of the studies has published means."""
    comparison = views.side_by_side(studies, views.comparison_frame)
    remarks = published_remarks(studies)
    if comparison.empty:
        remarks.insert(0, "Published means apply only to the paper's data sets and settings.")
    else:
        chart(
            "Our means against the published ones",
            plots.ours_against_published(comparison),
            finding(comparison, captions.comparison),
            comparison,
        )
        remarks.insert(0, CREDIT)
    st.caption(safe_text.escape_markdown(" ".join(remarks)))
    return not comparison.empty


def several(label: str, key: str, labels: dict[str, str], usual: list[str]) -> list[str]:
    """Some of the options, kept in the link. With none chosen, the usual ones."""
    hint = ", ".join(labels[i] for i in usual)
    return controls.several(label, labels, key, placeholder=hint) or usual


def paper_table(studies: Studies, bounds: list[str], usual: list[str], has_published: bool) -> None:
    """The means, as the LaTeX file has them, and the downloads."""
    table = pd.concat(studies.values(), ignore_index=True)
    held = labels_in(table, table["weighting"].unique())
    st.subheader("A table for a paper", anchor=False)
    votes = several("Votes in the table", "study_votes", held, [i for i in held if i in usual])
    published = has_published and controls.toggle("Add the published means", "study_published")
    with st.container(horizontal=True):
        latex = partial(
            study_to_latex, studies, bounds=bounds, weightings=votes, published=published
        )
        download("The means for LaTeX", latex, "study.tex", type="primary")
        if mixed_data([table]):  # one file could not tell them apart
            for i, (name, one) in enumerate(studies.items(), 1):
                label = safe_text.escape_markdown(f"The results file of {name}")
                download_csv(label, one, f"study-{i}.csv")
        else:
            download_csv("The results file", table, "study.csv")
    means = means_table(studies, bounds, votes, published)
    cells = means.to_frame()
    whose = cells.iloc[:, : means.n_names]  # as one column, which heads a row's card on a phone
    heading = whose.agg(" · ".join, axis=1).rename(" · ".join(whose.columns))
    show_table(pd.concat([heading, cells.iloc[:, means.n_names :]], axis=1))
    key = (
        "A cell is a mean ± a standard deviation. “Guarantee” is the bound of the row's own vote, "
        "and the list “Bounds” above chooses the columns after it."
    )
    st.caption(safe_text.escape_markdown(" ".join([key, *means.footnotes])))


def figures(studies: Studies) -> None:
    table = pd.concat(studies.values(), ignore_index=True)
    labels = study_weightings(table, choices.show_all)
    methods = [*labels, *METHODS]
    against_uniform(studies, methods)
    escaped = {i: safe_text.escape_markdown(label) for i, label in labels.items()}
    default = "tnd" if "tnd" in labels else controls.FIRST
    weighting = controls.pick("Weights", labels, "weighting", default, shown=escaped)
    held = labels_in(table, held_bounds(table))
    usual = [i for i in study_bounds(table, choices.show_all) if i in held]
    bounds = several("Bounds", "study_bounds", held, usual)
    if notes := caveats(studies, [*bounds, *labels]):
        st.caption(safe_text.escape_markdown(" ".join(notes)))
    bounds_at(studies, weighting, bounds, table["delta"].max())
    paper_table(studies, bounds, methods, against_published(studies))


choices = shell.enter()
st.title("Many runs, not one")
source = controls.pick("Show", SOURCES, "study", label_visibility="collapsed")
if source == "new":
    tables = new_studies(choices)
else:
    tables = [stored_study()] if source == "stored" else uploaded_studies()

if rows := sum(map(len, tables)):
    slot = st.empty()
    if rows > LARGE_ROWS:
        jobs.take_turn(slot)
    studies = studies_of([table for table in tables if len(table)])
    stored = "Stored, not computed now: the sidebar does not change its runs. "
    stored = stored if source == "stored" else ""
    for line in descriptions(studies):
        st.caption(safe_text.escape_markdown(stored + line))
    warnings = all_warnings(studies)
    with st.container(height=320 if len(warnings) > 4 else "content", border=False):
        for warning in warnings:
            safe_text.warning(without_flags(warning))
    figures(studies)
elif tables:
    st.info("This study has no finished run.")
